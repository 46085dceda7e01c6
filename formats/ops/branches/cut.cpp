#include "formats/formats.h"
#include "formats/io/names.h"
#include "formats/map/place.h"
#include "formats/ops/branches.h"
#include "libscene/base/json_writer.h"
#include "libscene/base/parallel.h"
#include "libscene/edit/affine.h"
#include "libscene/edit/graft.h"
#include "libscene/edit/remove.h"
#include "libscene/query/paths.h"
#include "libscene/query/pose.h"

#include <set>

namespace scene {
namespace {

/// The branches that a selection keeps, with the excluded ones inside them removed from the scene.
class Cut {
public:
    Cut(Scene& scene, const Selection& selection, const ExtractOptions& options)
        : whole(selection.select.empty()), branches(selectBranches(scene, selection)),
          options_{options.local && !whole, options.center} {
        // The ancestors of an excluded branch stay, with all that they carry.
        if (whole)
            branches = scene.nodes.roots().toVector();
        removeBranches(scene, excludedWithin(scene, branches, selection.exclude));
        std::erase_if(branches, [&](NodeId branch) { return scene.nodes.removed(branch); });
    }

    /// Returns the placement.
    Mat4 extract(Scene& scene, std::span<const NodeId> roots, Notes& notes) const {
        const Mat4 placement = extractBranches(scene, roots, options_);
        map::followMove(scene, options_.local && roots.size() > 1 ? std::nullopt : inverseOf(placement), notes);
        return placement;
    }

    /// Whether the scene is one object.
    bool whole;
    std::vector<NodeId> branches;

private:
    ExtractOptions options_;
};

std::vector<PartFile> nameParts(const Nodes& nodes, const Cut& cut, const Path& folder, const SplitOptions& options) {
    FileNames names;
    for (const std::string& name : options.reserved)
        names.reserve(name);
    const std::string extension = "." + (options.format.empty() ? "glb" : options.format);
    if (cut.whole)
        return {{folder / names.take(options.wholeName, extension)}};
    std::vector<PartFile> parts;
    for (const NodeId branch : cut.branches) {
        const std::string& name = nodes.name(branch);
        parts.push_back({folder / names.take(name.empty() ? fmt::format("node_{}", branch.index) : name, extension)});
    }
    return parts;
}

void writeParts(const Scene& scene, const Cut& cut, const std::string& format, Transaction& files,
                SplitReport& report) {
    // Without a grafter, each part starts as the whole scene.
    std::optional<Grafter> grafter;
    if (!cut.whole && Grafter::suitsParts(scene))
        grafter.emplace(scene);

    std::vector<Notes> notes(report.parts.size());
    // Parts that may want one name for differing side files go in order, so that the same part always gets it.
    const bool inOrder = format == "gltf" || format == "obj" || format == "dae";
    parallelFor(notes.size(), inOrder ? notes.size() + 1 : 1, [&](size_t index) {
        const std::vector<NodeId> roots = cut.whole ? cut.branches : std::vector{cut.branches[index]};
        Scene part = grafter ? grafter->emptyLike() : scene;
        report.parts[index].placement =
            cut.extract(part, grafter ? grafter->copyBranches(part, roots) : roots, notes[index]);
        writeScene(part, report.parts[index].path, {format}, files, notes[index]);
    });

    std::set<std::string> said;
    for (size_t index = 0; index < notes.size(); ++index)
        for (const Diagnostic& note : notes[index])
            if (said.insert(note.line()).second)
                report.notes.push_back(note.within(report.parts[index].path.filename().native()));
}

std::string describeParts(const Scene& scene, const Cut& cut, std::span<const PartFile> parts) {
    const Pose pose(scene);
    const Paths paths(scene.nodes, pose.order(), cut.branches);
    std::string text;
    JsonWriter json(text);
    json.beginArray();
    for (size_t index = 0; index < parts.size(); ++index) {
        json.beginObject().member("file", parts[index].path.filename().native());
        if (!cut.whole) {
            const NodeId root = cut.branches[index];
            json.member("index", root.index).member("name", scene.nodes.name(root)).member("path", paths.of(root));
            json.member("world", numbersOf(pose.world(root)));
        }
        json.member("placement", numbersOf(parts[index].placement)).endObject();
    }
    json.endArray();
    return text;
}

} // namespace

BranchReport extractSelection(Scene& scene, const Selection& selection, const ExtractOptions& options) {
    const Cut cut(scene, selection, options);
    BranchReport report{cut.branches.size()};
    cut.extract(scene, cut.branches, report.notes);
    return report;
}

SplitReport splitScene(Scene& scene, const Selection& selection, const Path& folder, const SplitOptions& options,
                       Transaction& files) {
    const Cut cut(scene, selection, options.frame);
    SplitReport report{nameParts(scene.nodes, cut, folder, options)};
    if (cut.whole)
        report.notes.add(Code::assumed,
                         "without --select the whole scene is one part; --select '/*' makes each root one");
    writeParts(scene, cut, options.format, files, report);
    report.partsJson = describeParts(scene, cut, report.parts);
    files.add(folder / "manifest.json", {Bytes::owning(fmt::format("{{\"parts\":{}}}\n", report.partsJson))});
    return report;
}

} // namespace scene
