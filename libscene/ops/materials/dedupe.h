#pragma once

#include "libscene/query/fingerprint.h"

// Merging equal materials. It lives with the format because equality takes in carried extras and extensions.
namespace scene::gltf {

struct DedupeOptions {
    Names names = Names::ignored;
    /// Also drops the materials, textures, samplers and images that nothing uses.
    bool prune = false;
    /// If set, only these materials and their textures are merged.
    std::optional<std::vector<MaterialId>> only;
};

struct Merge {
    Kind kind;
    uint32_t from;
    uint32_t into;
};

struct DedupeReport {
    std::vector<Merge> merges;
    std::vector<Address> pruned;
};

/// Merges materials, textures, samplers and images that are equal in effect into the first of them that is in use, in
/// linear time. Those that an animation drives, or that an extension may tell apart, keep to themselves.
DedupeReport dedupeMaterials(Scene& scene, const DedupeOptions& options = {});

} // namespace scene::gltf
