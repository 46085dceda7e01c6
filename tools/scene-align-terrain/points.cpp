#include "tools/scene-align-terrain/points.h"

#include "libscene/base/parallel.h"
#include "libscene/ops/terrain/place.h"
#include "libscene/ray/curve.h"
#include "tools/common/text.h"
#include "tools/scene-align-terrain/point_list.h"

#include <algorithm>

namespace scene::cli {
namespace {

void check(const Run& run, const TerrainSource& source, const PointsOptions& options) {
    if (run.inputs.size() != 1 || !run.outDir.empty() || run.inPlace)
        throw Error("points takes one list of points, and writes to -o or stdout");
    if (!run.select.empty() || !run.exclude.empty())
        throw Error("points has no nodes to select; cut the model for --instance with scene-branches extract");
    if (options.instance.empty() && run.format.empty() && isSceneFile(run.output))
        throw Error("-o {} names a scene, which needs a model to put at the points; give --instance FILE",
                    run.output.string());
    if (options.base && options.direction)
        throw Error("--base aligns the points and --direction projects them; pipe one run into another for both");
    if (options.instance.empty() && source.included())
        throw Error("--include-terrain needs a scene to add it to; give --instance FILE");
    if (options.instance.empty() && !options.base &&
        (options.align.mode != AlignMode::translate || !options.align.translate))
        throw Error("single points cannot be turned; give --base X,Y,Z to align them as one body, or --instance FILE");
    if (!options.instance.empty() && run.json)
        throw Error("--instance writes a scene, and --json a list of points; give one");
    if (options.instance.empty() && !run.format.empty() && run.format != "csv" && run.format != "json")
        throw Error("a list of points is written as csv or json, not as {}", run.format);
}

std::vector<Landing> landAsOneBody(const Terrain& terrain, std::vector<Vec3> points, const Vec3& base,
                                   const AlignOptions& options) {
    for (Vec3& point : points)
        point = withHeight(point, 0);
    const std::optional<Ground> ground = alignPoints(terrain, points, base, options, points);
    std::vector<Landing> landings(points.size());
    for (size_t row = 0; row < points.size(); ++row)
        landings[row] = {row, points[row], ground ? std::optional(ground->normal) : std::nullopt};
    return landings;
}

std::vector<Landing> land(const Terrain& terrain, std::vector<Vec3> points, const PointsOptions& options) {
    if (options.base)
        return landAsOneBody(terrain, std::move(points), *options.base, options.align);
    const Vec3 down = glm::normalize(options.align.down);
    const Vec3 direction = options.direction ? unitDirection(*options.direction, "the direction") : down;
    const double sky = terrain.bounds().max.y + 1;
    std::vector<Landing> landings(points.size());
    for (size_t row = 0; row < points.size(); ++row)
        landings[row] = {row, std::exchange(points[row], withHeight(points[row], sky))};
    std::vector<uint32_t> order;
    whilePreparing(terrain, [&] { order = alongCurve(points); });
    parallelFor(order.size(), 1024, [&](size_t rank) {
        const size_t row = order[rank];
        // A point without a height is on the surface already, so there is nothing to project.
        const Vec3& along = std::isnan(landings[row].point.y) ? down : direction;
        if (const std::optional<Ground> ground = projectPoint(terrain, points[row], along, down))
            landings[row] = {row, ground->point - down * options.align.offset, ground->normal};
    });
    return landings;
}

void handleMisses(std::vector<Landing>& landings, const Terrain& terrain, OnMiss onMiss, Notes& notes) {
    std::vector<std::string> missed;
    for (const Landing& landing : landings)
        if (!landing.normal)
            missed.push_back(fmt::format("point {}", landing.row + 1));
    checkMisses(terrain, missed, onMiss);
    if (!missed.empty())
        notes.add(Code::remark, "{} of {} missed the terrain and {} {}; the first is {}", grouped(missed.size()),
                  counted(landings.size(), "point"), missed.size() == 1 ? "was" : "were",
                  onMiss == OnMiss::remove ? "left out" : "kept", missed.front());
    if (onMiss == OnMiss::remove)
        std::erase_if(landings, [](const Landing& landing) { return !landing.normal; });
}

Scene instancesAt(Scene scene, std::span<const Site> sites, const Terrain& terrain, const PointsOptions& options) {
    const TerrainObjects copies{scatter(scene, sites)};
    placeOnTerrain(scene, terrain, copies, {options.align, ObjectUp::y, OnMiss::keep});
    return scene;
}

std::string listText(const PointList& list, std::span<const Landing> landings, const Run& run, const Vec3& up) {
    const std::string format = run.format.empty() ? lowerExtension(run.output) : "." + run.format;
    const bool asJson = run.json || format == ".json" || (list.records().isJson() && format != ".csv");
    return asJson ? list.json(landings, up, run.inputs.front().path.string()) : list.csv(landings, up);
}

} // namespace

int runPoints(const Run& run, TerrainSource& source, const PointsOptions& options) {
    check(run, source, options);
    source.load(run);
    std::optional<Scene> model = options.instance.empty() ? std::nullopt : std::optional(run.load(options.instance));
    Notes notes;
    map::Place place;
    const Terrain& terrain = source.terrainAt(place, notes);
    const Vec3 up = -glm::normalize(options.align.down);
    const std::string input = run.inputs.front().path == "-" ? "stdin" : run.inputs.front().path.string();
    Transaction files;
    try {
        PointList list(readFile(run.inputs.front().path), notes);
        const std::optional<GeoOrigin> origin =
            place.origin ? std::optional(map::withAxes(*place.origin)) : std::nullopt;
        std::vector<Landing> landings = land(terrain, list.positions(origin, terrain.bounds(), notes), options);
        handleMisses(landings, terrain, options.onMiss, notes);
        if (model) {
            refuseTerminal(run.output);
            std::vector<Site> sites;
            sites.reserve(landings.size());
            for (const Landing& landing : landings)
                sites.push_back(list.site(landing, up));
            Scene scene = instancesAt(std::move(*model), sites, terrain, options);
            source.complete(scene, terrain, place, notes);
            writeScene(scene, run.output, {run.format}, files, notes);
        } else {
            files.add(run.output, {Bytes::owning(listText(list, landings, run, up))});
        }
    } catch (const Error& error) {
        throw error.within(input);
    }
    files.commit();
    warnAbout(input, notes);
    return done;
}

} // namespace scene::cli
