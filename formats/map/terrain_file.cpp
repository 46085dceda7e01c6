#include "formats/map/terrain_file.h"

#include "formats/map/grid.h"
#include "formats/table/point_list.h"
#include "libscene/edit/graft.h"
#include "libscene/edit/move.h"
#include "libscene/edit/remove.h"
#include "libscene/ops/terrain/grid_terrain.h"
#include "libscene/ops/terrain/mesh_terrain.h"
#include "libscene/ops/terrain/objects.h"

namespace scene {
namespace {

std::unique_ptr<Terrain> movedTerrain(const Terrain& terrain, const Mat4& change) {
    if (const auto* grid = dynamic_cast<const GridTerrain*>(&terrain))
        return std::make_unique<GridTerrain>(movedGrid(grid->grid(), change));
    Scene scene = dynamic_cast<const MeshTerrain&>(terrain).scene();
    std::vector<Move> moves;
    for (const NodeId root : scene.nodes.roots())
        moves.push_back({root, change});
    moveBranches(scene, moves);
    return meshTerrain(std::move(scene));
}

std::vector<NodeId> addTerrain(Scene& scene, const Terrain& terrain) {
    if (const auto* grid = dynamic_cast<const GridTerrain*>(&terrain))
        return {addGridMesh(scene, grid->grid())};
    const Scene& mesh = dynamic_cast<const MeshTerrain&>(terrain).scene();
    return Grafter(mesh).copyBranches(scene, mesh.nodes.roots().toVector());
}

std::string shownName(const Path& list) {
    return list == "-" ? "stdin" : list.string();
}

std::vector<PlacedPoint> placeRows(PointList& list, const Terrain& terrain, const map::Place& place,
                                   const PointsOptions& options, Notes& notes) {
    const std::optional<GeoOrigin> origin = place.origin ? std::optional(map::withAxes(*place.origin)) : std::nullopt;
    return placePoints(terrain, list.positions(origin, terrain.bounds(), notes), options, notes);
}

} // namespace

TerrainFile::TerrainFile(const Path& path, TerrainFileOptions options, Notes& notes)
    : file_(path), options_(std::move(options)) {
    const std::string extension = lowerExtension(path);
    options_.read.format = extension.empty() ? extension : extension.substr(1);
    std::optional<Scene> scene =
        map::isGridFormat(options_.read.format) ? std::nullopt : std::optional(options_.readScene(path));
    try {
        if (scene) {
            place_ = map::placeOf(*scene);
            terrain_ = meshTerrain(std::move(*scene));
        } else {
            HeightGrid grid = map::readGrid(readFile(path), path, options_.read, notes);
            place_ = {grid.origin};
            terrain_ = std::make_unique<GridTerrain>(std::move(grid));
        }
    } catch (const Error& error) {
        throw error.within(file_);
    }
}

const Terrain& TerrainFile::terrainAt(map::Place& place, Notes& notes) try {
    if (place_.origin && options_.read.geoOrigin) {
        place.origin = map::withAxes(*place_.origin);
        place.origin->position = *options_.read.geoOrigin;
    } else if (place_.origin && place.origin && options_.read.cellSize && map::isGridFormat(options_.read.format)) {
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

void TerrainFile::complete(Scene& scene, const Terrain& terrain, const map::Place& place, Notes& notes) const {
    map::setPlace(scene, place);
    if (!options_.include)
        return;
    if (const std::vector<NodeId> earlier = nodesMadeAs(scene, madeAsTerrain); !earlier.empty()) {
        removeBranches(scene, earlier);
        notes.add(Code::remark, "the terrain replaces the one that was included earlier");
    }
    for (const NodeId root : addTerrain(scene, terrain))
        scene.nodes.editTraits(root).madeBy = madeAsTerrain;
}

TerrainReport TerrainFile::apply(Scene& scene, TerrainObjects objects, const TerrainOperation& operation) {
    Notes notes;
    map::Place place = map::placeOf(scene);
    const Terrain& terrain = terrainAt(place, notes);
    TerrainReport report = operation(scene, terrain, apartFromTerrain(scene, std::move(objects), {}));
    report.notes.insert(report.notes.begin(), notes.begin(), notes.end());
    complete(scene, terrain, place, report.notes);
    return report;
}

std::string TerrainFile::placeList(const Path& list, const PointsOptions& options, ListFormat format, Notes& notes) {
    map::Place place;
    const Terrain& terrain = terrainAt(place, notes);
    const Vec3 up = -glm::normalize(options.align.down);
    try {
        PointList rows(readFile(list), notes);
        const std::vector<PlacedPoint> points = placeRows(rows, terrain, place, options, notes);
        const bool asJson = format == ListFormat::asInput ? rows.records().isJson() : format == ListFormat::json;
        return asJson ? rows.json(points, up, list.string()) : rows.csv(points, up);
    } catch (const Error& error) {
        throw error.within(shownName(list));
    }
}

void TerrainFile::scatter(Scene& model, const Path& list, const PointsOptions& options, Notes& notes) {
    map::Place place;
    const Terrain& terrain = terrainAt(place, notes);
    const Vec3 up = -glm::normalize(options.align.down);
    try {
        PointList rows(readFile(list), notes);
        std::vector<Placement> placements;
        placements.reserve(rows.records().size());
        for (const PlacedPoint& point : placeRows(rows, terrain, place, options, notes))
            placements.push_back(rows.placement(point, up));
        scatterOnTerrain(model, terrain, placements, options.align);
        complete(model, terrain, place, notes);
    } catch (const Error& error) {
        throw error.within(shownName(list));
    }
}

} // namespace scene
