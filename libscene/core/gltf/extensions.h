#pragma once

#include "libscene/base/json.h"
#include "libscene/core/gltf/schema.h"

// What is known of each extension. To add one, add an entry to the registry in extensions.cpp.
namespace scene::gltf {

/// An extension's own object, as some types of object hold it.
struct Addition {
    /// The names of their schemas, with spaces between them.
    const char* owners;
    /// The index in a material's `*Texture`, and a texture's `source`, are found without being listed.
    std::initializer_list<Member> members;

    Schema schema() const { return {{}, members}; }
};

enum class Standing : uint8_t {
    /// It says something of its own, so an edit must keep it true or fail.
    data,
    /// It only restates what the file holds anyway, so it goes, with a note, when an edit makes it false.
    hint,
    /// It may hold indices that `additions` cannot describe, so none changes while it is in the file.
    opaque,
    /// The same, and it works indices out as it runs, so that it may mean any object.
    computed,
    /// It is only ever declared: no object holds it.
    declared
};

struct Extension {
    enum Flag : uint8_t {
        plain = 0,
        /// The Khronos validator checks it, so ours does, and all its members are listed.
        validated = 1U << 0U,
        /// An object that holds it with only its defaults is like one without it.
        neutralByDefault = 1U << 1U,
        /// The file's own data cannot be read without it, so it cannot be dropped.
        essential = 1U << 2U,
        negativeIndexIsNone = 1U << 3U
    };

    std::string_view name;
    unsigned flags = plain;
    std::initializer_list<Addition> additions;
    /// What it needs of the object that holds it, and of the nodes and meshes that it refers to. Nothing for one that
    /// the scene's own fields describe, since operations keep those right.
    Dependency dependencies = Dependency::none;
    Standing standing = Standing::data;
    /// If set, `dependencies` apply only to the uses of which this is true.
    bool (*dependsIf)(const Json& use) = nullptr;

    bool has(Flag flag) const { return (flags & flag) != 0; }
    /// That of its object inside an `owner`, if it belongs there.
    std::optional<Schema> schemaOn(const Schema& owner) const;
    bool pinsIndices() const { return standing == Standing::opaque || standing == Standing::computed; }
};

/// It declares that the file has one root, which is its first node and has no transform.
inline constexpr std::string_view singleRootExtension = "GODOT_single_root";

std::span<const Extension> knownExtensions();

/// One that is not in the registry is opaque, and depends on everything.
const Extension& extensionNamed(std::string_view key);

} // namespace scene::gltf
