#include "libscene/ops/boxlod/builder.h"

#include "libscene/edit/affine.h"
#include "libscene/ops/boxlod/earlier.h"

namespace scene::boxlod {
namespace {

/// In coarse steps, so that objects that look alike share a material.
double rounded(double value, double steps) {
    return std::round(std::fmin(std::fmax(value, 0), 1) * steps) / steps;
}

} // namespace

Ladder LadderBuilder::build(Plan plan) {
    Nodes& nodes = scene_.nodes;
    Ladder ladder{plan.levels.front().level};
    if (plan.levels.size() == 1) {
        ladder.front().node = plan.roots.front();
        return ladder;
    }
    const NodeId host = ladder.front().node = hostFor(plan.roots);
    const Mat4 above = plan.worldFromBoxes * glm::inverse(plan.local.matrix());
    // Babylon.js hangs a skinned mesh beside its skeleton, and would go on drawing it with the skeleton's level.
    const bool withSkeletons = options_.storage == LevelStorage::levels && !options_.everyRatio;
    for (PlannedLevel& planned : std::span(plan.levels).subspan(1)) {
        const NodeId node = planned.level.node =
            planned.level.boxes > 0 ? addBoxes(plan, planned, host)
                                    : simplified_.addCopy(scene_, channels_, host, planned.ratio, withSkeletons);
        if (planned.level.boxes == 0)
            planned.level.meshes = simplified_.meshesFor(scene_, host, planned.ratio);
        nodes.editTraits(node).madeBy = levelMark;
        // Siblings are all imported, and would multiply the light.
        if (options_.storage == LevelStorage::levels)
            addLights(plan, node, above * nodes.local(node).matrix());
        ladder.push_back(planned.level);
    }
    attach(ladder);
    return ladder;
}

NodeId LadderBuilder::hostFor(std::span<const NodeId> roots) {
    Nodes& nodes = scene_.nodes;
    const NodeId first = roots.front();
    const NodeTraits& traits = nodes.traits(first);
    // Files keep the thresholds in the extras, which must therefore be an object.
    const bool hasRoom = traits.levels.empty() && (traits.extras.empty() || traits.extras.starts_with('{'));
    if (roots.size() == 1 && (hasRoom || options_.storage == LevelStorage::names))
        return first;

    const NodeId group = nodes.add(roots.size() > 1 ? "scene" : "");
    nodes.editTraits(group).madeBy = groupMark;
    nodes.link(group, nodes.parent(first), first);
    for (const NodeId root : roots)
        nodes.link(root, group);
    return group;
}

NodeId LadderBuilder::addBoxes(const Plan& plan, PlannedLevel& planned, NodeId host) {
    Nodes& nodes = scene_.nodes;
    const MeshId mesh = boxWriter_.add(std::move(planned.boxes), materialFor(plan.appearance), planned.level.drawCalls);
    planned.level.drawCalls = scene_.meshes[mesh].primitives.size();
    const NodeId node = nodes.add({}, plan.local, mesh);
    NodeTraits& traits = nodes.editTraits(node);
    traits = nodes.traits(host).bare();
    traits.pin = {};
    traits.range = nodes.traits(host).range;
    for (NodeChannels::Entry entry : channels_.of(host)) {
        if (entry.channel.property == Property::visibility) {
            entry.channel.node = node;
            channels_.add(entry);
        }
    }
    return node;
}

MaterialId LadderBuilder::materialFor(const Appearance& appearance) {
    Material material = boxMaterial(options_.color.value_or(Vec4(1)));
    if (!options_.color) {
        material.metallic = rounded(appearance.metallic, 10);
        material.roughness = rounded(appearance.roughness, 10);
        for (int channel = 0; channel < 3; ++channel)
            material.emissive[channel] = rounded(appearance.emissive[channel], 100);
        material.unlit = appearance.unlit > 0.5F;
    }
    MaterialId& id = materials_[{material.metallic, material.roughness, material.emissive.x, material.emissive.y,
                                 material.emissive.z, material.unlit ? 1.0 : 0.0}];
    if (!id)
        id = scene_.materials.add(std::move(material));
    return id;
}

void LadderBuilder::addLights(const Plan& plan, NodeId level, const Mat4& worldFromLevel) {
    const std::optional<Mat4> levelFromWorld = inverseOf(worldFromLevel);
    for (const PlacedLight& light : levelFromWorld ? std::span(plan.lights) : std::span<const PlacedLight>()) {
        NodeId node = level;
        for (const Trs& factor : shearFreeFactors(*levelFromWorld * light.worldFromLight)) {
            const NodeId parent = std::exchange(node, scene_.nodes.add({}, Transform(factor)));
            scene_.nodes.link(node, parent);
        }
        scene_.nodes.editTraits(node).light = light.light;
    }
}

void LadderBuilder::attach(const Ladder& ladder) {
    Nodes& nodes = scene_.nodes;
    const NodeId host = ladder.front().node;
    const NodeId after = nodes.nextSibling(host);
    const bool asSiblings = options_.storage == LevelStorage::names;
    const std::string base = !nodes.name(host).empty() ? nodes.name(host)
                             : asSiblings              ? fmt::format("node{}", host.index)
                                                       : "node";
    for (size_t index = 1; index < ladder.size(); ++index) {
        nodes.setName(ladder[index].node, levelName(base, index));
        if (asSiblings) {
            nodes.link(ladder[index].node, nodes.parent(host), after);
        } else {
            nodes.editTraits(host).levels.push_back(ladder[index].node);
            nodes.editTraits(host).levelCoverage.push_back(ladder[index].threshold);
        }
    }
    if (asSiblings)
        nodes.setName(host, levelName(base, 0));
    else
        nodes.editTraits(host).levelCoverage.push_back(0);
}

} // namespace scene::boxlod
