#pragma once

#include "libscene/core/scene.h"

// An object that loses its last user goes by itself. These are for the objects that a file never used.
namespace scene {

template <class T>
void removeUnused(Table<T>& table) {
    for (const Id<T> id : table.ids())
        if (table.kept(id))
            table.remove(id);
}

/// Of every kind but variants, which name choices that the whole file offers.
void removeUnused(Scene& scene);

} // namespace scene
