#pragma once

#include "libscene/query/collect.h"
#include "tools/common/tool.h"

namespace scene::materials {

/// The materials of the selected branches; without a selection, all in the file, the unused ones too.
std::vector<MaterialUse> selectedMaterials(const cli::Job& job);

/// A name for people: the row's own, or `#3`.
template <class Row>
std::string labelOf(const Table<Row>& table, Id<Row> id) {
    return table[id].name.empty() ? fmt::format("#{}", id.index) : table[id].name;
}

/// An image's file name, its own name, or `image_3`.
std::string imageLabel(const Scene& scene, ImageId image);
/// Each image of a material once.
std::vector<ImageId> imagesOf(const Scene& scene, MaterialId material);
std::string joinedWithCommas(std::span<const std::string> words);

// Each declares one subcommand.
void declareList(cli::Tool& tool);
void declareDedupe(cli::Tool& tool);
void declareAssign(cli::Tool& tool);
void declareLibrary(cli::Tool& tool);
void declareTextures(cli::Tool& tool);

} // namespace scene::materials
