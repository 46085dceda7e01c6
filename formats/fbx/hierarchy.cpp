#include "formats/conventions/keys.h"
#include "formats/conventions/place.h"
#include "formats/fbx/attachments.h"
#include "formats/fbx/conversion.h"
#include "libscene/edit/affine.h"
#include "libscene/edit/placer.h"

#include <algorithm>

namespace scene::fbx {
namespace {

NodeId addNode(Conversion& conversion, NodeId parent, std::string name, const Trs& local, const Shown& shown) {
    Nodes& nodes = conversion.scene.nodes;
    const NodeId node = shown.animated.empty() ? nodes.add() : addHideable(nodes);
    nodes.setName(node, std::move(name));
    nodes.setLocal(node, Transform(local));
    nodes.link(node, parent);
    if (!shown.animated.empty())
        conversion.switches.push_back({node, shown});
    return node;
}

Placed addModel(Conversion& conversion, size_t index, const Shown& shown) {
    const Rig& rig = conversion.rig;
    Nodes& nodes = conversion.scene.nodes;
    Placed placed;
    for (const Take& take : conversion.takes)
        placed.motions.push_back(rig.motionOf(index, take));
    std::string name = rig.model(index).name();
    if (name.empty() && !rig.model(index).parts("Geometry").empty())
        name = conversion.stem;
    const NodeId parent = rig.parent(index) ? conversion.placed[*rig.parent(index)].node : NodeId();
    const Placement rest = rig.atRest(index);
    const Mat4 matrix = conversion.frame.local(rest.matrix(), !parent);
    const auto moves = [](const Motion& motion) { return !motion.times.empty(); };
    if ((shown.animated.empty() && std::ranges::none_of(placed.motions, moves)) || !isAffine(matrix)) {
        placed.node = addPlaced(nodes, parent, std::move(name), matrix);
        return placed;
    }
    const auto shears = [](const Motion& motion) {
        return std::ranges::any_of(motion.placements, &Placement::isSheared);
    };
    if (rest.isSheared() || std::ranges::any_of(placed.motions, shears)) {
        placed.outer = addHelper(nodes, conversion.frame.local(rest.outer(), false));
        nodes.link(placed.outer, parent);
    }
    const Trs own = conversion.frame.local(placed.outer ? rest.inner() : rest.joined(), !parent);
    placed.node = addNode(conversion, placed.outer ? placed.outer : parent, std::move(name), own, shown);
    return placed;
}

} // namespace

void convertHierarchy(Conversion& conversion) {
    const Rig& rig = conversion.rig;
    Nodes& nodes = conversion.scene.nodes;
    const std::vector<Visibility> visibilities = visibilitiesOf(conversion.document, rig, conversion.takes);
    for (size_t index = 0; index < rig.size(); ++index) {
        const auto& [branch, content] = visibilities[index];
        const bool isLeaf = index + 1 == rig.size() || rig.parent(index + 1) != index;
        const Shown& own = isLeaf && !content.ever ? content : branch;
        Placed& placed = conversion.placed.emplace_back(addModel(conversion, index, own));
        placed.holder = isLeaf || content.always()
                            ? placed.node
                            : addNode(conversion, placed.node, nodes.name(placed.node) + "_Shape", {}, content);
        if (!own.at({}, 0))
            nodes.editTraits(placed.node).visible = false;
        if (!content.at({}, 0))
            nodes.editTraits(placed.holder).visible = false;
        if (std::string extras = customProperties(rig.model(index)); !extras.empty())
            nodes.editTraits(placed.node).extras = std::move(extras);
    }
}

/// The children of a LodGroup stand in for each other, finest first.
void convertDetailLevels(Conversion& conversion) {
    Nodes& nodes = conversion.scene.nodes;
    for (size_t index = 0; index < conversion.rig.size(); ++index) {
        const std::vector<const Object*> groups = conversion.rig.model(index).parts("LodGroup");
        const auto group = std::ranges::find_if(groups, [](const Object* part) { return part->is("NodeAttribute"); });
        const NodeId finest = nodes.firstChild(conversion.placed[index].node);
        if (group == groups.end() || !finest || !nodes.nextSibling(finest))
            continue;
        NodeTraits& traits = nodes.editTraits(finest);
        while (const NodeId level = nodes.nextSibling(finest)) {
            const double percent = (*group)->number(fmt::format("Thresholds|Level{}", traits.levels.size()));
            traits.levelCoverage.push_back(percent > 0 ? percent / 100 : 0);
            traits.levels.push_back(level);
            nodes.unlink(level);
        }
        traits.levelCoverage.push_back(0);
        if ((*group)->number("ThresholdsUsedAsPercentage") == 0) {
            traits.levelCoverage.clear();
            conversion.notes.add(Code::leftOut, "left out the distances at which {} changes its detail level",
                                 nodes.describe(conversion.placed[index].node));
        }
    }
}

} // namespace scene::fbx
