#include "tools/scene-align-terrain/terrain_source.h"

#include "formats/gltf/graft.h"
#include "formats/heightmap/heightmap.h"
#include "libscene/edit/remove.h"

namespace scene::cli {
namespace {

TerrainObjects objectsOf(const Job& job, std::span<const NodeId> terrain) {
    TerrainObjects objects = apartFromTerrain(job.scene, {job.branches(), job.run.select.empty()}, terrain);
    if (objects.branches.empty() && !terrain.empty())
        throw Error("nothing is selected but the terrain itself");
    return objects;
}

bool onOneMap(const GeoOrigin& a, const GeoOrigin& b) {
    return a.degrees == b.degrees && (a.crs == b.crs || a.crs.empty() || b.crs.empty());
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
    originGiven_ = run.read.geoOrigin.has_value();
    const std::string extension = lowerExtension(file_);
    const std::string format = extension.empty() ? extension : extension.substr(1);
    std::optional<Scene> scene = heightmap::recognises(format) ? std::nullopt : std::optional(run.load(file_));
    Notes notes;
    try {
        if (scene) {
            const std::vector<NodeId> roots = scene->nodes.roots().toVector();
            mesh_.emplace(std::move(*scene), roots, std::vector<NodeId>());
        } else {
            grid_.emplace(heightmap::read({file_, file_, format}, run.read, notes));
        }
    } catch (const Error& error) {
        throw Error("{}: {}", file_, error.what());
    }
    for (const std::string& note : notes)
        warn(file_ + ": " + note);
}

const Terrain& TerrainSource::terrain() const {
    if (mesh_)
        return *mesh_;
    return grid_.value();
}

const Terrain& TerrainSource::terrainFor(const Scene& scene) {
    const HeightGrid* own = grid();
    if (!own || originGiven_ || !own->georeferenced || !scene.geoOrigin ||
        scene.geoOrigin->position == own->origin.position)
        return terrain();
    if (!onOneMap(*scene.geoOrigin, own->origin))
        throw Error("the scene's origin is recorded on another kind of map than that of {}; give its place there with "
                    "--geo-origin",
                    file_);
    HeightGrid moved = *own;
    moved.origin.position = scene.geoOrigin->position;
    const std::pair key(moved.origin.position.x, moved.origin.position.y);
    const std::lock_guard lock(mutex_);
    return movedGrids_.try_emplace(key, std::move(moved)).first->second;
}

void TerrainSource::complete(Scene& scene, const Terrain& terrain, Notes& notes) const {
    const auto* grid = dynamic_cast<const GridTerrain*>(&terrain);
    if (grid && (grid->grid().georeferenced || originGiven_))
        scene.geoOrigin = grid->grid().origin;
    if (mesh_ && !scene.geoOrigin)
        scene.geoOrigin = mesh_->scene().geoOrigin;
    if (mesh_ && mesh_->scene().geoOrigin && mesh_->scene().geoOrigin != scene.geoOrigin)
        notes.emplace_back("the scene and the terrain record different map origins; both were taken as they stand");
    if (!include_)
        return;
    if (const std::vector<NodeId> earlier = nodesMadeAs(scene, madeAsTerrain); !earlier.empty()) {
        removeBranches(scene, earlier);
        notes.emplace_back("the terrain replaces the one that was included earlier");
    }
    const std::vector<NodeId> roots =
        grid ? std::vector{addGridMesh(scene, grid->grid())}
             : gltf::Grafter(mesh_.value().scene()).copyBranches(scene, mesh_.value().scene().nodes.roots().toVector());
    for (const NodeId root : roots)
        scene.nodes.editTraits(root).madeBy = madeAsTerrain;
}

TerrainReport TerrainSource::apply(Job& job, const Operation& operation) {
    if (selectors_.empty()) {
        const Terrain& ground = terrainFor(job.scene);
        TerrainReport report = operation(ground, objectsOf(job, {}));
        complete(job.scene, ground, report.notes);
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
