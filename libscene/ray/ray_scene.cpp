#include "libscene/ray/ray_scene.h"

#include "libscene/base/parallel.h"

#include <algorithm>
#include <tuple>

namespace scene {
namespace {

/// More than the rounding to floats can move a surface or a ray, in metres.
double marginOf(const RaySurface& surface) {
    return 1e-5 * glm::length(surface.bounds().size());
}

std::vector<RaySurface> reachedBy(const ParallelRays* rays, std::vector<RaySurface> surfaces) {
    if (rays)
        std::erase_if(surfaces, [&](const RaySurface& surface) {
            const Box box = surface.bounds();
            const double margin = marginOf(surface);
            return !rays->reaches({box.min - margin, box.max + margin});
        });
    return surfaces;
}

/// Whether a matrix squeezes space so far that rays cannot be taken back through it.
bool flattens(const Mat3& matrix) {
    const double longest = std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
    return std::abs(glm::determinant(matrix)) <= 1e-12 * longest * longest * longest;
}

/// For a surface that is drawn flattened: its shape, with all of its transform but the translation applied.
Bvh bakedBvh(const BvhDevice& device, const RaySurface& surface, BvhFit fit) {
    const Shape& shape = *surface.part.shape;
    const Mat4 linear{Mat3(surface.worldFromShape)};
    std::vector<Vec3f> vertices;
    for (const Vec3f& position : shape.positions)
        vertices.emplace_back(transformVector(linear, position));
    return {device, Array<Vec3f>::owning(std::move(vertices)), shape.indices, transformBox(linear, shape.bounds), fit};
}

bool before(const Hit& a, const Hit& b) {
    return std::tie(a.distance, a.surface, a.triangle) < std::tie(b.distance, b.surface, b.triangle);
}

/// A hit that was found in floats, worked out again in doubles.
std::optional<Hit> refine(const Ray& ray, const RaySurface& surface, uint32_t triangle) {
    const Triangle corners = surface.corners(triangle);
    const std::optional<PlaneHit> onPlane = intersectPlane(ray, corners);
    if (!onPlane)
        return std::nullopt;
    Hit hit{&surface, triangle, onPlane->barycentrics, onPlane->distance, ray.at(onPlane->distance)};
    // A ray that grazes a triangle may meet its plane far from it; then take a point of its edge.
    if (onPlane->overshoot() > 1e-3) {
        hit.barycentrics = glm::max(hit.barycentrics, 0.0);
        hit.barycentrics /= hit.barycentrics.x + hit.barycentrics.y + hit.barycentrics.z;
        const Vec3 onEdge = Mat3(corners[0], corners[1], corners[2]) * hit.barycentrics;
        hit.distance = glm::dot(onEdge - ray.origin, ray.direction) / glm::dot(ray.direction, ray.direction);
        hit.point = ray.at(hit.distance);
    }
    return hit;
}

} // namespace

std::vector<RaySurface> surfacesOf(const Geometry& geometry, std::span<const NodeId> branches,
                                   const RayOptions& options) {
    std::vector<RaySurface> surfaces;
    traverse(geometry.pose(), branches, options.display, [&](const Visit& visit) {
        const Drawn drawn = geometry.drawn(visit.node, visit.world);
        for (const Part& part : drawn.parts) {
            const Solidity solidity = options.solidity ? options.solidity(visit.node, part) : Solidity::solid;
            if (solidity == Solidity::absent || part.shape->triangleCount() == 0)
                continue;
            for (uint32_t copy = 0; copy < drawn.copies(); ++copy)
                surfaces.push_back({visit.node, copy, part, solidity, drawn.worldFromShape(copy)});
        }
        return Directive::proceed;
    });
    return surfaces;
}

Triangle RaySurface::corners(size_t triangle) const {
    const Shape& shape = *part.shape;
    const auto corner = [&](size_t which) {
        return transformPoint(worldFromShape, shape.positions[shape.indices[3 * triangle + which]]);
    };
    return {corner(0), corner(1), corner(2)};
}

Vec3 Hit::normal() const {
    const Vec3 normal = glm::normalize(areaNormal(surface->corners(triangle)));
    return glm::determinant(Mat3(surface->worldFromShape)) < 0 ? -normal : normal;
}

Vec3 localPoint(const Geometry& geometry, const Hit& hit) {
    const Pose& pose = geometry.pose();
    RaySurface local = *hit.surface;
    const NodeTraits& traits = pose.scene().nodes.traits(local.node);
    if (traits.skin)
        return transformPoint(glm::inverse(pose.world(local.node)), hit.point);
    local.worldFromShape = traits.instances.empty() ? Mat4(1) : geometry.drawn(local.node).instances[local.copy];
    const Triangle corners = local.corners(hit.triangle);
    return Mat3(corners[0], corners[1], corners[2]) * hit.barycentrics;
}

/// Two levels: boxes around the surfaces, and the triangles of each shape. Embree's own instances would round
/// positions to floats on the way between them.
class RayScene::Index {
public:
    Index(std::vector<RaySurface> drawn, const RayOptions& options)
        : surfaces(reachedBy(options.parallel, std::move(drawn))), fit_(options.fit), instances_(surfaces.size()) {
        std::vector<Box> boxes(surfaces.size());
        parallelFor(surfaces.size(), 4096, [&](size_t index) {
            const RaySurface& surface = surfaces[index];
            const Mat3 linear(surface.worldFromShape);
            Instance& instance = instances_[index];
            instance.baked = flattens(linear);
            instance.filtered = surface.solidity == Solidity::filtered;
            instance.shapeFromWorld = instance.baked ? Mat3(1) : glm::inverse(linear);
            instance.position = surface.worldFromShape[3];
            boxes[index] = surface.bounds();
        });
        boxes_ = Bvh(device_, boxes);
        buildShapes();
    }

