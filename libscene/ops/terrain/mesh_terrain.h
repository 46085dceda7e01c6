#pragma once

#include "libscene/base/once.h"
#include "libscene/ops/terrain/facet_index.h"

namespace scene {

/// The triangles that some branches draw at rest, at their finest level of detail. If all of them are hidden, as a
/// collision mesh may be, it takes those.
class MeshTerrain final : public Terrain {
public:
    /// Leaves out the branches `except`. Throws Error if that leaves no triangles.
    MeshTerrain(Scene scene, std::span<const NodeId> branches, std::span<const NodeId> except = {});

    const Scene& scene() const { return scene_; }

    Box bounds() const override;
    void prepareRays() const override { rays(); }
    std::optional<Ground> cast(const Ray& ray) const override;
    void visitFacets(const Region& region, const std::function<void(const Triangle&)>& visit) const override;

private:
    const RayScene& rays() const;

    Scene scene_;
    Pose pose_{scene_};
    Geometry geometry_{pose_};
    std::vector<RaySurface> surfaces_;

    // Each is built on first use.
    mutable Once<std::unique_ptr<RayScene>> rays_;
    mutable Once<FacetIndex> facets_;
};

} // namespace scene
