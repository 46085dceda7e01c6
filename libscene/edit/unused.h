#pragma once

#include "libscene/query/collect.h"

// An object that loses its last user goes by itself. These are for objects that never had one.
namespace scene {

/// Marks the other rows removed. A writer keeps those of them that something still refers to.
template <class T>
void removeAllBut(Table<T>& table, const UsedList<Id<T>>& used = {}) {
    auto next = used.begin();
    for (const Id<T> id : table.ids()) {
        if (next != used.end() && next->id == id)
            ++next;
        else
            table.remove(id);
    }
}

/// Removes every object that no node or stage uses.
void removeUnused(Scene& scene);

} // namespace scene
