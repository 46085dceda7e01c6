#pragma once

#include "libscene/ops/materials.h"
#include "tools/common/job.h"

// What each subcommand prints, for people and for programs.
namespace scene::materials {

inline constexpr std::string_view csvHeading =
    "file,index,name,uses,triangles,textures,inheritedFrom,unused,duplicateOf,sharedWith\n";

// In these, `sharing` is that of the run's inputs, and empty for a single one.
std::string materialTable(const Scene& scene, std::span<const ListedMaterial> list);
std::string materialCsv(const cli::Job& job, std::span<const ListedMaterial> list, const Sharing& sharing);
void writeMaterials(cli::Job& job, std::span<const ListedMaterial> list, const Sharing& sharing);
std::string sharingTable(const cli::Run& run, const Sharing& sharing);

/// The totals, then which material's name became which.
std::string dedupeSummary(const Scene& scene, const DedupeReport& report);
void writeDedupe(cli::Job& job, const DedupeReport& report);

/// As text and as JSON. `written` has a path for each image, which is empty if it was not written.
void reportImages(cli::Job& job, std::span<const ListedImage> images, std::span<const Path> written);

} // namespace scene::materials
