#pragma once

#include "libscene/query/geometry.h"
#include "libscene/query/traverse.h"
#include "libscene/ray/bvh.h"
#include "libscene/ray/parallel_rays.h"

// The intersect action: rays against what a scene draws. Terrain, picking and shadows all use it.
namespace scene {

/// What a primitive is to a ray.
enum class Solidity : uint8_t {
    solid,
    /// Solid where the query's filter says so, as for an alpha mask.
    filtered,
    absent
};

/// One drawn copy of a triangle primitive.
struct RaySurface {
    NodeId node;
    /// Which of an instanced node's copies.
    uint32_t copy = 0;
    Part part{};
    Solidity solidity = Solidity::solid;
    Mat4 worldFromShape{1};

    /// In world space.
    Triangle corners(size_t triangle) const;
    Box bounds() const { return transformBox(worldFromShape, part.shape->bounds); }
};

struct Hit {
    /// Valid as long as the `RayScene`.
    const RaySurface* surface = nullptr;
    /// Its corners are the shape's `indices[3 * triangle]` and the next two.
    uint32_t triangle = 0;
    /// For interpolating the attributes of those corners.
    Vec3 barycentrics{0};
    double distance = 0;
    Vec3 point{0};

    /// The unit normal of the triangle's front in world space, whichever side the ray met.
    Vec3 normal() const;
};

/// A hit's point in the space of its node. `geometry` is what the rays were built from.
Vec3 localPoint(const Geometry& geometry, const Hit& hit);

/// Whether a hit on a `filtered` surface counts. Without a filter, all do. It must not throw.
using HitFilter = std::function<bool(const Hit&)>;

struct RayOptions {
    Display display;
    /// Asked once for each part of each active node. By default all are solid.
    std::function<Solidity(NodeId, const Part&)> solidity;
    /// If set, only rays along its lines will be cast, and surfaces clear of them are left out. It is not kept.
    const ParallelRays* parallel = nullptr;
    BvhFit fit = BvhFit::tight;
};

/// What `branches` draw, in the order of the traversal.
std::vector<RaySurface> surfacesOf(const Geometry& geometry, std::span<const NodeId> branches,
                                   const RayOptions& options);

/// The triangles that some branches draw, indexed for rays. Both sides of a triangle are hit; points and lines never
/// are. No ray slips between the triangles of a shape. Each shape is indexed once, however often it is drawn, and rays
/// reach it in doubles, so precision does not depend on where it stands. Results do not depend on the number of
/// threads. Queries are safe from several threads; rays must be finite, but for `min` and `max`.
class RayScene {
public:
    /// `geometry` must outlive this. Builds on all cores.
    RayScene(const Geometry& geometry, std::span<const NodeId> branches, const RayOptions& options = {});
    /// The same for surfaces that have been collected already. Of the options, `display` and `solidity` do not count.
    RayScene(std::vector<RaySurface> surfaces, const RayOptions& options);
    RayScene(const RayScene&) = delete;
    RayScene& operator=(const RayScene&) = delete;
    ~RayScene();

    /// Of hits at one distance, that on the earliest surface and triangle.
    std::optional<Hit> nearest(const Ray& ray, const HitFilter& filter = {}) const;

    /// Nearest first. A ray through an edge or a corner hits the surface there once.
    std::vector<Hit> all(const Ray& ray, const HitFilter& filter = {}) const;

    /// Whether there is any hit: the fastest query. It decides in floats, so start a ray that leaves a surface about
    /// 1e-5 of that shape's size away from it.
    bool occluded(const Ray& ray, const HitFilter& filter = {}) const;

private:
    class Index;
    std::unique_ptr<const Index> index_;
};

} // namespace scene
