#include "libscene/ops/terrain/drape.h"
#include "libscene/ops/terrain/place.h"
#include "libscene/ops/terrain/project.h"
#include "libscene/ops/terrain/shadow.h"
#include "tools/common/text.h"
#include "tools/scene-align-terrain/points.h"

#include <glm/trigonometric.hpp>

namespace scene::cli {
namespace {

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
void editWith(Command& command, TerrainSource& source, std::string_view verb, std::string_view noun,
              std::function<TerrainReport(Scene&, const Terrain&, const TerrainObjects&)> operation) {
    if (!command.prepare)
        command.prepares([&source](const Run& run) { source.load(run); });
    command.edits([&source, verb, noun, operation = std::move(operation)](Job& job) {
        const TerrainReport report = source.apply(job, [&](const Terrain& terrain, const TerrainObjects& objects) {
            return operation(job.scene, terrain, objects);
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
    editWith(command, source, "moved", "object",
             [&](Scene& scene, const Terrain& terrain, const TerrainObjects& objects) {
                 return placeOnTerrain(scene, terrain, objects, options);
             });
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
    editWith(command, source, "projected", "mesh node",
             [&](Scene& scene, const Terrain& terrain, const TerrainObjects& objects) {
                 return projectOnTerrain(scene, terrain, objects.branches, options);
             });
}

void addDrape(Tool& tool, TerrainSource& source, DrapeOptions& options) {
    Command& command =
        tool.command("drape", "Lay roads, decals and lines on a terrain, cut along its edges",
                     {"scene-align-terrain drape road.glb --terrain hills.glb --include-terrain -o draped.glb"});
    source.addTo(command);
    command.option("--lift,--offset", "METRES", options.lift, parseNumber,
                   "The height above the surface (default 0.02, or more on a vast terrain)");
    addGroundOptions(command, options.down, options.onMiss);
    editWith(command, source, "draped", "mesh node",
             [&](Scene& scene, const Terrain& terrain, const TerrainObjects& objects) {
                 return drapeOnTerrain(scene, terrain, objects.branches, options);
             });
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
    editWith(command, source, "added the shadows of", "object",
             [&](Scene& scene, const Terrain& terrain, const TerrainObjects& objects) {
                 return addShadows(scene, terrain, objects, options);
             });
}

void addPoints(Tool& tool, TerrainSource& source, PointsOptions& options) {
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
    command.runs([&](const Run& run) {
        checkAlignOptions(options.align);
        return runPoints(run, source, options);
    });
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
    PointsOptions points;
    addPlace(tool, source, place);
    addProject(tool, source, project);
    addDrape(tool, source, drape);
    addShadow(tool, source, shadow);
    addPoints(tool, source, points);
    return tool.run(argc, argv);
}