    /// Calls `take(hit)` for the hits that count. It may shorten `ray`.
    template <class Take>
    void search(const Ray& ray, const HitFilter& filter, const Take& take) const {
        boxes_.search(ray, [&](uint32_t surface) {
            searchSurface(surface, ray, filter, take);
            return ray.max;
        });
    }

    bool occluded(Ray ray, const HitFilter& filter) const {
        const auto stop = [&](const Hit&) { ray.max = -infinity; };
        bool blocked = false;
        boxes_.search(ray, [&](uint32_t surface) {
            const Instance& instance = instances_[surface];
            if (blocked)
                return ray.max;
            if ((instance.filtered && filter) || fit_ == BvhFit::loose)
                searchSurface(surface, ray, filter, stop);
            else if (shapes_[instance.shape].blocks(instance.toShape(ray)))
                stop({});
            blocked = ray.max == -infinity;
            return ray.max;
        });
        return blocked;
    }

    /// The distance along `ray` within which hits on one surface cannot be told apart.
    double resolution(const Ray& ray, const RaySurface& surface) const {
        const Instance& instance = instances_[static_cast<size_t>(&surface - surfaces.data())];
        return shapes_[instance.shape].slack() / glm::length(instance.toShape(ray).direction);
    }

    std::vector<RaySurface> surfaces;

private:
    struct Instance {
        Mat3 shapeFromWorld{1};
        Vec3 position{0};
        uint32_t shape = 0;
        bool baked = false;
        bool filtered = false;

        Ray toShape(const Ray& ray) const {
            return {shapeFromWorld * (ray.origin - position), shapeFromWorld * ray.direction, ray.min, ray.max};
        }
    };

    void buildShapes() {
        std::unordered_map<const Shape*, uint32_t> known;
        std::vector<size_t> firstUses;
        for (size_t index = 0; index < surfaces.size(); ++index) {
            Instance& instance = instances_[index];
            const auto next = static_cast<uint32_t>(firstUses.size());
            instance.shape = instance.baked ? next : known.try_emplace(surfaces[index].part.shape, next).first->second;
            if (instance.shape == next)
                firstUses.push_back(index);
        }
        shapes_.resize(firstUses.size());
        parallelFor(shapes_.size(), 1, [&](size_t index) {
            const RaySurface& surface = surfaces[firstUses[index]];
            const Shape& shape = *surface.part.shape;
            shapes_[index] = instances_[firstUses[index]].baked
                                 ? bakedBvh(device_, surface, fit_)
                                 : Bvh(device_, shape.positions, shape.indices, shape.bounds, fit_);
        });
    }

    template <class Take>
    void searchSurface(uint32_t surface, const Ray& ray, const HitFilter& filter, const Take& take) const {
        const Instance& instance = instances_[surface];
        shapes_[instance.shape].search(instance.toShape(ray), [&](uint32_t triangle) {
            const std::optional<Hit> hit = refine(ray, surfaces[surface], triangle);
            const bool inRange = hit && hit->distance >= ray.min && hit->distance <= ray.max;
            if (inRange && (!instance.filtered || !filter || filter(*hit)))
                take(*hit);
            return ray.max;
        });
    }

    BvhDevice device_;
    BvhFit fit_;
    std::vector<Instance> instances_;
    std::vector<Bvh> shapes_;
    Bvh boxes_;
};

RayScene::RayScene(const Geometry& geometry, std::span<const NodeId> branches, const RayOptions& options)
    : RayScene(surfacesOf(geometry, branches, options), options) {}

RayScene::RayScene(std::vector<RaySurface> surfaces, const RayOptions& options)
    : index_(std::make_unique<Index>(std::move(surfaces), options)) {}

RayScene::~RayScene() = default;

std::optional<Hit> RayScene::nearest(const Ray& ray, const HitFilter& filter) const {
    std::optional<Hit> best;
    Ray rest = ray;
    index_->search(rest, filter, [&](const Hit& hit) {
        if (!best || before(hit, *best))
            best = hit;
        rest.max = best->distance;
    });
    return best;
}

std::vector<Hit> RayScene::all(const Ray& ray, const HitFilter& filter) const {
    std::vector<Hit> found;
    index_->search(ray, filter, [&](const Hit& hit) { found.push_back(hit); });
    std::sort(found.begin(), found.end(), before);

    const auto enters = [&](const Hit& hit) { return glm::dot(hit.normal(), ray.direction) < 0; };
    std::vector<Hit> hits;
    for (const Hit& hit : found) {
        const double from = hit.distance - index_->resolution(ray, *hit.surface);
        bool repeats = false;
        for (auto last = hits.rbegin(); last != hits.rend() && last->distance >= from && !repeats; ++last)
            repeats = last->surface == hit.surface && enters(*last) == enters(hit);
        if (!repeats)
            hits.push_back(hit);
    }
    return hits;
}

bool RayScene::occluded(const Ray& ray, const HitFilter& filter) const {
    return index_->occluded(ray, filter);
}

} // namespace scene
