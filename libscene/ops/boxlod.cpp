#include "libscene/ops/boxlod.h"

#include "libscene/edit/remove.h"
#include "libscene/edit/unshare.h"
#include "libscene/ops/boxlod/builder.h"
#include "libscene/ops/boxlod/earlier.h"
#include "libscene/ops/boxlod/motion.h"

#include <algorithm>
#include <map>

namespace scene {
namespace {

using namespace boxlod;

/// By node index: whether an animation shows and hides it.
std::vector<bool> nodesWithAnimatedVisibility(const Scene& scene) {
    std::vector<bool> visibilityAnimated(scene.nodes.size());
    for (const AnimationId animation : scene.animations.ids())
        for (const Channel& channel : scene.animations[animation].channels)
            if (channel.node && channel.property == Property::visibility)
                visibilityAnimated[channel.node.index] = true;
    return visibilityAnimated;
}

std::vector<Object> findObjects(const Geometry& geometry, std::span<const NodeId> branches, bool asOne) {
    const std::vector<bool> visibilityAnimated = nodesWithAnimatedVisibility(geometry.pose().scene());
    std::vector<Object> objects;
    const size_t rootsEach = asOne ? branches.size() : 1;
    for (size_t first = 0; first < branches.size(); first += rootsEach)
        if (Object object = findLeaves(geometry, branches.subspan(first, rootsEach), visibilityAnimated);
            !object.leaves.empty())
            objects.push_back(std::move(object));
    return objects;
}

struct Plans {
    std::vector<Plan> ladders;
    SimplifiedMeshes simplified;
};

Plans makePlans(const Scene& scene, std::span<const NodeId> branches, const BoxLodOptions& options, Notes& notes) {
    const Pose pose(scene);
    const Geometry geometry(pose);
    geometry.prepare(branches);
    std::vector<Object> objects = findObjects(geometry, branches, options.asOneObject);
    const Surfaces surfaces(scene, partsOf(geometry, objects), options.color ? nullptr : options.decodeImage, notes);
    for (Object& object : objects)
        measureLeaves(geometry, surfaces, object.leaves);
    encloseMotion(pose, objects);
    SimplifiedMeshes simplified(geometry, objects, options.simplify);
    return {Planner{geometry, surfaces, simplified, options}.plan(objects), std::move(simplified)};
}

/// A mesh whose nodes all get the same other one takes over its primitives, since extensions may refer to it.
void changeMeshes(Scene& scene, std::span<const std::pair<NodeId, MeshId>> changes) {
    Nodes& nodes = scene.nodes;
    std::vector<size_t> uses(scene.meshes.size());
    for (const NodeId node : nodes.ids())
        if (nodes.mesh(node) && !nodes.removed(node))
            ++uses[nodes.mesh(node).index];
    std::map<std::pair<MeshId, MeshId>, std::vector<NodeId>> changed;
    for (const auto& [node, mesh] : changes)
        changed[{nodes.mesh(node), mesh}].push_back(node);
    for (const auto& [meshes, users] : changed) {
        if (users.size() == uses[meshes.first.index])
            scene.meshes.edit(meshes.first).primitives = scene.meshes[meshes.second].primitives;
        else
            for (const NodeId node : users)
                nodes.setMesh(node, meshes.second);
    }
}

size_t levelCount(std::span<const Ladder> ladders) {
    size_t count = 1;
    for (const Ladder& ladder : ladders)
        count = std::max(count, ladder.size());
    return count;
}

/// Replaces each ladder by its level `index`, or by its last if it has fewer.
void keepLevel(Scene& scene, std::span<const Ladder> ladders, size_t index) {
    Nodes& nodes = scene.nodes;
    std::vector<NodeId> unwanted;
    std::vector<std::pair<NodeId, MeshId>> meshes;
    for (const Ladder& ladder : ladders) {
        if (ladder.size() == 1)
            continue;
        const NodeId host = ladder.front().node;
        const Level& chosen = ladder[std::min(index, ladder.size() - 1)];
        const NodeId kept = chosen.boxes > 0 ? chosen.node : host;
        meshes.insert(meshes.end(), chosen.meshes.begin(), chosen.meshes.end());
        nodes.editTraits(host).levels.clear();
        nodes.editTraits(host).levelCoverage.clear();
        for (const Level& level : ladder) {
            if (level.node != host)
                nodes.link(level.node, nodes.parent(host), host);
            if (level.node != kept)
                unwanted.push_back(level.node);
        }
        if (kept != host) {
            nodes.setName(kept, nodes.name(host));
            nodes.editTraits(kept).extras = nodes.traits(host).extras;
            nodes.editTraits(kept).madeBy.clear();
        }
    }
    removeBranches(scene, unwanted);
    changeMeshes(scene, meshes);
}

} // namespace

void checkOptions(const BoxLodOptions& options) {
    if (options.maxLevels == 0)
        throw Error("--max-levels counts the original, so it must be at least 1");
    if (options.maxLevels <= options.simplify.size())
        throw Error("--max-levels counts the original, so it must be at least {} to hold the levels of --simplify",
                    options.simplify.size() + 1);
    if (!(options.pixelError > 0))
        throw Error("--pixel-error must be above 0");
    if (!(options.screenHeight > 0))
        throw Error("--screen-height must be above 0");
    double before = 1;
    for (const double ratio : options.simplify)
        if (!(ratio > 0 && ratio < std::exchange(before, ratio)))
            throw Error("--simplify takes falling ratios between 0 and 1, such as 0.5,0.1");
}

BoxLodReport addBoxLevels(Scene& scene, std::span<const NodeId> branches, BoxLodOptions options) {
    checkOptions(options);
    if (options.level) {
        options.everyRatio = true;
        options.storage = LevelStorage::levels;
    }
    unshare(scene, branches);
    BoxLodReport report;
    Plans plans = makePlans(scene, removeEarlierLevels(scene, branches), options, report.notes);
    scene.nodes.reserve(scene.nodes.size() + plans.ladders.size());
    const auto stalled = std::ranges::count(plans.ladders, true, &Plan::stalls);
    LadderBuilder builder(scene, plans.simplified, options);
    for (Plan& plan : plans.ladders)
        report.ladders.push_back(builder.build(std::move(plan)));
    if (std::all_of(report.ladders.begin(), report.ladders.end(), [](const Ladder& one) { return one.size() == 1; }))
        report.notes.add(Code::noEffect, "no levels were made, since {}",
                         report.ladders.empty() ? "nothing is drawn" : "none would be cheaper to draw");
    else if (stalled > 0)
        report.notes.add(Code::remark, "at some ratio of --simplify, {} of {} objects get no coarser, so {}", stalled,
                         report.ladders.size(),
                         options.everyRatio ? "that level repeats the one before"
                                            : "that level is left out of their ladders");
    if (const std::optional<size_t> level = options.level) {
        if (*level != lastLevel && *level >= levelCount(report.ladders))
            report.notes.add(Code::assumed, "there is no level {}, so the last one is written", *level);
        keepLevel(scene, report.ladders, *level);
    }
    return report;
}

void forEachLevel(const Scene& scene, std::span<const Ladder> ladders,
                  const std::function<void(size_t level, const Scene&)>& take) {
    for (size_t index = 0; index < levelCount(ladders); ++index) {
        Scene level = scene;
        keepLevel(level, ladders, index);
        take(index, level);
    }
}

} // namespace scene
