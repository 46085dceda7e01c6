#pragma once

#include "libscene/base/json.h"
#include "libscene/core/gltf/kinds.h"

// The one registry of extensions: where each holds indices, what else it depends on, and its defaults.
namespace scene::gltf {

/// As an owner: any object. As a target: what the string there, a JSON pointer, leads to.
inline constexpr auto anyKind = static_cast<Kind>(UINT8_MAX);
/// As a target: a node, for the sake of its mesh.
inline constexpr auto meshNode = static_cast<Kind>(UINT8_MAX - 1);

/// Where an object holds an index. In the path, `*` is any name or element, `*Texture` any name that ends so, a leading
/// `**` any depth, and `@` the extension's own object. A last `#` is an element whose position is the index.
/// A step that starts with `?` does not keep its target alive: when the target goes, so does that part.
struct IndexPlace {
    Kind owner;
    std::string_view path;
    Kind target;
};

enum class Standing : uint8_t {
    /// It says something of its own, so an edit must keep it true or fail.
    data,
    /// It only restates what the file holds anyway, so it goes, with a note, when an edit makes it false.
    hint,
    /// It may hold indices that `indices` cannot describe, so none changes while it is in the file.
    opaque,
    /// The same, and it works indices out as it runs, so that it may mean any object.
    computed,
    /// It is only ever declared: no object holds it.
    declared
};

struct Extension {
    std::string_view name;
    /// A material's `*Texture/index` and a texture's `source` need no entry.
    std::vector<IndexPlace> indices;
    /// What it needs of the object that holds it, and of the nodes and meshes that it refers to. Nothing for one that
    /// the scene's own fields describe, since operations keep those right.
    Dependency dependencies = Dependency::none;
    Standing standing = Standing::data;
    /// A JSON object with the members that have defaults.
    std::string_view defaults;
    /// Whether an object that holds it with only those is like one without it.
    bool neutralByDefault = false;
    /// If set, `dependencies` apply only to the uses of which this is true.
    bool (*dependsIf)(const Json& use) = nullptr;
    bool negativeIndexIsNone = false;

    bool pinsIndices() const { return standing == Standing::opaque || standing == Standing::computed; }
};

/// It declares that the file has one root, which is its first node and has no transform.
inline constexpr std::string_view singleRootExtension = "GODOT_single_root";

std::span<const Extension> knownExtensions();

/// One that is not in the registry is opaque, and depends on everything.
const Extension& extensionNamed(std::string_view name);

} // namespace scene::gltf
