#include "formats/image/image.h"
#include "tools/common/tool.h"
#include "tools/scene-boxlod/report.h"

#include <algorithm>

using namespace scene;
using namespace scene::cli;

namespace {

enum class LodFormat : uint8_t { msft, names, files };

struct Settings {
    BoxLodOptions ladder{.decodeImage = decodeImage};
    LodFormat format = LodFormat::msft;
    std::optional<size_t> maxLevels;
    std::string reportPath;
    std::optional<ReportFile> report;
};

size_t parseLevel(std::string_view text) {
    return toLower(text) == "last" ? lastLevel : parseCount(text);
}

void declareOptions(Command& command, Settings& settings) {
    BoxLodOptions& ladder = settings.ladder;
    command.option("--max-levels", "N", settings.maxLevels, parseCount,
                   "Most levels, counting the original (default 8)");
    command.choice("--shading", ladder.shading, {"flat", "smooth"},
                   "Face normals (default), or normals from the centre");
    command.option("--color", "#RRGGBB[AA]", ladder.color, parseColor,
                   "Colour of all boxes (default: the average of what each box holds)");
    command.flag("--oriented", ladder.oriented, "Turn each box to fit");
    command.option("--simplify", "RATIO,...", ladder.simplify, parseNumbers,
                   "Put simplified meshes, with these shares of the triangles, before the boxes");
    command.choice("--ranges", ladder.ranges, {"error", "extent"},
                   "Switch by the error on screen (default), or at whole multiples of the extent");
    command.option("--pixel-error", "PIXELS", ladder.pixelError, parseNumber,
                   "Error on screen at which a level takes over (default 2)");
    command.option("--screen-height", "PIXELS", ladder.screenHeight, parseNumber,
                   "Height of that screen (default 1080)");
    command.choice("--lod-format", settings.format, {"msft", "names", "files"},
                   "MSFT_lod (default), siblings called NAME_LOD0..., or one file for each level in --out-dir");
    command.option("--level", "N|last", ladder.level, parseLevel, "Write only this level, as a plain scene");
    command.text("--report", "FILE", settings.reportPath, "List each level's costs, as .json, .csv or .txt");
}

void prepare(const Run& run, Settings& settings) {
    BoxLodOptions& ladder = settings.ladder;
    ladder.maxLevels = settings.maxLevels.value_or(std::max(ladder.maxLevels, ladder.simplify.size() + 2));
    ladder.everyRatio = settings.format == LodFormat::files;
    checkOptions(ladder);
    if (ladder.level && settings.maxLevels && *ladder.level != lastLevel && *ladder.level >= ladder.maxLevels)
        throw Error("--max-levels counts the original, so it must be at least {} for --level {}", *ladder.level + 1,
                    *ladder.level);
    if (ladder.level && settings.format != LodFormat::msft)
        throw Error("--level writes one plain scene, so it cannot be used with --lod-format");
    if (settings.format == LodFormat::files && run.outDir.empty())
        throw Error("--lod-format files writes several files, so it needs --out-dir");
    if (settings.format == LodFormat::names)
        ladder.storage = LevelStorage::names;
    if (settings.reportPath.empty())
        return;
    const auto isReport = [&](const Path& path) {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path)) ==
               std::filesystem::weakly_canonical(std::filesystem::absolute(settings.reportPath));
    };
    const auto isInput = [&](const Input& input) { return input.path != "-" && isReport(input.path); };
    if ((run.outDir.empty() && !run.inPlace && isReport(run.output)) || std::ranges::any_of(run.inputs, isInput))
        throw Error("--report {} would mix with a scene; name another file", settings.reportPath);
    settings.report.emplace(settings.reportPath, run.inputs.size());
}

void writeLevelFiles(Job& job, std::span<const Ladder> ladders) {
    const Path output = std::exchange(job.output, {});
    forEachLevel(job.scene, ladders, [&](size_t index, const Scene& level) {
        const std::string name = fmt::format("{}_LOD{}{}", output.stem().string(), index, output.extension().string());
        writeScene(level, output.parent_path() / name, {job.run.format}, job.files, job.notes);
    });
}

void addLevels(Job& job, Settings& settings) {
    BoxLodOptions options = settings.ladder;
    options.asOneObject = !job.hasSelection();
    const std::vector<NodeId> branches = job.branches();
    const auto [ladders, notes] = addBoxLevels(job.scene, branches, options);
    job.notes.append(notes);
    job.text = summaryOf(ladders, options.asOneObject ? 1 : branches.size(), options.level);
    if (job.run.json)
        writeLadders(job.json, job.scene.nodes, ladders);
    if (settings.report)
        settings.report->add(job, ladders);
    // With one input, the report and the scene appear together or not at all.
    if (settings.report && job.run.inputs.size() == 1)
        settings.report->write(job.files);
    if (settings.format == LodFormat::files)
        writeLevelFiles(job, ladders);
}

void finish(const Run& run, const Settings& settings) {
    if (settings.report && run.inputs.size() > 1) {
        Transaction files;
        settings.report->write(files);
        files.commit();
    }
}

} // namespace

int main(int argc, char** argv) {
    Settings settings;
    Tool tool("scene-boxlod", "Give branches a ladder of detail levels made of boxes.");
    Command& command = tool.command("", "",
                                    {"scene-boxlod town.glb --select 'house_*' -o town-lod.glb",
                                     "scene-boxlod town.glb --simplify 0.5,0.1 --lod-format names -o town-engine.glb",
                                     "scene-boxlod town.glb --select 'house_*' --oriented --level last -o proxy.glb"});
    declareOptions(command, settings);
    command.prepares([&](Run& run) { prepare(run, settings); });
    command.edits([&](Job& job) { addLevels(job, settings); });
    command.finishes([&](Run& run) { finish(run, settings); });
    return tool.run(argc, argv);
}
