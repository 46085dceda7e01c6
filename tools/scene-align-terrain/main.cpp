#include "formats/map/terrain_file.h"
#include "tools/common/depfile.h"
#include "tools/common/text.h"
#include "tools/common/tool.h"

#include <glm/trigonometric.hpp>

namespace scene::cli {
namespace {

/// `--terrain`, `--terrain-node` and `--include-terrain`. A file is read once for all the inputs of a run.
struct TerrainSource {
    /// Only a command that takes scenes has `--terrain-node`.
    void addTo(Command& command, bool takesScenes = true) {
        Option& option =
            command
                .text("--terrain", "FILE", path, "The ground: a scene, a GeoTIFF, an ESRI ASCII grid or a 16-bit PNG")
                .source();
        if (takesScenes)
            command.texts("--terrain-node", "SELECTOR", selectors, "Take the ground from the input itself");
        else
            option.required();
        command.flag("--include-terrain", include, "Add the terrain to the output");
    }

    void load(const Run& run) {
        if (path.empty() == selectors.empty())
            throw Error("give the ground with either --terrain FILE or --terrain-node SELECTOR");
        if (path.empty())
            return;
        const auto read = [&run](const Path& scene) { return run.load(scene); };
        Notes notes;
        file.emplace(path, TerrainFileOptions{run.readFor(Depfile::wholeRun), read, include}, notes);
        warnAbout(path, notes);
    }

    TerrainReport apply(Job& job, const TerrainOperation& operation) {
        std::vector<NodeId> terrain;
        for (const std::string& selector : selectors)
            for (const NodeId node : job.find(selector))
                terrain.push_back(node);
        TerrainObjects objects{job.branches(), job.run.select.empty()};
        if (file)
            return file->apply(job.scene, std::move(objects), operation);
        return applyOnOwnTerrain(job.scene, terrain, std::move(objects), operation);
    }

