#include "formats/map/place.h"
#include "libscene/base/json.h"
#include "libscene/edit/graft.h"
#include "libscene/edit/inherit.h"
#include "libscene/edit/move.h"
#include "libscene/edit/reparent.h"
#include "libscene/query/bounds.h"
#include "tools/scene-branches/commands.h"
#include "tools/scene-branches/values.h"

#include <algorithm>

namespace scene::cli {
namespace {

struct AddOptions {
    std::string file;
    std::string parent;
    bool keepWorld = false;
};

struct Addition {
    Path path;
    Mat4 placement{1};
    Scene scene;
};

Addition additionFrom(const Json& part, const Locator& locator) {
    const std::string_view file = part["file"].string();
    std::vector<double> numbers;
    for (const Json& number : part["placement"])
        numbers.push_back(number.number());
    if (file.empty() || numbers.size() != 16)
        throw Error("a part needs a \"file\", and a \"placement\" of 16 numbers");
    return {locator.find(file), matricesOf(numbers).front()};
}

std::vector<Addition> readManifest(const Path& path, ReadOptions options) try {
    const Bytes bytes = readFile(path);
    JsonParser parser;
    const Json& parts = parser.parse(withoutBom(asText(bytes)))["parts"];
    if (!parts.isArray())
        throw Error("it has no \"parts\", so it is not the manifest of a split");
    const Sources sources(options);
    const Locator locator(path, options.access);
    std::vector<Addition> additions;
    for (const Json& part : parts)
        additions.push_back(additionFrom(part, locator));
    warnAbout(path, sources.outside(path));
    return additions;
} catch (const Error& error) {
    throw error.within(path.native());
}

std::vector<Addition> loadAdditions(const Run& run, const Path& file) {
    std::vector<Addition> additions =
        lowerExtension(file) == ".json" ? readManifest(file, run.read) : std::vector<Addition>{{file}};
    for (Addition& addition : additions) {
        addition.scene = run.load(addition.path);
        Notes dropped;
        // A part's placement takes it back to the world that it was split from.
        map::followMove(addition.scene, addition.placement, dropped);
        const Scene& scene = addition.scene;
        if (scene.stages.size() > 1 || (scene.stage && !scene.stages[scene.stage].emitters.empty()))
            warn(addition.path.native() +
                 ": only the nodes of its default scene are added, not other scenes or their own sounds");
    }
    return additions;
}

std::vector<NodeId> graft(Job& job, const Addition& addition) try {
    const Scene& from = addition.scene;
    std::vector<NodeId> roots = Grafter(from).copyBranches(job.scene, from.nodes.roots().toVector());
    for (const std::string& extension : from.pinningExtensions)
        if (std::ranges::count(job.scene.pinningExtensions, extension) == 0)
            job.notes.add(Code::leftOut, At("{}", addition.path.native()),
                          "left out {}, which none of the added nodes uses", extension);
    return roots;
} catch (const Error& error) {
    throw error.within(addition.path.native());
}

/// What keeps an addition where it is on the earth. The input gains its map origin, if that has none.
Mat4 keepPlace(Job& job, const Addition& addition) try {
    map::Place from = map::placeOf(addition.scene);
    map::Place into = map::placeOf(job.scene);
    // Beside a file with a centre, one without stands around the earth's.
    from.center = from.center.value_or(Vec3(0));
    into.center = into.center.value_or(Vec3(0));
    const auto extent = [&] {
        const Pose pose(addition.scene);
        const std::vector<NodeId> roots = addition.scene.nodes.roots().toVector();
        return transformBox(addition.placement, drawnBounds(Geometry(pose), roots, {.showHidden = true}));
    };
    Notes notes;
    const Mat4 change = map::join(from, into, extent, notes);
    job.notes.append(notes, addition.path.native());
    job.scene.geoOrigin = into.origin;
    return change;
} catch (const Error& error) {
    throw error.within(addition.path.native());
}

NodeId findParent(const Job& job, const AddOptions& options) try {
    return options.parent.empty() ? NodeId() : job.findOne(options.parent);
} catch (const Error& error) {
    throw Error(At("--parent"), "{} (this is the input; the first file, {}, is the one to add)", error.what(),
                options.file);
}

void add(Job& job, std::span<const Addition> additions, const AddOptions& options) {
    const NodeId parent = findParent(job, options);
    std::vector<NodeId> roots;
    std::vector<Move> moves;
    for (const Addition& addition : additions) {
        const Mat4 change = parent && !options.keepWorld ? Mat4(1) : keepPlace(job, addition);
        for (const NodeId root : graft(job, addition)) {
            roots.push_back(root);
            moves.push_back({root, change * addition.placement});
        }
    }
    moveBranches(job.scene, moves);
    // A move may have given a root a parent.
    for (NodeId& root : roots)
        while (job.scene.nodes.parent(root))
            root = job.scene.nodes.parent(root);
    if (parent)
        reparentBranches(job.scene, roots, parent, options.keepWorld ? Keep::world : Keep::local);
    else
        updateMaterialInheritance(job.scene);
    job.json.member("branches", roots.size());
}

} // namespace

void declareAdd(Tool& tool) {
    Command& command = tool.command("add", "Graft the scene of FILE into the input",
                                    {"scene-branches add hills.glb town.glb --parent town -o landscape.glb"});
    const auto options = std::make_shared<AddOptions>();
    const auto additions = std::make_shared<std::vector<Addition>>();
    command.text("FILE", " ", options->file, "The scene to add, or the manifest.json of a split").required().source();
    command.text("--parent", "SELECTOR", options->parent, "The node of the input in whose frame it goes");
    command.flag("--keep-world", options->keepWorld, "Under the parent, keep the world position that it has in FILE");
    command.prepares([options, additions](const Run& run) {
        if (!run.select.empty() || !run.exclude.empty())
            throw Error("add takes all of FILE; extract a part of it first, and choose its place with --parent");
        *additions = loadAdditions(run, options->file);
    });
    command.edits([options, additions](Job& job) { add(job, *additions, *options); });
}

} // namespace scene::cli
