#include "libscene/ops/diff.h"

#include "tools/common/text.h"
#include "tools/scene-branches/commands.h"

#include <fmt/ranges.h>

#include <array>

namespace scene::cli {
namespace {

constexpr std::array<std::string_view, 4> changeWords{"added", "removed", "moved", "changed"};

std::string subjectOf(const Difference& difference) {
    if (difference.type == "file")
        return "header";
    if (difference.type != "node")
        return difference.name.empty() ? fmt::format("#{}", difference.index) : difference.name;
    const size_t size = difference.branchNodes;
    return difference.path + (size > 1 ? fmt::format(" (a branch of {})", counted(size, "node")) : "");
}

std::string lineOf(const Difference& difference) {
    return printable(fmt::format("{:<8} {:<9} {}{}{}", changeWords.at(static_cast<size_t>(difference.change)),
                                 difference.type, subjectOf(difference), difference.what.empty() ? "" : ": ",
                                 fmt::join(difference.what, ", "))) +
           '\n';
}

void writeDifference(JsonWriter& json, const Difference& difference) {
    json.beginObject()
        .member("type", difference.type)
        .member("index", difference.index)
        .member("name", difference.name);
    if (difference.type == "node")
        json.member("path", difference.path);
    if (!difference.what.empty()) {
        json.key("what").beginArray();
        for (const std::string& member : difference.what)
            json.value(member);
        json.endArray();
    }
    json.endObject();
}

void writeByChange(JsonWriter& json, std::span<const Difference> differences) {
    for (size_t change = 0; change < changeWords.size(); ++change) {
        json.key(changeWords.at(change)).beginArray();
        for (const Difference& difference : differences)
            if (difference.change == static_cast<Change>(change))
                writeDifference(json, difference);
        json.endArray();
    }
}

/// Git gives /dev/null for a file that does not exist on one side.
Scene loadVersion(const Run& run, const Path& path) {
    return path == "/dev/null" ? emptyScene() : run.load(path);
}

int compareFiles(const Run& run) {
    // Git passes: path, old file, hash, mode, new file, hash, mode, and for a rename the new path and a message.
    const bool fromGit = run.inputs.size() == 7 || run.inputs.size() == 9;
    if (!fromGit && run.inputs.size() != 2)
        throw Error("diff compares two files, A and B");
    if (!run.select.empty() || !run.exclude.empty() || !run.stage.empty() || !run.outDir.empty())
        throw Error("diff compares whole files, so it takes no --select, --exclude, --scene or --out-dir");
    const Path& first = run.inputs[fromGit ? 1 : 0].path;
    const Path& second = run.inputs[fromGit ? 4 : 1].path;
    const Scene before = loadVersion(run, first);
    const Scene after = loadVersion(run, second);
    const std::vector<Difference> differences = diff(before, after, {.branchRootsOnly = !run.json});

    std::string text;
    if (run.json) {
        JsonWriter json(text);
        json.beginObject().member("file", run.inputs.front().path.native()).member("other", second.native());
        writeByChange(json, differences);
        json.endObject();
        text += '\n';
    } else {
        text = fromGit ? fmt::format("scene {}\n", printable(run.inputs.front().path.native())) : "";
        for (const Difference& difference : differences)
            text += lineOf(difference);
    }
    writeFile(run.output, {Bytes::owning(std::move(text))});
    return differences.empty() || fromGit ? done : checkFailed;
}

} // namespace

void declareDiff(Tool& tool) {
    tool.command("diff", "Say what was added, removed, moved or changed from file A to file B; exit 1 if anything was",
                 {"scene-branches diff town.glb town.glb"})
        .runs(compareFiles);
}

} // namespace scene::cli
