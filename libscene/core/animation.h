#pragma once

#include "libscene/core/id.h"

#include <string>
#include <string_view>
#include <vector>

namespace scene {

struct Skin {
    std::string name;
    std::string_view source;
    std::vector<NodeId> joints;
    /// Optional: a common ancestor of the joints.
    NodeId skeleton;
    /// None for identities.
    AccessorId inverseBindMatrices;
};

enum class Interpolation : uint8_t { linear, step, cubicSpline };

/// Values over time, in seconds.
struct Curve {
    std::string_view source;
    AccessorId times;
    AccessorId values;
    Interpolation interpolation = Interpolation::linear;
};

enum class Property : uint8_t { translation, rotation, scale, weights, visibility, other };

struct Channel {
    std::string_view source;
    /// A position in the animation's curves.
    uint32_t curve = 0;
    /// Set for any property of a node, also one that is reached by `pointer`; it overrides the index there.
    NodeId node;
    Property property = Property::other;
    /// A JSON pointer to the animated value, or empty for a core channel.
    std::string pointer;

    bool movesNode() const { return node && property <= Property::scale; }
};

/// Channels whose target is removed are left out on writing, with the curves and animations that this empties.
struct Animation {
    std::string name;
    std::string_view source;
    std::vector<Channel> channels;
    std::vector<Curve> curves;
};

} // namespace scene
