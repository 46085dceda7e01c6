#pragma once

#include "libscene/base/once.h"
#include "libscene/mesh/box_tree.h"
#include "libscene/ops/terrain.h"
#include "libscene/ray/ray_scene.h"

namespace scene {

/// What `meshTerrain` makes, but of some branches only.
class MeshTerrain final : public Terrain {
public:
    /// Leaves out the branches `except`. Throws Error if that leaves no triangles.
    MeshTerrain(Scene scene, std::span<const NodeId> branches, std::span<const NodeId> except = {});

    const Scene& scene() const { return scene_; }

    Box bounds() const override;
    void prepareRays() const override { rays(); }
    std::optional<Ground> cast(const Ray& ray) const override;
    void visitTriangles(const Region& region, const std::function<void(const Triangle&)>& visit) const override;

private:
    struct RunIndex {
        std::vector<std::shared_ptr<const TriangleRuns>> bySurface;
        /// The tree's items: a surface and one of its runs.
        std::vector<std::pair<uint32_t, uint32_t>> entries;
        BoxTree tree;
    };

    const RayScene& rays() const;
    RunIndex indexRuns() const;
    Box boxOf(const RunIndex& index, size_t entry) const;

    Scene scene_;
    Pose pose_{scene_};
    Geometry geometry_{pose_};
    std::vector<RaySurface> surfaces_;

    // Each is built on first use.
    mutable Once<std::unique_ptr<RayScene>> rays_;
    mutable Once<RunIndex> runs_;
};

} // namespace scene
