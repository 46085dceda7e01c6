#include "formats/table/ray_list.h"
#include "libscene/base/parallel.h"
#include "libscene/ops/pick.h"
#include "tools/common/camera_options.h"
#include "tools/common/shown_branches.h"
#include "tools/common/text.h"

#include <algorithm>
#include <charconv>

namespace scene::cli {
namespace {

struct Arguments {
    std::optional<Vec3> origin;
    std::optional<Vec3> direction;
    std::string rayFile;
    PickOptions options;
    CameraArguments camera;
    DisplayArguments display;
    /// The rays that do not depend on the scene.
    std::vector<Ray> rays;
    bool csv = false;
};

std::string materialName(const Scene& scene, MaterialId material) {
    if (!material)
        return {};
    return scene.materials[material].name.empty() ? fmt::format("#{}", material.index) : scene.materials[material].name;
}

/// The shortest text that reads back the same, and a comma. Millions of rows make this the hot path.
template <class Number>
void appendCell(std::string& text, Number number) {
    std::array<char, 32> digits{};
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number + Number{0}).ptr);
    text += ',';
}

/// Objects, with commas between them.
std::string picksAsJson(const Scene& scene, std::span<const Pick> picks) {
    std::string text;
    JsonWriter json(text);
    for (const Pick& hit : picks) {
        json.beginObject().member("ray", hit.ray).member("node", hit.node.index);
        json.member("path", std::string_view(pathOf(scene.nodes, hit.node)));
        if (!scene.nodes.traits(hit.node).instances.empty())
            json.member("instance", hit.instance);
        json.member("primitive", hit.primitive).member("triangle", hit.triangle);
        if (const MaterialId material = hit.material)
            json.member("material", material.index)
                .member("materialName", std::string_view(scene.materials[material].name));
        else
            json.key("material").null().key("materialName").null();
        json.member("point", hit.point + 0.0).member("localPoint", hit.localPoint + 0.0);
        json.member("normal", hit.normal + 0.0).member("distance", hit.distance + 0.0).endObject();
    }
    return text;
}

constexpr const char* csvHeading =
    "ray,distance,x,y,z,nx,ny,nz,localX,localY,localZ,node,instance,primitive,triangle,material,path\n";

std::string picksAsCsv(const Scene& scene, std::span<const Pick> picks) {
    std::string text;
    for (const Pick& hit : picks) {
        appendCell(text, hit.ray);
        appendCell(text, hit.distance);
        for (const Vec3& vector : {hit.point, hit.normal, hit.localPoint})
            for (int axis = 0; axis < 3; ++axis)
                appendCell(text, vector[axis]);
        for (const uint32_t index : {hit.node.index, hit.instance, hit.primitive, hit.triangle})
            appendCell(text, index);
        text += csvRow(std::array{materialName(scene, hit.material), pathOf(scene.nodes, hit.node)});
    }
    return text;
}

std::string picksAsTable(const Scene& scene, std::span<const Pick> picks) {
    std::vector<std::vector<std::string>> rows{{"distance", "point", "normal", "triangle", "material", "path"}};
    for (const Pick& hit : picks)
        rows.push_back({fmt::format("{:.4f}", hit.distance), vectorText(hit.point), vectorText(hit.normal),
                        std::to_string(hit.triangle), materialName(scene, hit.material),
                        pathOf(scene.nodes, hit.node)});
    return alignedTable(rows);
}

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
        run.heading = csvHeading;
}

void prepare(Run& run, Arguments& arguments) {
    const std::array ways{arguments.origin || arguments.direction, arguments.options.pixel.has_value(),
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

void printList(Job& job, std::vector<Pick> hits) {
    constexpr size_t grain = 2048;
    const auto format = job.run.json ? picksAsJson : picksAsCsv;
    std::vector<std::string> pieces((hits.size() + grain - 1) / grain);
    parallelRanges(hits.size(), grain, [&](size_t begin, size_t end) {
        pieces[begin / grain] = format(job.scene, std::span(hits).subspan(begin, end - begin));
    });
    hits = std::vector<Pick>();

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

void report(Job& job, const Arguments& arguments) {
    PickOptions options = arguments.options;
    options.branches = shownBranches(job);
    options.moment = arguments.display.moment(job.scene);
    options.mask = arguments.display.mask;
    options.level = arguments.display.level;
    if (options.pixel || arguments.camera.given())
        options.camera = arguments.camera.resolve(job);
    PickReport found = pick(job.scene, arguments.rays, options);
    job.notes.append(found.notes);
    job.status = found.hits.empty() ? checkFailed : done;
    if (found.hits.empty() && !job.run.json)
        job.notes.add(Code::remark, "nothing was hit");
    else if (job.run.json || arguments.csv)
        printList(job, std::move(found.hits));
    else
        job.text = picksAsTable(job.scene, found.hits);
}

} // namespace
} // namespace scene::cli

int main(int argc, char** argv) {
    using namespace scene;
    using namespace scene::cli;
    const std::string summary = "Find what rays hit in a scene";
    Tool tool("scene-pick", summary);
    Command& command = tool.command("", summary,
                                    {"scene-pick hills.glb --origin 3,100,4 --direction 0,-1,0",
                                     "scene-pick town.glb --pixel 400,300 --size 800x600 --all --json"});
    Arguments arguments;
    command.option("--origin", "X,Y,Z", arguments.origin, parseVec3, "Where the ray starts");
    command.option("--direction", "X,Y,Z", arguments.direction, parseVec3, "The way that it goes");
    command.option("--pixel", "X,Y", arguments.options.pixel, parseVec2,
                   "Cast through this pixel of the picture, from 0,0 at its top left");
    command.text("--rays", "FILE", arguments.rayFile, "Cast each ray of a CSV or JSON list: ox,oy,oz,dx,dy,dz")
        .source();
    command.flag("--all", arguments.options.all, "Report every hit, nearest first");
    command.option("--max-distance", "METRES", arguments.options.maxDistance, parseDistance,
                   "Ignore what is further away");
    arguments.camera.addTo(command);
    arguments.display.addTo(command);
    command.prepares([&](Run& run) { prepare(run, arguments); });
    command.reports([&](Job& job) { report(job, arguments); });
    return tool.run(argc, argv);
}
