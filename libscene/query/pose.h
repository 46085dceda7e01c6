#pragma once

#include "libscene/core/scene.h"
#include "libscene/query/order.h"

#include <unordered_map>

namespace scene {

/// A point in time. Before its first key and after its last, a channel holds that key.
struct Moment {
    double seconds = 0;
    /// None plays every animation, a later one overriding an earlier one.
    AnimationId animation;
};

/// Where every node is, at rest or at one moment. Any use after the nodes have changed throws std::logic_error.
class Pose {
public:
    explicit Pose(const Scene& scene, std::optional<Moment> moment = {});

    const Scene& scene() const {
        stamp_.check();
        return scene_;
    }
    const Order& order() const { return order_; }

    /// A detail level stands where the first node that it replaces stands.
    const Mat4& world(NodeId node) const {
        stamp_.check();
        return worlds_[node.index];
    }
    /// The space that the node's own transform leads to: its parent's world matrix, or the identity for a root.
    Mat4 worldAbove(NodeId node) const;
    Mat4 local(NodeId node) const;
    /// Morph weights: animated, or the node's, or its mesh's. Missing ones are zero.
    std::span<const double> weights(NodeId node) const;
    /// The node's own flag; an invisible ancestor hides it too.
    bool visible(NodeId node) const;
    /// Whether the node and all its ancestors are visible and have every bit of `mask`.
    bool shown(NodeId node, uint32_t mask = 0) const;

private:
    struct Animated {
        std::optional<Trs> trs;
        std::vector<double> weights;
        std::optional<bool> visible;
    };

    /// What a node and its ancestors have in common.
    struct Showing {
        uint32_t mask = fullMask;
        bool visible = true;
    };

    const Animated* animated(NodeId node) const;
    NodeId nodeAbove(NodeId node) const;
    Mat4 under(const Mat4& above, NodeId node) const;
    void play(const Animation& animation, double seconds);
    void place(NodeId root);

    Revision::Stamp stamp_;
    const Scene& scene_;
    Order order_;
    std::unordered_map<NodeId, Animated> animated_;
    std::unordered_map<NodeId, NodeId> aboveLevel_;
    std::vector<Mat4> worlds_;
    std::vector<Showing> showing_;
};

} // namespace scene
