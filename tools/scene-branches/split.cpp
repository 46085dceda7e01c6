#include "formats/io/names.h"
#include "libscene/base/parallel.h"
#include "libscene/edit/graft.h"
#include "libscene/query/pose.h"
#include "tools/common/text.h"
#include "tools/scene-branches/commands.h"
#include "tools/scene-branches/cutting.h"
#include "tools/scene-branches/report.h"

#include <algorithm>
#include <map>
#include <set>

namespace scene::cli {
namespace {

/// What goes into one file.
struct Share {
    std::vector<NodeId> branches;
    std::string file;
    Mat4 placement{1};
    Notes notes;
};

/// The names of a run's inputs, by the real path of their folder.
using InputNames = std::multimap<Path, std::string>;

/// Names for parts in `folder`, which spare the inputs that lie there.
FileNames namesIn(const Path& folder, const InputNames& inputs) {
    FileNames names;
    const auto [first, last] = inputs.equal_range(realPath(folder / "part").parent_path());
    std::for_each(first, last, [&](const auto& input) { names.reserve(input.second); });
    return names;
}

std::vector<Share> planShares(Job& job, const std::vector<NodeId>& branches, FileNames names) {
    const std::string extension = "." + (job.run.format.empty() ? "glb" : job.run.format);
    if (job.run.select.empty()) {
        job.notes.add(Code::assumed, "without --select the whole scene is one part; --select '/*' makes each root one");
        return {{branches, names.take(job.output.stem().native(), extension)}};
    }
    std::vector<Share> shares;
    for (const NodeId branch : branches) {
        const std::string& name = job.scene.nodes.name(branch);
        shares.push_back({{branch}, names.take(name.empty() ? fmt::format("node_{}", branch.index) : name, extension)});
    }
    return shares;
}

void writeShares(Job& job, std::span<Share> shares, const Path& folder, const ExtractOptions& options) {
    // Without a grafter, each part starts as the whole scene.
    std::optional<Grafter> grafter;
    if (Grafter::suitsParts(job.scene) && !job.run.select.empty())
        grafter.emplace(job.scene);

    // Parts that may want one name for differing side files go in order, so that the same part always gets it.
    const bool inOrder = job.run.format == "gltf" || job.run.format == "obj" || job.run.format == "dae";
    parallelFor(shares.size(), inOrder ? shares.size() + 1 : 1, [&](size_t index) {
        Share& share = shares[index];
        Scene part = grafter ? grafter->emptyLike() : job.scene;
        share.placement = extractOnMap(part, grafter ? grafter->copyBranches(part, share.branches) : share.branches,
                                       options, share.notes);
        writeScene(part, folder / share.file, {job.run.format}, job.files, share.notes);
    });
}

void writeParts(JsonWriter& json, const Job& job, std::span<const NodeId> branches, std::span<const Share> shares) {
    const Pose pose(job.scene);
    const Paths paths(job.scene.nodes, pose.order(), branches);
    json.beginArray();
    for (const Share& share : shares) {
        json.beginObject().member("file", share.file);
        if (!job.run.select.empty()) {
            const NodeId root = share.branches.front();
            json.member("index", root.index).member("name", job.scene.nodes.name(root)).member("path", paths.of(root));
            writeMatrix(json, "world", pose.world(root));
        }
        writeMatrix(json, "placement", share.placement);
        json.endObject();
    }
    json.endArray();
}

void split(Job& job, ExtractOptions options, const InputNames& inputs) {
    const Path folder = job.run.inputs.size() > 1 ? job.output.parent_path() / job.output.stem() : job.run.outDir;
    options.local = options.local && !job.run.select.empty();
    const std::vector<NodeId> branches = branchesToKeep(job);
    std::vector<Share> shares = planShares(job, branches, namesIn(folder, inputs));
    writeShares(job, shares, folder, options);

    std::string parts;
    JsonWriter json(parts);
    writeParts(json, job, branches, shares);
    job.files.add(folder / "manifest.json", {Bytes::owning(fmt::format("{{\"parts\":{}}}\n", parts))});
    job.json.key("parts").raw(parts);
    job.text = fmt::format("{} in {}\n", counted(shares.size(), "part"), printable(folder.native()));

    std::set<std::string> said;
    for (const Share& share : shares)
        for (const Diagnostic& note : share.notes)
            if (said.insert(note.line()).second)
                job.notes.push_back(note.within(share.file));
}

} // namespace

void declareSplit(Tool& tool) {
    Command& command = tool.command("split", "Write each selected branch to a file of its own, with a manifest",
                                    {"scene-branches split town.glb --select '/town/*' --center --out-dir parts"});
    const auto options = std::make_shared<ExtractOptions>();
    addFrameOptions(command, *options);
    const auto inputs = std::make_shared<InputNames>();
    command.prepares([inputs](const Run& run) {
        if (run.outDir.empty())
            throw Error("split writes many files, so it needs --out-dir");
        for (const Input& input : run.inputs) {
            const Path file = realPath(input.path);
            inputs->emplace(file.parent_path(), file.filename());
        }
    });
    command.produces("json", [options, inputs](Job& job) { split(job, *options, *inputs); });
}

} // namespace scene::cli
