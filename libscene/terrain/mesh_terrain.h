#pragma once

#include "libscene/ray/ray_scene.h"
#include "libscene/terrain/box_tree.h"

#include <mutex>

namespace scene {

/// The triangles that some branches draw at rest, at their finest level of detail. If all of them are hidden, as a
/// collision mesh may be, it takes those.
class MeshTerrain final : public Terrain {
public:
    /// Leaves out the branches `except`. Throws Error if that leaves no triangles.
    MeshTerrain(Scene scene, std::span<const NodeId> branches, std::span<const NodeId> except = {});

    const Scene& scene() const { return scene_; }

    Box bounds() const override;
    std::optional<Ground> cast(const Ray& ray) const override;
    void visitFacets(const Region& region, const std::function<void(const Triangle&)>& visit) const override;

private:
    void indexFacets() const;
    Triangle facet(size_t index) const;

    Scene scene_;
    Pose pose_{scene_};
    Geometry geometry_{pose_};
    std::optional<RayScene> rays_;

    // Built on first use, since placing by rays alone does not need them.
    mutable std::once_flag indexed_;
    mutable std::vector<size_t> firstFacets_;
    mutable BoxTree facets_;
};

} // namespace scene
