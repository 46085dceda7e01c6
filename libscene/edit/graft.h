#pragma once

#include "libscene/core/scene.h"

// Copying between scenes. Indices inside carried extensions are renumbered too.
namespace scene {

/// Copies parts of one scene into others, in time linear in what is copied. Safe to use from several threads.
class Grafter {
public:
    /// `from` must outlive this, unchanged. Indices in unknown extensions cannot follow a copy, so copying throws
    /// Error if such an extension comes along with a number that may mean an object whose index changes.
    explicit Grafter(const Scene& from);
    Grafter(const Grafter&) = delete;
    Grafter& operator=(const Grafter&) = delete;
    ~Grafter();

    /// Copies independent branches with all that they use: detail levels, meshes, materials, skins, animation channels.
    /// Their ancestors, and the joints that they need with those joints' ancestors, come as bare nodes, so that
    /// everything stands and moves as it did. The copied hierarchies become roots of `into`'s current stage.
    /// Returns the copy of each of `branches`. Animations of the same name are joined.
    std::vector<NodeId> copyBranches(Scene& into, std::span<const NodeId> branches) const;

    /// Copies materials with their textures. Returns the copy of each.
    std::vector<MaterialId> copyMaterials(Scene& into, std::span<const MaterialId> materials) const;

    /// Whether a part of `from` can be made from `emptyLike` and copies. If not, an extension ties the file together.
    static bool suitsParts(const Scene& from);

    /// A scene with one empty stage and `from`'s file-wide data: its copyright, metadata, lighting and map origin.
    Scene emptyLike() const;

private:
    class Index;
    std::unique_ptr<const Index> index_;
};

} // namespace scene
