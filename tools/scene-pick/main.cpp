#include "libscene/base/parallel.h"
#include "libscene/query/playback.h"
#include "libscene/ray/curve.h"
#include "tools/common/camera_options.h"
#include "tools/common/shown_branches.h"
#include "tools/scene-pick/hit_report.h"
#include "tools/scene-pick/ray_list.h"

#include <algorithm>

namespace scene::cli {
namespace {

struct Arguments {
    std::optional<Vec3> origin;
    std::optional<Vec3> direction;
    std::optional<Vec2> pixel;
    std::string rayFile;
    bool all = false;
    double maxDistance = infinity;
    CameraArguments camera;
    DisplayArguments display;
    /// The rays that do not depend on the scene.
    std::vector<Ray> rays;
    bool csv = false;
};

double parseDistance(std::string_view text) {
    const double distance = parseNumber(text);
    if (distance < 0)
        throw Error("expected a distance of 0 or more");
    return distance;
}

void chooseFormat(Run& run, Arguments& arguments) {
    if (!run.format.empty() && run.format != "csv" && run.format != "json")
        throw Error("hits are written as csv or json, not as {}", run.format);
    const std::string format = run.format.empty() ? lowerExtension(run.output) : "." + run.format;
    run.json = run.json || format == ".json";
    arguments.csv = !run.json && (format == ".csv" || !arguments.rayFile.empty());
    if (arguments.csv && run.inputs.size() > 1)
        throw Error("CSV cannot tell the hits of several scenes apart; give --json");
    if (arguments.csv)
        run.heading = csvHeading();
}

void prepare(Run& run, Arguments& arguments) {
    const std::array ways{arguments.origin || arguments.direction, arguments.pixel.has_value(),
                          !arguments.rayFile.empty()};
    if (std::count(ways.begin(), ways.end(), true) != 1 ||
        arguments.origin.has_value() != arguments.direction.has_value())
        throw Error("give --origin with --direction, or --pixel, or --rays");
    chooseFormat(run, arguments);
    if (arguments.origin && arguments.direction)
        arguments.rays = {{*arguments.origin, unitDirection(*arguments.direction, "--direction")}};
    if (arguments.rayFile.empty())
        return;
    if (arguments.rayFile == "-" && run.inputs.front().path == "-")
        throw Error("the rays and the scene cannot both come from stdin");
    Notes notes;
    arguments.rays = readRays(arguments.rayFile, notes);
    warnAbout(arguments.rayFile, notes);
}

Ray rayThrough(const View& view, const Vec2& pixel) {
    if (!(pixel.x >= 0 && pixel.y >= 0 && pixel.x < view.size.width && pixel.y < view.size.height))
        throw Error("the pixel is outside the picture of {}x{}; give its --size", view.size.width, view.size.height);
    const SightLine line = sightLine(view, pixel + 0.5);
    return {line.origin, line.direction, line.start, line.end};
}

/// The hits of each ray.
std::vector<std::vector<Hit>> cast(const RayScene& target, std::span<const Ray> rays, const Arguments& arguments) {
    const std::vector<uint32_t> order =
        alongCurve(rays.size(), [&](size_t index) { return Box{rays[index].origin, rays[index].origin}; });
    std::vector<std::vector<Hit>> hits(rays.size());
    parallelFor(order.size(), 2048, [&](size_t rank) {
        Ray ray = rays[order[rank]];
        ray.max = std::min(ray.max, arguments.maxDistance);
        if (arguments.all)
            hits[order[rank]] = target.all(ray);
        else if (const std::optional<Hit> hit = target.nearest(ray))
            hits[order[rank]] = {*hit};
    });
    return hits;
}

void report(Job& job, const Geometry& geometry, const RayScene& target, std::span<const Ray> rays,
            const Arguments& arguments) {
    constexpr size_t grain = 2048;
    const auto format = job.run.json ? picksAsJson : arguments.csv ? picksAsCsv : picksAsTable;
    std::vector<std::vector<Hit>> hits = cast(target, rays, arguments);
    const auto missed = static_cast<size_t>(std::ranges::count_if(hits, [](const auto& own) { return own.empty(); }));
    if (missed > 0 && missed < rays.size())
        job.notes.add(Code::remark, "{} of {} rays hit nothing", missed, rays.size());
    std::vector<std::string> pieces((rays.size() + grain - 1) / grain);
    parallelRanges(rays.size(), grain, [&](size_t begin, size_t end) {
        std::vector<Pick> picks;
        for (size_t ray = begin; ray < end; ++ray)
            for (const Hit& hit : std::exchange(hits[ray], {}))
                picks.push_back({ray, hit});
        if (!picks.empty())
            pieces[begin / grain] = format(geometry, picks);
    });
    std::erase(pieces, "");
    job.status = pieces.empty() ? checkFailed : done;
    if (pieces.empty() && !job.run.json)
        job.notes.add(Code::remark, "nothing was hit");

    size_t size = 0;
    for (const std::string& piece : pieces)
        size += piece.size() + 1;
    (job.run.json ? job.jsonText : job.text).reserve(size + 64);
    job.json.key("hits").beginArray();
    for (std::string& piece : pieces) {
        if (job.run.json)
            job.json.raw(std::exchange(piece, {}));
        else
            job.text += std::exchange(piece, {});
    }
    job.json.endArray();
}

void pick(Job& job, const Arguments& arguments) {
    const std::vector<NodeId> branches = shownBranches(job).value_or(job.scene.nodes.roots().toVector());
    const std::optional<Moment> moment = arguments.display.moment(job.scene);
    Playback playback(job.scene);
    const Pose pose(playback.at(moment), moment);
    const Geometry geometry(pose);
    RayOptions options{.fit = BvhFit::loose};
    options.display = arguments.display.display();
    std::span<const Ray> rays = arguments.rays;
    Ray sight;
    if (arguments.pixel || arguments.camera.given()) {
        const View view =
            chooseView(pose, arguments.camera.resolve(job), subjectOf(geometry, branches, options.display));
        options.display = arguments.display.display(view, geometry);
        if (arguments.pixel) {
            sight = rayThrough(view, *arguments.pixel);
            rays = {&sight, 1};
        }
    }
    const std::optional<Bundle> bundle = bundleOf(rays);
    options.bundle = bundle ? &*bundle : nullptr;
    report(job, geometry, RayScene(geometry, branches, options), rays, arguments);
}

} // namespace
} // namespace scene::cli

