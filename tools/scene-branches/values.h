#pragma once

#include "libscene/edit/extract.h"
#include "libscene/query/order.h"
#include "tools/common/tool.h"

// Options, selections and report values that several subcommands share.
namespace scene::cli {

/// The pieces between separators, empty ones too.
std::vector<std::string_view> splitAt(std::string_view text, char separator);

/// For each of `words`, whether the list, separated by commas and in any letter case, has it. Throws Error if it has
/// another word.
std::vector<bool> parseWords(std::string_view list, std::span<const std::string_view> words);

/// Sixteen numbers for each matrix, column by column as in glTF. Throws Error if one is not affine.
std::vector<Mat4> matricesOf(std::span<const double> numbers);

/// `--local` and `--center`.
void addFrameOptions(Command& command, ExtractOptions& options);

/// The branches that `--exclude` names inside the given ones. A cut takes them out of what it acts on.
std::vector<NodeId> excludedWithin(const Job& job, std::span<const NodeId> branches);
/// The branches to extract, with the excluded ones inside them removed from the scene.
std::vector<NodeId> branchesToKeep(Job& job);

/// An index, or null for none.
void writeNode(JsonWriter& json, std::string_view key, NodeId node);
/// Sixteen numbers, column by column.
void writeMatrix(JsonWriter& json, std::string_view key, const Mat4& matrix);
/// `min` and `max`, or null for an empty box.
void writeBox(JsonWriter& json, std::string_view key, const Box& box);

/// The paths of some nodes, as `pathOf` gives them. All the paths of a very deep hierarchy would fill any disk, so
/// where they run to many millions of steps, the deep ones read `/root/**/name`, which still selects them.
class Paths {
public:
    Paths(const Nodes& nodes, const Order& order, std::span<const NodeId> wanted);
    std::string of(NodeId node) const;

private:
    const Nodes& nodes_;
    const Order& order_;
    bool shorten_;
};

/// The node's name, or `#index` if it has none.
std::string labelOf(const Nodes& nodes, NodeId node);

} // namespace scene::cli
