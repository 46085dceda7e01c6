#pragma once

#include "libscene/core/gltf/kinds.h"
#include "libscene/query/collect.h"

#include <unordered_map>

// Listing, merging, assigning and gathering materials. Two are equal if they are in effect: names, indices, defaults
// that are written out and where images are stored make no difference, while extras and unknown extensions do.
namespace scene {

/// The branches whose materials a call takes. Without any, it takes all in the file, the unused ones too.
using MaterialScope = std::optional<std::vector<NodeId>>;

/// For people: an image's file name, an object's own name, or else `image_3` or `#3`. For a material, a texture, a
/// sampler or an image.
std::string labelOf(const Scene& scene, gltf::Address object);

struct ListedMaterial : MaterialUse {
    struct Image {
        ImageId id;
        std::string label;
        /// Its file was not found.
        bool missing = false;
        uint64_t fingerprint = 0;
    };

    std::string label;
    /// Nothing in the file refers to it.
    bool unused = false;
    /// The same for equal materials, in any scene.
    uint64_t fingerprint = 0;
    /// The first equal one, if that is another.
    MaterialId duplicateOf;
    /// Each once, fallbacks too.
    std::vector<Image> images;
};

/// In the order of the ids.
std::vector<ListedMaterial> listMaterials(const Scene& scene, const MaterialScope& scope = {});

/// Which scenes hold each distinct material and image.
struct Sharing {
    struct Item {
        gltf::Kind kind;
        /// What the first holder calls it.
        std::string label;
        /// Places in the list of scenes, in rising order.
        std::vector<size_t> holders;
    };

    /// In the order of their first appearance.
    std::vector<Item> items;
    std::unordered_map<uint64_t, size_t> itemByFingerprint;
};

/// From `listMaterials` of each scene, so that the scenes need not be in memory together.
Sharing findSharing(std::span<const std::vector<ListedMaterial>> scenes);

struct ListedImage {
    ImageId id;
    std::string label;
    /// The labels of the materials that use it.
    std::vector<std::string> users;
    /// As stored. Nothing if they cannot be had.
    std::optional<Bytes> bytes;
};

/// In the order of the ids.
std::vector<ListedImage> listImages(const Scene& scene, const MaterialScope& scope = {});

struct DedupeOptions {
    /// Merges only what also has the same name.
    bool keepNames = false;
    /// Also drops the materials, textures, samplers and images that nothing uses.
    bool prune = false;
    /// If set, only these materials and their textures are merged.
    std::optional<std::vector<MaterialId>> only;
};

struct DedupeReport {
    struct Merge {
        gltf::Address from;
        gltf::Address into;
    };

    std::vector<Merge> merges;
    std::vector<gltf::Address> pruned;
};

/// Merges equal materials, textures, samplers and images into the first of them that is in use, in linear time. Those
/// that an animation drives, or that an extension may tell apart, keep to themselves.
DedupeReport dedupeMaterials(Scene& scene, const DedupeOptions& options = {});

/// By name or `#index`. Several of one name will do if they are equal. Throws Error, suggesting near names.
MaterialId findMaterial(const Scene& scene, const std::string& name);

struct AssignOptions {
    /// As `findMaterial` takes it.
    std::string material;
    /// If set, the material comes from this scene, with its textures. A copy that is there already is used again.
    const Scene* library = nullptr;
    /// A glob or `#index`. If not empty, only what has such a material changes.
    std::string replace;
    /// Puts it on the branches' roots, for the geometry below that has none of its own.
    bool inherit = false;

    /// Throws Error if the options exclude each other.
    void check() const;
};

struct AssignReport {
    MaterialId material;
    Notes notes;
};

/// Gives branches a material; other nodes keep their look. Throws Error if a name or the glob matches nothing.
AssignReport assignMaterial(Scene& scene, std::span<const NodeId> branches, const AssignOptions& options);

/// Gathers the distinct materials of any number of scenes, which need not outlive their turn.
class MaterialLibrary {
public:
    MaterialLibrary();
    MaterialLibrary(const MaterialLibrary&) = delete;
    MaterialLibrary& operator=(const MaterialLibrary&) = delete;
    ~MaterialLibrary();

    /// Returns how many were new. Throws Error if one of their images is missing.
    size_t add(const Scene& scene, const MaterialScope& scope = {});

    /// A scene with a root for each material, which has a name of its own: a ball one metre across that wears it, with
    /// the name written below. They stand in rows on a wall that faces +Z. Throws CheckFailed if there are none.
    Scene finish() &&;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace scene
