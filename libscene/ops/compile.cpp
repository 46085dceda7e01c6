#include "libscene/ops/compile.h"

#include "libscene/base/parallel.h"
#include "libscene/edit/placer.h"
#include "libscene/edit/unshare.h"
#include "libscene/ops/compile/instances.h"
#include "libscene/ops/compile/outputs.h"
#include "libscene/ops/compile/quantize.h"
#include "libscene/query/collect.h"
#include "libscene/query/traverse.h"

#include <map>

namespace scene {
namespace {

using namespace compile;

struct Plan {
    Flattening flattening;
    /// For each of its groups.
    std::vector<std::vector<Output>> outputs;
    /// By node index. Compiling changes it for no node that stays.
    std::vector<bool> active;
};

std::vector<bool> activeNodes(const Pose& pose) {
    std::vector<bool> active(pose.scene().nodes.size());
    traverse(pose, {}, [&](const Visit& visit) {
        active[visit.node.index] = true;
        return Directive::proceed;
    });
    return active;
}

/// From the accessors' counts, so that nothing outside the selection is decoded.
DrawCost costOf(const Scene& scene, const std::vector<bool>& active) {
    const Nodes& nodes = scene.nodes;
    std::vector<DrawCost> meshes(scene.meshes.size());
    for (const MeshId mesh : scene.meshes.ids()) {
        for (const Primitive& primitive : scene.meshes[mesh].primitives) {
            meshes[mesh.index].triangles += triangleCount(scene, primitive);
            meshes[mesh.index].drawCalls += findAttribute(primitive.attributes, "POSITION") ? 1 : 0;
        }
    }
    DrawCost cost;
    for (const NodeId node : nodes.ids()) {
        const MeshId mesh = nodes.removed(node) ? MeshId() : nodes.mesh(node);
        // A new node is drawn whenever its anchor is.
        if (const NodeId known = node.index < active.size() ? node : nodes.parent(node);
            mesh && (!known || active[known.index])) {
            cost.triangles += meshes[mesh.index].triangles * copyCount(scene, node);
            cost.drawCalls += meshes[mesh.index].drawCalls;
        }
    }
    return cost;
}

Plan makeMeshes(Scene& scene, std::span<const NodeId> branches, bool rootsStay, const CompileOptions& options) {
    const Pose pose(scene);
    const Geometry geometry(pose);
    Plan plan;
    sideBySide(
        scene.nodes.size() > usesPerTask,
        [&] {
            geometry.prepare(branches);
            plan.active = activeNodes(pose);
        },
        [&] { plan.flattening = flatten(geometry, branches, rootsStay, options); });
    plan.outputs =
        addOutputs(scene, GeometryPool(geometry, plan.flattening.meshUsers), plan.flattening.groups, options);
    // The largest thing here, and no longer needed when the nodes grow.
    for (Group& group : plan.flattening.groups)
        group.uses = std::vector<MeshUse>();
    return plan;
}

/// The anchor draws one output itself, if it is free to. The others become its children.
void attach(Nodes& nodes, const Group& group, std::span<const Output> outputs, const std::string& name,
            std::vector<MeshNode>& meshNodes) {
    if (group.anchor && group.takesOwnMesh) {
        nodes.setMesh(group.anchor, {});
        if (nodes.hasTraits(group.anchor))
            nodes.editTraits(group.anchor).instances.clear();
    }
    for (const Output& output : outputs) {
        NodeId node = group.anchor;
        const bool fits = node && !nodes.mesh(node) && !nodes.traits(node).foreign && !nodes.traits(node).pin &&
                          output.placement == Trs();
        if (!output.inPlace && !fits) {
            node = nodes.add(output.name.empty() ? name : output.name, Transform(output.placement));
            nodes.link(node, group.anchor);
        }
        nodes.setMesh(node, output.mesh);
        meshNodes.push_back({node, output.inPlace, node != group.anchor});
        if (!output.instances.empty())
            nodes.editTraits(node).instances = output.instances;
    }
}

Notes notesOnPins(const Scene& scene, std::span<const Group> groups) {
    std::map<std::string_view, size_t> counts;
    for (const Group& group : groups) {
        if (!group.anchor)
            continue;
        const MeshId mesh = scene.nodes.mesh(group.anchor);
        const Pin& own = scene.nodes.traits(group.anchor).pin;
        if (const Pin& pin = own || !mesh ? own : scene.meshes[mesh].pin)
            ++counts[pin.extension];
    }
    Notes notes;
    for (const auto& [extension, count] : counts)
        notes.add(Code::kept,
                  "left {0} of the nodes as they are, since {1} may depend on them or their meshes; "
                  "--drop-extension {1} frees them",
                  count, extension);
    return notes;
}

CompileReport compileAll(Scene& scene, std::span<const NodeId> branches, bool rootsStay,
                         const CompileOptions& options) {
    unshare(scene, branches);
    const auto [flattening, outputs, active] = makeMeshes(scene, branches, rootsStay, options);
    const DrawCost before = costOf(scene, active);
    Notes notes = notesOnPins(scene, flattening.groups);
    Nodes& nodes = scene.nodes;
    const bool oneRootGoes = branches.size() == 1 && !flattening.dissolved.empty() &&
                             flattening.dissolved.front() == branches.front() && !nodes.name(branches.front()).empty();
    const std::string name = oneRootGoes ? nodes.name(branches.front()) : "merged";

    // Room for a few new nodes takes less memory than the doubling that the first of them would cause.
    nodes.reserve(nodes.size() + outputs.size());
    const NodeChannels channels(scene);
    Placer placer(nodes, channels);
    for (const Reparenting& reparenting : flattening.reparentings) {
        nodes.link(reparenting.node, reparenting.anchor);
        placer.prepend(reparenting.node, reparenting.anchorFromParent);
    }
    for (auto node = flattening.dissolved.rbegin(); node != flattening.dissolved.rend(); ++node)
        nodes.remove(*node);
    std::vector<MeshNode> meshNodes;
    for (size_t group = 0; group < outputs.size(); ++group)
        attach(nodes, flattening.groups[group], outputs[group], flattening.groups[group].anchor ? "merged" : name,
               meshNodes);
    const DrawCost after = costOf(scene, active);
    if (options.quantize)
        quantize(scene, meshNodes, options.imageSize);
    return {before, after, std::move(notes)};
}

} // namespace

CompileReport compileBranches(Scene& scene, std::span<const NodeId> branches, const CompileOptions& options) {
    return compileAll(scene, branches, true, options);
}

CompileReport compileStage(Scene& scene, const CompileOptions& options) {
    return compileAll(scene, scene.nodes.roots().toVector(), false, options);
}

std::vector<NodeId> markedBranches(const Nodes& nodes, std::span<const NodeId> branches) {
    const Order order(nodes);
    std::vector<NodeId> marked;
    for (const NodeId branch : branches)
        for (const NodeId node : order.branch(branch))
            if (nodes.traits(node).optimize)
                marked.push_back(node);
    return independentBranches(order, marked);
}

} // namespace scene
