#pragma once

#include "formats/dae/channels.h"

namespace scene::dae {

/// A row of transform elements, outermost first.
class Stack {
public:
    /// Those of a <node>. Throws Error if one has too few numbers.
    Stack(const Document& document, Element node, const Space& space);

    /// In the scene's space.
    Mat4 at(const Clip& clip, double time) const;
    Mat4 atRest() const { return at({}, 0); }
    /// The clip's tracks that move it.
    std::vector<Track> tracksIn(const Clip& clip) const;
    /// Takes off the elements after the last that any clip moves, and returns their product.
    Mat4 takeStillEnd(std::span<const Clip> clips);

private:
    struct Step {
        Element element;
        std::vector<double> values;
    };

    std::vector<Step> steps_;
    Space space_;
};

} // namespace scene::dae
