#include "tools/scene-render-offscreen/sheet_run.h"

#include "libscene/base/parallel.h"
#include "libscene/picture/sheet.h"
#include "tools/common/batch.h"
#include "tools/common/log.h"
#include "tools/scene-render-offscreen/output.h"

namespace scene::cli {
namespace {

/// What one input adds to the sheet, and has to say.
struct Entry {
    std::vector<SheetCell> cells;
    Framings framings;
    std::vector<Path> sources;
    Notes notes;
    std::string summary;
    std::optional<Diagnostic> failure;
};

std::string nameOf(const Input& input) {
    return input.path == "-" ? "stdin" : input.path.native();
}

Entry drawEntry(const Run& run, size_t index, const RenderSettings& settings, const Output& output) {
    const Input& input = run.inputs[index];
    const std::string name = input.path == "-" ? nameOf(input) : input.relative.native();
    Entry entry;
    const auto draw = [&] {
        Job job(run, index);
        entry.sources = readInput(job);
        const KeptFraming kept = [&](const std::string& side) { return output.keptFraming(index, side); };
        drawFrames(job, settings, kept, [&](Frame frame) {
            entry.framings.merge(frame.framings);
            const bool named = run.inputs.size() > 1 || frame.label.empty();
            const std::string label = frame.label.empty() ? name : fmt::format("{} {}", name, frame.label);
            entry.cells.push_back({std::move(frame.rendering.picture), named ? label : frame.label});
        });
        entry.notes = job.allNotes();
        entry.summary = std::move(job.text);
    };
    entry.failure = attempt(draw);
    if (entry.failure)
        entry.cells = {{Picture(), name + " (failed)"}};
    return entry;
}

void show(const Entry& entry, const std::string& name) {
    warnAbout(name, entry.notes);
    if (!entry.summary.empty())
        logSummary(entry.summary);
    if (entry.failure)
        logError(entry.failure->within(name).line());
}

} // namespace

int runSheet(const Run& run, const RenderSettings& settings) {
    if (!run.outDir.empty() || run.json)
        throw Error("--sheet makes one picture, and takes neither --out-dir nor --json");
    Transaction files;
    Output output(run, settings, run.output, files);
    std::vector<Entry> entries(run.inputs.size());
    parallelFor(entries.size(), 1, [&](size_t index) { entries[index] = drawEntry(run, index, settings, output); });

    std::vector<SheetCell> cells;
    Framings framings;
    Status status = done;
    bool anyDrawn = false;
    for (size_t index = 0; index < entries.size(); ++index) {
        Entry& entry = entries[index];
        show(entry, nameOf(run.inputs[index]));
        output.spare(entry.sources);
        framings.merge(entry.framings);
        status = std::max(status, statusOf(entry.failure));
        anyDrawn = anyDrawn || statusOf(entry.failure) == done;
        std::move(entry.cells.begin(), entry.cells.end(), std::back_inserter(cells));
    }
    // A sheet with gaps is worth looking at, but is no reference.
    if (!anyDrawn || (status != done && settings.update))
        return status;
    output.add({.rendering = {contactSheet(cells)}, .framings = std::move(framings)});
    output.finish(0);
    files.commit();
    for (const Diagnostic& note : output.notes())
        warn(note.line());
    for (const std::string& difference : output.differences())
        logError(difference);
    return std::max(status, output.differences().empty() ? done : checkFailed);
}

} // namespace scene::cli
