#pragma once

#include "libscene/core/scene.h"

#include <map>
#include <set>

namespace scene {

/// A new loose node whose visibility can have keys. They need its extension to be there even while it is shown.
NodeId addHideable(Nodes& nodes);

/// Gathers keys into one animation. A key that is no later than the one before replaces it, and a property that
/// has keys already keeps those. Throws Error, naming the node, if a key is not finite.
class KeyWriter {
public:
    KeyWriter(Scene& scene, std::string name) : scene_(scene), animation_{std::move(name)} {}

    /// Keys for the translation, the rotation or the scale of `values`, at `times` in seconds.
    void add(NodeId node, Property property, std::span<const double> times, std::span<const Trs> values,
             Interpolation interpolation = Interpolation::linear);
    /// `weights` holds all of a node's for each of `times`.
    void addWeights(NodeId node, std::span<const double> times, std::span<const double> weights,
                    Interpolation interpolation = Interpolation::linear);
    /// `shown` is 0 or 1 for each of `times`, and holds until the next. The node comes from `addHideable`.
    void addVisibility(NodeId node, std::span<const double> times, std::span<const double> shown);
    /// Adds the animation to the scene, unless it has no keys.
    void finish();

private:
    void addChannel(NodeId node, Property property, std::span<const double> times, std::span<const double> numbers,
                    Interpolation interpolation);

    Scene& scene_;
    Animation animation_;
    std::set<std::pair<NodeId, Property>> targets_;
    std::map<std::vector<float>, AccessorId> inputs_;
};

} // namespace scene
