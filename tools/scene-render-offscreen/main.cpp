#include "libscene/base/parallel.h"
#include "tools/common/batch.h"
#include "tools/common/log.h"
#include "tools/scene-render-offscreen/report.h"
#include "tools/scene-render-offscreen/settings.h"

using namespace scene;
using namespace scene::cli;

namespace {

/// Reads the job's scene, and returns the files that it is made of.
std::vector<Path> readInput(Job& job) {
    job.take(readScene(job.file, job.read, job.notes));
    std::vector<Path> files{job.file};
    files.insert(files.end(), job.sources.files().begin(), job.sources.files().end());
    return files;
}

void addReport(Job& job, const SequenceReport& report, const RenderSettings& settings) {
    job.notes.append(report.notes);
    writeSequence(job.json, job.scene.nodes, report, settings.sequence.render.pass);
    if (settings.stats)
        job.text = statsText(report, settings.sequence.render.pass);
}

void renderInput(Job& job, const RenderSettings& settings) {
    PictureFileOptions options = settings.filesFor(job.run, job.output);
    options.sources = readInput(job);
    const auto [sequence, reference] = renderToFiles(job.scene, settings.sequenceFor(job), options, job.files);
    addReport(job, sequence, settings);
    if (!settings.reference.empty() && !settings.update) {
        job.json.member("matches", reference.failures.empty()).member("difference", reference.difference);
        job.json.member("differingPixels", reference.differingPixels);
    }
    job.notes.append(reference.notes);
    for (const std::string& failure : reference.failures)
        logError(fmt::format("{}: {}", job.file, failure));
    job.status = reference.failures.empty() ? done : checkFailed;
}

/// What one input of a sheet has to say.
struct Entry {
    std::vector<Path> sources;
    Notes notes;
    std::string summary;
    std::optional<Diagnostic> failure;
};

Entry drawEntry(const Run& run, size_t index, const RenderSettings& settings, SheetRenderer& sheet) {
    Entry entry;
    entry.failure = attempt([&] {
        Job job(run, index);
        entry.sources = readInput(job);
        addReport(job, sheet.draw(index, job.scene, settings.sequenceFor(job)), settings);
        entry.notes = job.allNotes();
        entry.summary = std::move(job.text);
    });
    return entry;
}

void show(const Entry& entry, const Path& input) {
    const std::string name = input == "-" ? "stdin" : input.native();
    warnAbout(name, entry.notes);
    if (!entry.summary.empty())
        logSummary(entry.summary);
    if (entry.failure)
        logError(entry.failure->within(name).line());
}

/// An input that fails is reported, and leaves a gap. Returns the exit status.
int runSheet(const Run& run, const RenderSettings& settings) {
    if (!run.outDir.empty() || run.json)
        throw Error("--sheet makes one picture, and takes neither --out-dir nor --json");
    std::vector<std::string> labels(run.inputs.size());
    std::ranges::transform(run.inputs, labels.begin(),
                           [](const Input& input) { return input.path == "-" ? "stdin" : input.relative.native(); });
    SheetRenderer sheet(labels, settings.filesFor(run, run.output));
    std::vector<Entry> entries(labels.size());
    parallelFor(entries.size(), 1, [&](size_t index) { entries[index] = drawEntry(run, index, settings, sheet); });

    std::vector<Path> sources;
    Status status = done;
    bool anyDrawn = false;
    for (size_t index = 0; index < entries.size(); ++index) {
        const Entry& entry = entries[index];
        show(entry, run.inputs[index].path);
        sources.insert(sources.end(), entry.sources.begin(), entry.sources.end());
        status = std::max(status, statusOf(entry.failure));
        anyDrawn = anyDrawn || !entry.failure;
    }
    // A sheet with gaps is worth looking at, but is no reference.
    if (!anyDrawn || (status != done && settings.update))
        return status;
    Transaction files;
    const ReferenceReport reference = sheet.write(sources, files);
    files.commit();
    for (const Diagnostic& note : reference.notes)
        warn(note.line());
    for (const std::string& failure : reference.failures)
        logError(failure);
    return std::max(status, reference.failures.empty() ? done : checkFailed);
}

} // namespace

int main(int argc, char** argv) {
    Tool tool("scene-render-offscreen", "Draw a scene into a picture, without a display or a GPU");
    Command& command = tool.command("", "Draw a scene",
                                    {"scene-render-offscreen town.glb -o town.png",
                                     "scene-render-offscreen town.glb -o house.png --select house_1 --shadows --ground",
                                     "scene-render-offscreen town.glb -o turn.webp --turntable 24 --size 320x320",
                                     "scene-render-offscreen town.glb --compare reference.png --update"});
    RenderSettings settings;
    settings.addTo(command);
    command.option("--sheet", "", "Put all inputs, views or frames on one labelled sheet; --size is each one's",
                   [&](const std::string&) {
                       settings.sheet = true;
                       command.runs([&](const Run& run) { return runSheet(run, settings); });
                   });
    command.prepares([&](Run& run) { settings.prepare(run); });
    command.produces(".png", [&](Job& job) { renderInput(job, settings); });
    return tool.run(argc, argv);
}
