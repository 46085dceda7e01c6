#pragma once

#include "libscene/core/scene.h"

// Finding one object by what a user has typed.
namespace scene {

/// The node that carries a camera: `name` is a camera's name or index, or a selector for the node or one above it.
/// Throws Error, listing the scene's cameras, if that is not exactly one.
NodeId findCamera(const Scene& scene, const std::string& name);

/// The position in `names` of `typed`, which is a name or else an index. Throws Error, listing the names, if there is
/// no such `noun`.
size_t findNamed(std::string_view noun, const std::string& typed, std::span<const std::string> names);

/// The same for a row of a table.
template <class T>
Id<T> findNamed(std::string_view noun, const std::string& typed, const Table<T>& table) {
    std::vector<std::string> names;
    for (const Id<T> id : table.ids())
        names.push_back(table[id].name);
    return Id<T>(findNamed(noun, typed, names));
}

} // namespace scene
