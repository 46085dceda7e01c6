#include "libscene/ops/terrain/mesh_terrain.h"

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

const RayScene& MeshTerrain::rays() const {
    return *rays_.get([this] { return std::make_unique<RayScene>(surfaces_, RayOptions{.fit = BvhFit::loose}); });
}

std::optional<Ground> MeshTerrain::cast(const Ray& ray) const {
    const std::optional<Hit> hit = rays().nearest(ray);
    return hit ? std::optional(Ground{hit->point, hit->normal(), hit->distance}) : std::nullopt;
}

void MeshTerrain::visitFacets(const Region& region, const std::function<void(const Triangle&)>& visit) const {
    facets_.get([this] { return FacetIndex(surfaces_); }).search(region, visit);
}

} // namespace scene
