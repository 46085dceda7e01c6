#pragma once

#include "libscene/core/scene.h"

#include <unordered_map>

namespace scene {

/// The animation channels of each node, for edits that copy or add some. Dropping channels outdates it.
class NodeChannels {
public:
    /// A channel, and the animation that it is in.
    struct Entry {
        AnimationId animation;
        Channel channel;
    };

    explicit NodeChannels(Scene& scene);

    std::vector<Entry> of(NodeId node) const;
    bool drives(NodeId node, Property property) const;
    /// Whether the node's own translation, rotation or scale is animated.
    bool moves(NodeId node) const;

    void add(const Entry& entry);
    /// Gives `copy` the channels of `original`, on the same curves.
    void copyAll(NodeId original, NodeId copy);
    void copyMotion(NodeId original, NodeId copy);

private:
    struct Place {
        AnimationId animation;
        size_t channel;
    };
    struct Driven {
        std::vector<Place> places;
        unsigned properties = 0;
    };

    void note(const Place& place);
    void copyUpTo(Property last, NodeId original, NodeId copy);

    Scene& scene_;
    std::unordered_map<NodeId, Driven> driven_;
};

/// Removes the channels that `unwanted` picks, with the curves and animations that only they used. Returns how many.
size_t dropChannels(Scene& scene, const std::function<bool(const Channel&)>& unwanted);

} // namespace scene
