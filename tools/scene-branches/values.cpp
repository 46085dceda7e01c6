#include "tools/scene-branches/values.h"

#include "libscene/edit/affine.h"
#include "libscene/edit/remove.h"
#include "tools/common/selector.h"

#include <algorithm>

namespace scene::cli {
namespace {

constexpr uint32_t longPath = 32;
constexpr size_t affordableSteps = 10'000'000;

size_t stepsInLongPaths(const Order& order, std::span<const NodeId> nodes) {
    size_t steps = 0;
    for (const NodeId node : nodes)
        steps += order.depth(node) > longPath ? order.depth(node) : 0;
    return steps;
}

} // namespace

std::vector<std::string_view> splitAt(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (size_t start = 0; start <= text.size(); start += pieces.back().size() + 1)
        pieces.push_back(text.substr(start, text.find(separator, start) - start));
    return pieces;
}

std::vector<bool> parseWords(std::string_view list, std::span<const std::string_view> words) {
    std::vector<bool> chosen(words.size());
    for (const std::string_view typed : splitAt(list, ',')) {
        std::string word = toLower(typed);
        std::erase(word, ' ');
        const auto found = std::ranges::find(words, word);
        if (found == words.end()) {
            std::string known;
            for (const std::string_view other : words)
                known += fmt::format("{}{}", known.empty() ? "" : ", ", other);
            throw Error("'{}' is not one of {}", typed, known);
        }
        chosen[found - words.begin()] = true;
    }
    return chosen;
}

std::vector<Mat4> matricesOf(std::span<const double> numbers) {
    if (numbers.size() % 16 != 0)
        throw Error("expected 16 numbers for each matrix, but there are {}", numbers.size());
    std::vector<Mat4> matrices(numbers.size() / 16);
    for (size_t index = 0; index < numbers.size(); ++index)
        matrices[index / 16][static_cast<int>(index / 4 % 4)][static_cast<int>(index % 4)] = numbers[index];
    if (!std::ranges::all_of(matrices, isAffine))
        throw Error("a matrix is given column by column: its numbers 4, 8 and 12 must be 0, and the last 1");
    return matrices;
}

void addFrameOptions(Command& command, ExtractOptions& options) {
    command.flag("--local", options.local, "Restart at each branch's own frame, instead of keeping its world position");
    command.flag("--center", options.center, "Put the bottom centre of what is drawn at the origin");
}

std::vector<NodeId> excludedWithin(const Job& job, std::span<const NodeId> branches) {
    if (job.run.exclude.empty())
        return {};
    const Order order(job.scene.nodes);
    std::vector<bool> inside(job.scene.nodes.size());
    for (const NodeId branch : branches)
        for (const NodeId node : order.branch(branch))
            inside[node.index] = true;
    std::vector<NodeId> excluded = matchNodes(job.scene, job.run.exclude).nodes;
    std::erase_if(excluded, [&](NodeId node) { return !inside[node.index]; });
    return independentBranches(order, excluded);
}

std::vector<NodeId> branchesToKeep(Job& job) {
    std::vector<NodeId> branches = job.branches();
    // The ancestors of an excluded branch stay, with all that they carry.
    if (job.run.select.empty())
        branches = job.scene.nodes.roots().toVector();
    removeBranches(job.scene, excludedWithin(job, branches));
    std::erase_if(branches, [&](NodeId branch) { return job.scene.nodes.removed(branch); });
    return branches;
}

void writeNode(JsonWriter& json, std::string_view key, NodeId node) {
    if (node)
        json.member(key, node.index);
    else
        json.key(key).null();
}

void writeMatrix(JsonWriter& json, std::string_view key, const Mat4& matrix) {
    json.key(key).beginArray();
    for (int index = 0; index < 16; ++index)
        json.value(matrix[index / 4][index % 4] + 0.0); // Adding zero drops the sign of -0.
    json.endArray();
}

void writeBox(JsonWriter& json, std::string_view key, const Box& box) {
    if (box.empty())
        json.key(key).null();
    else
        json.key(key).beginObject().member("min", box.min).member("max", box.max).endObject();
}

Paths::Paths(const Nodes& nodes, const Order& order, std::span<const NodeId> wanted)
    : nodes_(nodes), order_(order), shorten_(stepsInLongPaths(order, wanted) > affordableSteps) {}

std::string Paths::of(NodeId node) const {
    if (shorten_ && order_.depth(node) > longPath)
        return fmt::format("/{}/**/{}", labelOf(nodes_, order_.root(node)), labelOf(nodes_, node));
    return pathOf(nodes_, node);
}

std::string labelOf(const Nodes& nodes, NodeId node) {
    return nodes.name(node).empty() ? fmt::format("#{}", node.index) : nodes.name(node);
}

} // namespace scene::cli