    std::string path;
    std::vector<std::string> selectors;
    bool include = false;
    std::optional<TerrainFile> file;
};

struct PointsArguments : PointsOptions {
    /// A model to put at each point.
    std::string instance;
};

Vec3 parseDirection(std::string_view text) {
    return unitDirection(parseVec3(text), "a direction");
}

Vec3 parseAzimuth(std::string_view text) {
    if (text.find(',') != std::string_view::npos)
        return parseDirection(text);
    const double bearing = glm::radians(parseNumber(text));
    return {std::sin(bearing), 0, -std::cos(bearing)};
}

double parseTilt(std::string_view text) {
    const double degrees = parseNumber(text);
    if (degrees < 0)
        throw Error("expected an angle of 0 degrees or more");
    return glm::radians(degrees);
}

void addGroundOptions(Command& command, Vec3& down, OnMiss& onMiss) {
    command.option("--down", "X,Y,Z", down, parseDirection, "The direction of gravity (default 0,-1,0)");
    command.choice("--on-miss", onMiss, {"fail", "keep", "remove"},
                   "What becomes of what has no terrain under it (default fail)");
}

void addAlignOptions(Command& command, AlignOptions& align) {
    command.choice("--mode", align.mode, {"translate", "normal", "azimuth", "billboard"},
                   "How to turn each object (default translate: not at all)");
    command.choice("--contact", align.contact, {"bottom", "origin", "footprint"},
                   "What meets the surface (default bottom)");
    command.option("--azimuth", "X,Y,Z", align.azimuth, parseAzimuth,
                   "The heading, or degrees clockwise from north (default: its own)");
    command.option("--offset", "METRES", align.offset, parseNumber, "The height above the surface (default 0)");
    command.option("--max-tilt", "DEGREES", align.maxTilt, parseTilt, "The most that --mode normal tilts an object");
    command.option("--no-translate", "", "Turn without moving",
                   [&align](const std::string&) { align.translate = false; });
}

void checkAlignOptions(const AlignOptions& align) {
    checkOptions(align);
    if (align.mode == AlignMode::translate && (align.azimuth || !align.translate))
        warn("nothing is turned without --mode normal, azimuth or billboard");
    if (align.mode != AlignMode::normal && align.maxTilt != infinity)
        warn("--max-tilt only counts with --mode normal");
}

/// Makes `command` run an operation on each input, and report it as "`verb` 3 of 4 `noun`s".
template <class Operation, class Options>
void editWith(Command& command, TerrainSource& source, std::string_view verb, std::string_view noun,
              Operation operation, const Options& options) {
    if (!command.prepare)
        command.prepares([&source](const Run& run) { source.load(run); });
    command.edits([&source, &options, verb, noun, operation](Job& job) {
        const TerrainReport report =
            source.apply(job, [&](Scene& scene, const Terrain& terrain, const TerrainObjects& objects) {
                return operation(scene, terrain, objects, options);
            });
        job.notes.append(report.notes);
        job.text = fmt::format("{} {} of {}", verb, grouped(report.changed), counted(report.objects, noun));
        job.text +=
            report.missed.empty() ? "\n" : fmt::format("; {} missed the terrain\n", grouped(report.missed.size()));
        job.json.member("objects", report.objects).member("changed", report.changed).key("missed").beginArray();
        for (const std::string& name : report.missed)
            job.json.value(std::string_view(name));
        job.json.endArray();
    });
}

void addPlace(Tool& tool, TerrainSource& source, PlaceOptions& options) {
    Command& command = tool.command(
        "place", "Set objects down on a terrain, by their transforms",
        {"scene-align-terrain town.glb --terrain hills.glb --select 'house_*' --include-terrain -o placed.glb",
         "scene-align-terrain town.glb --terrain hills.glb --select 'tree_*' --mode normal --max-tilt 10 -o "
         "leaning.glb"});
    source.addTo(command);
    addAlignOptions(command, options.align);
    command.choice("--object-up", options.objectUp, {"auto", "y", "z"},
                   "Which of an object's own axes is its top (default auto)");
    addGroundOptions(command, options.align.down, options.onMiss);
    command.prepares([&](const Run& run) {
        checkAlignOptions(options.align);
        source.load(run);
    });
    editWith(command, source, "moved", "object", placeOnTerrain, options);
}

void addProject(Tool& tool, TerrainSource& source, ProjectOptions& options) {
    Command& command = tool.command(
        "project", "Move vertices onto a terrain",
        {"scene-align-terrain project town.glb --terrain hills.glb --select house_1 --direction 0.2,-1,0 -o flat.glb"});
    source.addTo(command);
    command.option("--direction", "X,Y,Z", options.direction, parseDirection,
                   "The way that the vertices move (default: down)");
    command.option("--offset", "METRES", options.offset, parseNumber, "The height above the surface (default 0)");
    addGroundOptions(command, options.down, options.onMiss);
    editWith(command, source, "projected", "mesh node", projectOnTerrain, options);
}

void addDrape(Tool& tool, TerrainSource& source, DrapeOptions& options) {
    Command& command =
        tool.command("drape", "Lay roads, decals and lines on a terrain, cut along its edges",
                     {"scene-align-terrain drape road.glb --terrain hills.glb --include-terrain -o draped.glb"});
    source.addTo(command);
    command.option("--lift,--offset", "METRES", options.lift, parseNumber,
                   "The height above the surface (default 0.02, or more on a vast terrain)");
    addGroundOptions(command, options.down, options.onMiss);
    editWith(command, source, "draped", "mesh node", drapeOnTerrain, options);
}

void addShadow(Tool& tool, TerrainSource& source, ShadowOptions& options) {
    Command& command = tool.command(
        "shadow", "Add each object's shadow on a terrain, as a translucent mesh",
        {"scene-align-terrain shadow town.glb --terrain hills.glb --select 'tree_*' --direction 1,-2,1 -o shaded.glb"});
    source.addTo(command);
    command.option("--direction", "X,Y,Z", options.direction, parseDirection,
                   "The way that the light travels (default: down)");
    command.option("--color", "#RRGGBBAA", options.color, parseColor, "The colour and opacity (default #00000080)");
    command.option("--lift,--offset", "METRES", options.lift, parseNumber,
                   "The height above the surface (default 0.04, or more on a vast terrain)");
    addGroundOptions(command, options.down, options.onMiss);
    editWith(command, source, "added the shadows of", "object", addShadows, options);
}

void checkPoints(const Run& run, const TerrainSource& source, const PointsArguments& options) {
    if (run.inputs.size() != 1 || !run.outDir.empty() || run.inPlace)
        throw Error("points takes one list of points, and writes to -o or stdout");
    if (!run.select.empty() || !run.exclude.empty())
        throw Error("points has no nodes to select; cut the model for --instance with scene-branches extract");
    if (options.instance.empty() && run.format.empty() && isSceneFile(run.output))
        throw Error("-o {} names a scene, which needs a model to put at the points; give --instance FILE",
                    run.output.string());
    if (options.base && options.direction)
        throw Error("--base aligns the points and --direction projects them; pipe one run into another for both");
    if (options.instance.empty() && source.include)
        throw Error("--include-terrain needs a scene to add it to; give --instance FILE");
    if (options.instance.empty() && !options.base &&
        (options.align.mode != AlignMode::translate || !options.align.translate))
        throw Error("single points cannot be turned; give --base X,Y,Z to align them as one body, or --instance FILE");
    if (!options.instance.empty() && run.json)
        throw Error("--instance writes a scene, and --json a list of points; give one");
    if (options.instance.empty() && !run.format.empty() && run.format != "csv" && run.format != "json")
        throw Error("a list of points is written as csv or json, not as {}", run.format);
}

ListFormat listFormat(const Run& run) {
    const std::string format = run.format.empty() ? lowerExtension(run.output) : "." + run.format;
    return run.json || format == ".json" ? ListFormat::json : format == ".csv" ? ListFormat::csv : ListFormat::asInput;
}

int runPoints(const Run& run, TerrainSource& source, const PointsArguments& options) {
    checkAlignOptions(options.align);
    checkPoints(run, source, options);
    source.load(run);
    const Path& list = run.inputs.front().path;
    const std::string input = list == "-" ? "stdin" : list.string();
    std::optional<Scene> model = options.instance.empty() ? std::nullopt : std::optional(run.load(options.instance));
    std::string text;
    Notes notes;
    if (model)
        source.file->scatter(*model, list, options, notes);
    else
        text = source.file->placeList(list, options, listFormat(run), notes);
    Transaction files;
    try {
        if (model) {
            refuseTerminal(run.output);
            writeScene(*model, run.output, {run.format}, files, notes);
        } else {
            files.add(run.output, {Bytes::owning(std::move(text))});
        }
    } catch (const Error& error) {
        throw error.within(input);
    }
    files.commit();
    warnAbout(input, notes);
    return done;
}

void addPoints(Tool& tool, TerrainSource& source, PointsArguments& options) {
    Command& command =
        tool.command("points", "Put CSV or JSON points on a terrain, with the normal and slope at each",
                     {"scene-align-terrain points sites.csv --terrain hills.glb",
                      "scene-branches extract town.glb --select tree_1 -o tree.glb",
                      "scene-align-terrain points sites.csv --terrain hills.glb --instance tree.glb -o scattered.glb"});
    source.addTo(command, false);
    command.option("--direction", "X,Y,Z", options.direction, parseDirection,
                   "Project the points this way (default: down)");
    command.option("--base", "X,Y,Z", options.base, parseVec3, "Align the points as one body to the ground under this");
    command.text("--instance", "FILE", options.instance, "Write a scene with this model at each point");
    addAlignOptions(command, options.align);
    addGroundOptions(command, options.align.down, options.onMiss);
    command.runs([&](const Run& run) { return runPoints(run, source, options); });
}

} // namespace
} // namespace scene::cli

int main(int argc, char** argv) {
    using namespace scene;
    using namespace scene::cli;
    Tool tool("scene-align-terrain", "Put objects, roads, shadows and points on a terrain");
    TerrainSource source;
    PlaceOptions place;
    ProjectOptions project;
    DrapeOptions drape;
    ShadowOptions shadow;
    PointsArguments points;
    addPlace(tool, source, place);
    addProject(tool, source, project);
    addDrape(tool, source, drape);
    addShadow(tool, source, shadow);
    addPoints(tool, source, points);
    return tool.run(argc, argv);
}
