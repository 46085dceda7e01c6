#include "libscene/query/pose.h"

#include "libscene/query/animation.h"
#include "libscene/query/finite.h"

#include <unordered_set>

namespace scene {

Pose::Pose(const Scene& scene, std::optional<Moment> moment)
    : stamp_(scene.nodes.revision()), scene_(scene), order_(scene.nodes), worlds_(scene.nodes.size()),
      showing_(scene.nodes.size()) {
    if (moment)
        for (const AnimationId id : scene.animations.ids())
            if (!scene.animations.removed(id) && (!moment->animation || moment->animation == id))
                play(scene.animations[id], moment->seconds);

    std::unordered_set<NodeId> levels;
    for (const NodeId node : order_.all())
        for (const NodeId level : scene.nodes.traits(node).levels)
            if (scene.nodes.loose(level))
                levels.insert(level);
    for (const NodeId node : order_.all())
        if (!scene.nodes.parent(node) && !levels.contains(node))
            place(node);
}

void Pose::play(const Animation& animation, double seconds) {
    for (const Channel& channel : animation.channels) {
        if (!channel.node || channel.property == Property::other || scene_.nodes.removed(channel.node))
            continue;
        std::vector<double> value =
            sampleCurve(scene_, animation.curves[channel.curve], seconds, channel.property == Property::rotation);
        Animated& state = animated_[channel.node];
        if (channel.property == Property::weights) {
            state.weights = std::move(value);
            continue;
        }
        value.resize(4);
        if (channel.movesNode() && !state.trs)
            state.trs = scene_.nodes.local(channel.node).trs();
        switch (channel.property) {
            case Property::translation: state.trs->translation = {value[0], value[1], value[2]}; break;
            case Property::rotation: state.trs->rotation = Quat(value[3], value[0], value[1], value[2]); break;
            case Property::scale: state.trs->scale = {value[0], value[1], value[2]}; break;
            default: state.visible = value[0] != 0;
        }
    }
}

/// Places a hierarchy, and the detail levels that it is the first to use.
void Pose::place(NodeId root) {
    const Nodes& nodes = scene_.nodes;
    std::vector<NodeId> tops{root};
    for (size_t next = 0; next < tops.size(); ++next) {
        for (const NodeId node : order_.branch(tops[next])) {
            const NodeId above = nodeAbove(node);
            worlds_[node.index] = finiteWorld(nodes, node, above ? under(worlds_[above.index], node) : local(node));
            const Showing inherited = above ? showing_[above.index] : Showing();
            showing_[node.index] = {inherited.mask & nodes.traits(node).mask, inherited.visible && visible(node)};
            for (const NodeId level : nodes.traits(node).levels)
                if (nodes.loose(level) && !nodes.removed(level) && aboveLevel_.emplace(level, above).second)
                    tops.push_back(level);
        }
    }
}

const Pose::Animated* Pose::animated(NodeId node) const {
    stamp_.check();
    if (animated_.empty())
        return nullptr;
    const auto found = animated_.find(node);
    return found == animated_.end() ? nullptr : &found->second;
}

NodeId Pose::nodeAbove(NodeId node) const {
    if (const NodeId parent = scene().nodes.parent(node))
        return parent;
    const auto found = aboveLevel_.find(node);
    return found == aboveLevel_.end() ? NodeId() : found->second;
}

Mat4 Pose::worldAbove(NodeId node) const {
    const NodeId above = nodeAbove(node);
    return above ? world(above) : Mat4(1);
}

Mat4 Pose::local(NodeId node) const {
    const Animated* state = animated(node);
    return state != nullptr && state->trs ? state->trs->matrix() : scene_.nodes.local(node).matrix();
}

Mat4 Pose::under(const Mat4& above, NodeId node) const {
    return animated(node) != nullptr ? above * local(node) : scene_.nodes.local(node).under(above);
}

std::span<const double> Pose::weights(NodeId node) const {
    if (const Animated* state = animated(node); state != nullptr && !state->weights.empty())
        return state->weights;
    const std::vector<double>& own = scene_.nodes.traits(node).weights;
    const MeshId mesh = scene_.nodes.mesh(node);
    return own.empty() && mesh ? scene_.meshes[mesh].weights : own;
}

bool Pose::visible(NodeId node) const {
    const Animated* state = animated(node);
    return state != nullptr && state->visible ? *state->visible : scene_.nodes.traits(node).visible;
}

bool Pose::shown(NodeId node, uint32_t mask) const {
    stamp_.check();
    return showing_[node.index].visible && (showing_[node.index].mask & mask) == mask;
}

} // namespace scene
