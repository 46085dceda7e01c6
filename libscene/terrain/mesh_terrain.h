#pragma once

#include "libscene/ray/ray_scene.h"
#include "libscene/terrain/box_tree.h"

#include <atomic>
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
    void expect(std::span<const Vec3> points, const Vec3& direction) const override;
    std::optional<Ground> cast(const Ray& ray) const override;
    void visitFacets(const Region& region, const std::function<void(const Triangle&)>& visit) const override;

private:
    struct Expected {
        Expected(const std::vector<RaySurface>& surfaces, Bundle lines)
            : bundle(std::move(lines)), rays(surfaces, {.bundle = &bundle}) {}
        Bundle bundle;
        RayScene rays;
    };

    const RayScene& raysFor(const Ray& ray) const;
    void indexFacets() const;
    Triangle facet(size_t index) const;

    Scene scene_;
    Pose pose_{scene_};
    Geometry geometry_{pose_};
    std::vector<RaySurface> surfaces_;

    // Three indexes, each built on first use: for the first rays that were announced, for any ray, and for regions.
    mutable std::once_flag announced_;
    mutable std::optional<Expected> expected_;
    mutable std::atomic<const Expected*> ready_ = nullptr;
    mutable std::once_flag built_;
    mutable std::optional<RayScene> rays_;
    mutable std::once_flag indexed_;
    mutable std::vector<size_t> firstFacets_;
    mutable BoxTree facets_;
};

} // namespace scene
