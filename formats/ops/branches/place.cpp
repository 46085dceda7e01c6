#include "formats/map/place.h"

#include "formats/ops/branches.h"
#include "libscene/base/json.h"
#include "libscene/core/gltf/extensions.h"
#include "libscene/core/gltf/header.h"
#include "libscene/edit/affine.h"
#include "libscene/edit/graft.h"
#include "libscene/edit/inherit.h"
#include "libscene/edit/move.h"
#include "libscene/edit/reparent.h"
#include "libscene/query/bounds.h"

#include <algorithm>
#include <utility>

namespace scene {
namespace {

PartFile partFrom(const Json& part, const Locator& locator) {
    const std::string_view file = part["file"].string();
    std::vector<double> numbers;
    for (const Json& number : part["placement"])
        numbers.push_back(number.number());
    if (file.empty() || numbers.size() != 16)
        throw Error("a part needs a \"file\", and a \"placement\" of 16 numbers");
    return {locator.find(file), matricesOf(numbers).front()};
}

/// Extensions that are about a file or a stage as a whole cannot be confined to the nodes that join another.
void noteWholeFileExtensions(const Scene& scene, const Addition& addition, Notes& notes) {
    const Scene& from = addition.scene;
    const gltf::NameSet own = gltf::declaredExtensions(scene);
    const auto noteLeftOut = [&](const Json& holder) {
        for (const Json& use : holder["extensions"])
            if (!own.contains(use.key()) && !gltf::extensionNamed(use.key()).pinsIndices())
                notes.add(Code::leftOut, At("{}", addition.file.path.native()),
                          "left out the {} of its scene as a whole", use.key());
    };
    JsonParser parser;
    if (from.stage && from.stages[from.stage].emitters.empty())
        noteLeftOut(parser.parse(from.stages[from.stage].source));
    const Json& header = parser.parse(from.source);
    noteLeftOut(header["asset"]);
    for (const Json& use : header["extensions"])
        if (!own.contains(use.key()) && gltf::extensionNamed(use.key()).pinsIndices())
            notes.add(Code::assumed, At("{}", addition.file.path.native()),
                      "its {0} now applies to the input too, and may not fit it; --drop-extension {0} leaves it out",
                      use.key());
}

std::vector<NodeId> graft(Scene& scene, const Addition& addition, Notes& notes) try {
    const Scene& from = addition.scene;
    noteWholeFileExtensions(scene, addition, notes);
    std::vector<NodeId> roots = Grafter(from).copyBranches(scene, from.nodes.roots().toVector());
    for (const std::string& extension : from.pinningExtensions)
        if (std::ranges::count(scene.pinningExtensions, extension) == 0)
            notes.add(Code::leftOut, At("{}", addition.file.path.native()),
                      "left out {}, which none of the added nodes uses", extension);
    return roots;
} catch (const Error& error) {
    throw error.within(addition.file.path.native());
}

/// What keeps an addition where it is on the earth. The scene gains its map origin, if that has none.
Mat4 keepPlace(Scene& scene, const Addition& addition, Notes& notes) try {
    map::Place from = map::placeOf(addition.scene);
    map::Place into = map::placeOf(scene);
    // Beside a file with a centre, one without stands around the earth's.
    from.center = from.center.value_or(Vec3(0));
    into.center = into.center.value_or(Vec3(0));
    const auto extent = [&] {
        const Pose pose(addition.scene);
        const std::vector<NodeId> roots = addition.scene.nodes.roots().toVector();
        return transformBox(addition.file.placement, drawnBounds(Geometry(pose), roots, {.showHidden = true}));
    };
    Notes own;
    const Mat4 change = map::join(from, into, extent, own);
    notes.append(own, addition.file.path.native());
    scene.geoOrigin = into.origin;
    return change;
} catch (const Error& error) {
    throw error.within(addition.file.path.native());
}

} // namespace

BranchReport transformSelection(Scene& scene, const Selection& selection, const WorldTransform& transform) {
    const std::vector<NodeId> branches = selectBranches(scene, selection);
    const std::optional<Mat4> change = transformBranches(scene, branches, transform);
    BranchReport report{branches.size()};
    if (selection.empty())
        map::followMove(scene, change, report.notes);
    return report;
}

std::vector<PartFile> readManifest(const Path& path, const Access& access) try {
    const Bytes bytes = readFile(path);
    JsonParser parser;
    const Json& listed = parser.parse(withoutBom(asText(bytes)))["parts"];
    if (!listed.isArray())
        throw Error("it has no \"parts\", so it is not the manifest of a split");
    const Locator locator(path, access);
    std::vector<PartFile> parts;
    for (const Json& part : listed)
        parts.push_back(partFrom(part, locator));
    return parts;
} catch (const Error& error) {
    throw error.within(path.native());
}

Addition::Addition(Scene content, PartFile origin, Notes& notes) : scene(std::move(content)), file(std::move(origin)) {
    Notes dropped;
    // A part's placement takes it back to the world that it was split from.
    map::followMove(scene, file.placement, dropped);
    if (scene.stages.size() > 1 || (scene.stage && !scene.stages[scene.stage].emitters.empty()))
        notes.add(Code::leftOut, At("{}", file.path.native()),
                  "only the nodes of its default scene are added, not other scenes or their own sounds");
}

BranchReport addScenes(Scene& scene, std::span<const Addition> additions, const AddOptions& options) {
    Notes notes;
    std::vector<NodeId> roots;
    std::vector<Move> moves;
    for (const Addition& addition : additions) {
        const Mat4 change = options.parent && !options.keepWorld ? Mat4(1) : keepPlace(scene, addition, notes);
        for (const NodeId root : graft(scene, addition, notes)) {
            roots.push_back(root);
            moves.push_back({root, change * addition.file.placement});
        }
    }
    moveBranches(scene, moves);
    // A move may have given a root a parent.
    for (NodeId& root : roots)
        while (scene.nodes.parent(root))
            root = scene.nodes.parent(root);
    if (options.parent)
        reparentBranches(scene, roots, options.parent, options.keepWorld ? Keep::world : Keep::local);
    else
        updateMaterialInheritance(scene);
    return {roots.size(), std::move(notes)};
}

} // namespace scene
