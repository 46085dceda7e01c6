#pragma once

#include <cstdint>
#include <string>

namespace scene {

/// What an extension may depend on, beside the indices that it holds. The values combine with `|`.
enum class Dependency : uint8_t {
    none = 0,
    /// That the object stays itself: it is not merged with another or replaced by a copy.
    identity = 1U << 0U,
    /// That the node is there at all, if only bare.
    presence = 1U << 1U,
    /// Vertices, triangles and their corners by number.
    vertexOrder = 1U << 2U,
    /// The accessors of the vertices, and the values in them.
    vertexData = 1U << 3U,
    /// The list of a mesh's primitives, with their attributes and materials.
    primitives = 1U << 4U,
    /// Parents, children and the transforms between them.
    hierarchy = 1U << 5U,
    /// Where things stand from the world's origin.
    origin = 1U << 6U,
    everything = identity | vertexOrder | vertexData | primitives | hierarchy | origin
};

constexpr Dependency operator|(Dependency a, Dependency b) {
    return static_cast<Dependency>(static_cast<uint8_t>(a) | static_cast<uint8_t>(b));
}

constexpr bool overlap(Dependency a, Dependency b) {
    return (static_cast<uint8_t>(a) & static_cast<uint8_t>(b)) != 0;
}

/// What the extensions that libscene only carries need of a node or a mesh. A reader sets it, and it is never written.
/// An operation that is free to leave a pinned object alone does so.
struct Pin {
    Dependency dependencies = Dependency::none;
    /// One of those extensions, for messages.
    std::string extension;
    /// One that is no mere hint and depends on the order of vertices, so that changing it is an error. May be empty.
    std::string orderFixedBy;

    explicit operator bool() const { return dependencies != Dependency::none; }
    bool holds(Dependency any) const { return overlap(dependencies, any); }
    bool operator==(const Pin&) const = default;
};

} // namespace scene
