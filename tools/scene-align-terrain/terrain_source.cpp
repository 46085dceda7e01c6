#include "tools/scene-align-terrain/terrain_source.h"

#include "formats/map/grid.h"
#include "libscene/edit/graft.h"
#include "libscene/edit/move.h"
#include "libscene/edit/remove.h"
#include "libscene/ops/terrain/grid_terrain.h"
#include "libscene/ops/terrain/mesh_terrain.h"
#include "tools/common/depfile.h"

namespace scene::cli {
namespace {

TerrainObjects objectsOf(const Job& job, std::span<const NodeId> terrain) {
    TerrainObjects objects = apartFromTerrain(job.scene, {job.branches(), job.run.select.empty()}, terrain);
    if (objects.branches.empty() && !terrain.empty())
        throw Error("nothing is selected but the terrain itself");
    return objects;
}

std::unique_ptr<Terrain> meshTerrain(Scene scene, const Mat4& change = Mat4(1)) {
    std::vector<Move> moves;
    for (const NodeId root : scene.nodes.roots())
        moves.push_back({root, change});
    if (change != Mat4(1))
        moveBranches(scene, moves);
    const std::vector<NodeId> roots = scene.nodes.roots().toVector();
    return std::make_unique<MeshTerrain>(std::move(scene), roots);
}

std::unique_ptr<Terrain> movedTerrain(const Terrain& terrain, const Mat4& change) {
    if (const auto* grid = dynamic_cast<const GridTerrain*>(&terrain))
        return std::make_unique<GridTerrain>(movedGrid(grid->grid(), change));
    return meshTerrain(dynamic_cast<const MeshTerrain&>(terrain).scene(), change);
}

std::vector<NodeId> addTerrain(Scene& scene, const Terrain& terrain) {
    if (const auto* grid = dynamic_cast<const GridTerrain*>(&terrain))
        return {addGridMesh(scene, grid->grid())};
    const Scene& mesh = dynamic_cast<const MeshTerrain&>(terrain).scene();
    return Grafter(mesh).copyBranches(scene, mesh.nodes.roots().toVector());
}

} // namespace

void TerrainSource::addTo(Command& command, bool takesScenes) {
    Option& file =
        command.text("--terrain", "FILE", file_, "The ground: a scene, a GeoTIFF, an ESRI ASCII grid or a 16-bit PNG")
            .source();
    if (takesScenes)
        command.texts("--terrain-node", "SELECTOR", selectors_, "Take the ground from the input itself");
    else
        file.required();
    command.flag("--include-terrain", include_, "Add the terrain to the output");
}

void TerrainSource::load(const Run& run) {
    if (file_.empty() == selectors_.empty())
        throw Error("give the ground with either --terrain FILE or --terrain-node SELECTOR");
    if (file_.empty())
        return;
    const std::string extension = lowerExtension(file_);
    options_ = run.readFor(Depfile::wholeRun);
    options_.format = extension.empty() ? extension : extension.substr(1);
    std::optional<Scene> scene = map::isGridFormat(options_.format) ? std::nullopt : std::optional(run.load(file_));
    Notes notes;
    try {
        if (scene) {
            place_ = map::placeOf(*scene);
            terrain_ = meshTerrain(std::move(*scene));
        } else {
            HeightGrid grid = map::readGrid(readFile(file_), file_, options_, notes);
            place_ = {grid.origin};
            terrain_ = std::make_unique<GridTerrain>(std::move(grid));
        }
    } catch (const Error& error) {
        throw error.within(file_);
    }
    warnAbout(file_, notes);
}

const Terrain& TerrainSource::terrainAt(map::Place& place, Notes& notes) try {
    if (place_.origin && options_.geoOrigin) {
        place.origin = map::withAxes(*place_.origin);
        place.origin->position = *options_.geoOrigin;
    } else if (place_.origin && place.origin && options_.cellSize && map::isGridFormat(options_.format)) {
        place.origin->axes = place_.origin->axes;
    }
    Notes own;
    const Mat4 change = map::join(place_, place, [&] { return terrain_->bounds(); }, own);
    notes.append(own, file_);
    if (change == Mat4(1))
        return *terrain_;
    const std::lock_guard lock(mutex_);
    for (const auto& [earlier, terrain] : moved_)
        if (earlier == change)
            return *terrain;
    return *moved_.emplace_back(change, movedTerrain(*terrain_, change)).second;
} catch (const Error& error) {
    throw error.within(file_);
}

void TerrainSource::complete(Scene& scene, const Terrain& terrain, const map::Place& place, Notes& notes) const {
    map::setPlace(scene, place);
    if (!include_)
        return;
    if (const std::vector<NodeId> earlier = nodesMadeAs(scene, madeAsTerrain); !earlier.empty()) {
        removeBranches(scene, earlier);
        notes.add(Code::remark, "the terrain replaces the one that was included earlier");
    }
    for (const NodeId root : addTerrain(scene, terrain))
        scene.nodes.editTraits(root).madeBy = madeAsTerrain;
}

TerrainReport TerrainSource::apply(Job& job, const Operation& operation) {
    if (selectors_.empty()) {
        map::Place place = map::placeOf(job.scene);
        const Terrain& ground = terrainAt(place, job.notes);
        TerrainReport report = operation(ground, objectsOf(job, {}));
        complete(job.scene, ground, place, report.notes);
        return report;
    }
    std::vector<NodeId> nodes;
    for (const std::string& selector : selectors_)
        for (const NodeId node : job.find(selector))
            nodes.push_back(node);
    const TerrainObjects objects = objectsOf(job, nodes);
    const MeshTerrain ground(job.scene, independentBranches(Order(job.scene.nodes), nodes), objects.branches);
    return operation(ground, objects);
}

} // namespace scene::cli
