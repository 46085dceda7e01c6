#pragma once

#include "formats/gltf/validate/storage.h"
#include "libscene/core/gltf/extensions.h"

// The groups of rules. Each reports to the document's issues, and passes over values that the schema has refused.
namespace scene::gltf::rules {

/// Like the Khronos validator, we pass over the extensions that it does not support.
inline bool isCheckedExtension(std::string_view name) {
    return extensionNamed(name).has(Extension::validated);
}
/// Nothing if the extension is not declared, is not checked, or does not belong in an `owner`.
std::optional<Schema> checkedSchema(const Document& document, std::string_view extension, const Schema& owner);

bool checkIsObject(const Cursor& at);
/// Types, ranges, required properties, indices and the places of extensions, in an object and all inside it.
/// Marks what it refers to as used.
void checkSchema(const Document& document, const Cursor& object, const Schema& schema);

/// The version and the lists of extensions. False if the file is of another major version, so that no rule applies.
bool checkHeader(const Document& document);

/// Images, textures, materials, cameras and lights.
void checkImages(Storage& storage, const Files& files);
void checkAppearance(const Document& document);

/// What a material asks of the primitives that it covers.
struct MaterialNeeds {
    /// Each texture's name, and the set of UVs that it reads.
    std::vector<std::pair<std::string_view, size_t>> texCoords;
    bool tangents = false;
    bool hasNormalTexture = false;
};
MaterialNeeds needsOf(const Document& document, const Json& material);

/// What later rules need to know of a node.
struct NodeFacts {
    MeshId mesh;
    SkinId skin;
    bool hasMatrix = false;
    bool transforms = false;
    bool empty = false;
};

/// Each node's children, as (parent, place among its children, child), in the order of the file and in batches.
using Links = std::vector<std::vector<std::array<uint32_t, 3>>>;

struct NodeTable {
    std::vector<NodeFacts> facts;
    Links links;
    /// By mesh, the number of its morph targets.
    std::vector<size_t> targetCounts;
};

/// Each node by itself, its schema too. Throws JsonError, since nodes are parsed only here.
NodeTable checkNodes(const Storage& storage);
/// Parents, loops, the roots of scenes, and the joints of skins.
void checkHierarchy(const Document& document, const NodeTable& nodes);
void checkMeshes(Storage& storage, const NodeTable& nodes);
void checkBindMatrices(Storage& storage);
void checkAnimations(Storage& storage, const NodeTable& nodes);

} // namespace scene::gltf::rules