int main(int argc, char** argv) {
    using namespace scene::cli;
    const std::string summary = "Find what rays hit in a scene";
    Tool tool("scene-pick", summary);
    Command& command = tool.command("", summary,
                                    {"scene-pick hills.glb --origin 3,100,4 --direction 0,-1,0",
                                     "scene-pick town.glb --pixel 400,300 --size 800x600 --all --json"});
    Arguments arguments;
    command.option("--origin", "X,Y,Z", arguments.origin, parseVec3, "Where the ray starts");
    command.option("--direction", "X,Y,Z", arguments.direction, parseVec3, "The way that it goes");
    command.option("--pixel", "X,Y", arguments.pixel, parseVec2,
                   "Cast through this pixel of the picture, from 0,0 at its top left");
    command.text("--rays", "FILE", arguments.rayFile, "Cast each ray of a CSV or JSON list: ox,oy,oz,dx,dy,dz")
        .source();
    command.flag("--all", arguments.all, "Report every hit, nearest first");
    command.option("--max-distance", "METRES", arguments.maxDistance, parseDistance, "Ignore what is further away");
    arguments.camera.addTo(command);
    arguments.display.addTo(command);
    command.prepares([&](Run& run) { prepare(run, arguments); });
    command.reports([&](Job& job) { pick(job, arguments); });
    return tool.run(argc, argv);
}
