#include "libscene/ops/terrain/mesh_terrain.h"

#include "libscene/ops/terrain/objects.h"

#include <unordered_map>

namespace scene {

MeshTerrain::MeshTerrain(Scene scene, std::span<const NodeId> branches, std::span<const NodeId> except)
    : scene_(std::move(scene)) {
    const std::vector<bool> absent = nodesUnder(scene_, pose_.order(), except);
    RayOptions options;
    options.solidity = [&](NodeId node, const Part&) {
        return absent[node.index] ? Solidity::absent : Solidity::solid;
    };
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

Box MeshTerrain::boxOf(const RunIndex& index, size_t entry) const {
    const auto [surface, number] = index.entries[entry];
    const TriangleRun& run = index.bySurface[surface]->runs[number];
    return transformBox(surfaces_[surface].worldFromShape, {run.min, run.max});
}

MeshTerrain::RunIndex MeshTerrain::indexRuns() const {
    constexpr size_t mostTriangles = 200'000'000;
    size_t count = 0;
    for (const RaySurface& surface : surfaces_)
        count += surface.part.shape->triangleCount();
    if (count > mostTriangles)
        throw Error("the terrain draws {} triangles; cutting along it is limited to {}", count, mostTriangles);
    RunIndex index;
    std::unordered_map<const Shape*, std::shared_ptr<const TriangleRuns>> known;
    for (uint32_t surface = 0; surface < surfaces_.size(); ++surface) {
        const Shape& shape = *surfaces_[surface].part.shape;
        std::shared_ptr<const TriangleRuns>& cut = known[&shape];
        if (!cut)
            cut = std::make_shared<TriangleRuns>(runsOf(shape.positions, shape.indices));
        index.bySurface.push_back(cut);
        for (uint32_t run = 0; run < cut->runs.size(); ++run)
            index.entries.emplace_back(surface, run);
    }
    index.tree = BoxTree(index.entries.size(), [&](size_t entry) { return boxOf(index, entry); });
    return index;
}

void MeshTerrain::visitTriangles(const Region& region, const std::function<void(const Triangle&)>& visit) const {
    const RunIndex& index = runs_.get([this] { return indexRuns(); });
    index.tree.search(region, [&](size_t entry) {
        if (!region(boxOf(index, entry)))
            return;
        const auto [surface, number] = index.entries[entry];
        const TriangleRuns& cut = *index.bySurface[surface];
        const TriangleRun& run = cut.runs[number];
        for (size_t place = run.first; place < run.first + run.count; ++place)
            if (const Triangle corners = surfaces_[surface].corners(cut.triangleAt(place)); region(boxAround(corners)))
                visit(corners);
    });
}

std::unique_ptr<Terrain> meshTerrain(Scene scene) {
    const std::vector<NodeId> roots = scene.nodes.roots().toVector();
    return std::make_unique<MeshTerrain>(std::move(scene), roots);
}

TerrainReport applyOnOwnTerrain(Scene& scene, std::span<const NodeId> terrain, TerrainObjects objects,
                                const TerrainOperation& operation) {
    objects = apartFromTerrain(scene, std::move(objects), terrain);
    if (objects.branches.empty())
        throw Error("nothing is selected but the terrain itself");
    const MeshTerrain ground(scene, independentBranches(Order(scene.nodes), terrain), objects.branches);
    return operation(scene, ground, objects);
}

} // namespace scene
