#pragma once

#include "formats/gltf/hints.h"

namespace scene::gltf {

/// Which objects a file written from a scene holds: the nodes, stages and kept objects, and all that they use.
struct Survivors {
    /// False if nothing was released, so that everything survives and all else but `stale` and `header` is empty.
    bool searched = false;
    PerKind<std::vector<bool>> alive;
    /// The scene's animations without the channels whose targets are gone.
    Table<Animation> animations;
    StaleHints stale;
    /// The top-level object, without what its extensions said of objects that are gone.
    std::string header;
    /// By view index: whether something other than an accessor uses it, and so may need any of its bytes.
    std::vector<bool> wholeViews;
    /// The extensions that surviving objects use, and those among them that we know.
    NameSet extensions;
    NameSet knownExtensions;

    /// Objects that were added for writing come after those that were searched, and survive.
    bool has(Address address) const {
        return address.index >= alive[address.kind].size() || alive[address.kind][address.index];
    }
    /// Whether an unknown extension survives, so that no index may change.
    bool pinned() const { return extensions.size() > knownExtensions.size(); }
};

/// `notes` name each object that stays only because an unknown extension may mean it.
Survivors findSurvivors(const Scene& scene, const Context& context, Notes& notes);

/// The declared extensions whose last use has gone, or that no longer hold.
NameSet abandonedExtensions(const Scene& scene, const Survivors& survivors);

} // namespace scene::gltf
