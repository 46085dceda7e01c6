#include "libscene/terrain/mesh_terrain.h"

#include <algorithm>

namespace scene {

MeshTerrain::MeshTerrain(Scene scene, std::span<const NodeId> branches, std::span<const NodeId> except)
    : scene_(std::move(scene)) {
    RayOptions options;
    options.solidity = solidBut(pose_, except);
    for (const bool hidden : {false, true}) {
        options.display.showHidden = hidden;
        surfaces_ = surfacesOf(geometry_, branches, options);
        if (!surfaces_.empty())
            return;
    }
    throw Error("the terrain has no triangles");
}

Box MeshTerrain::bounds() const {
    Box box;
    for (const RaySurface& surface : surfaces_)
        box.add(surface.bounds());
    return box;
}

void MeshTerrain::expect(std::span<const Vec3> points, const Vec3& direction) const {
    std::call_once(announced_, [&] { ready_ = &expected_.emplace(surfaces_, Bundle(points, direction)); });
}

const RayScene& MeshTerrain::raysFor(const Ray& ray) const {
    if (const Expected* expected = ready_; expected && expected->bundle.holds(ray))
        return expected->rays;
    std::call_once(built_, [this] { rays_.emplace(surfaces_, RayOptions()); });
    return rays_.value();
}

std::optional<Ground> MeshTerrain::cast(const Ray& ray) const {
    const std::optional<Hit> hit = raysFor(ray).nearest(ray);
    return hit ? std::optional(Ground{hit->point, hit->normal(), hit->distance}) : std::nullopt;
}

Triangle MeshTerrain::facet(size_t index) const {
    const auto first = std::upper_bound(firstFacets_.begin(), firstFacets_.end(), index) - 1;
    return surfaces_[static_cast<size_t>(first - firstFacets_.begin())].corners(index - *first);
}

void MeshTerrain::indexFacets() const {
    constexpr size_t mostFacets = 200'000'000;
    size_t count = 0;
    firstFacets_.clear();
    for (const RaySurface& surface : surfaces_)
        firstFacets_.push_back(std::exchange(count, count + surface.part.shape->triangleCount()));
    if (count > mostFacets)
        throw Error("the terrain draws {} triangles; cutting along it is limited to {}", count, mostFacets);
    facets_ = BoxTree(count, [this](size_t index) { return boxAround(facet(index)); });
}

void MeshTerrain::visitFacets(const Region& region, const std::function<void(const Triangle&)>& visit) const {
    std::call_once(indexed_, [this] { indexFacets(); });
    facets_.search(region, [&](size_t index) {
        if (const Triangle corners = facet(index); region(boxAround(corners)))
            visit(corners);
    });
}

} // namespace scene
