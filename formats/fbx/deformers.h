#pragma once

#include "formats/fbx/take.h"

// The skins and blend shapes of a geometry.
namespace scene::fbx {

struct Binding {
    const Object* cluster;
    const Object* bone;
    /// From the model's space to the bone's, as they stood when the skin was bound.
    Mat4 inverseBind;
    /// Where the model stood then, if the file tells.
    std::optional<Mat4> worldFromModel;
};

/// One morph target. A channel with several goes through them in turn as its percentage rises.
struct Shape {
    const Object* channel;
    /// Holds the offsets.
    const Object* geometry;
    /// In order, the percentages at which each of the channel's shapes has its full weight, and zero, where none has.
    std::vector<double> stops;
    double full = 100;

    double weightAt(const Take& take, double time) const;
};

std::vector<Binding> bindingsOf(const Object& geometry);
std::vector<Shape> shapesOf(const Object& geometry);

/// The times in `take` between which the shapes' weights are straight lines. Empty if it drives none of them.
std::vector<double> sampleTimes(const std::vector<Shape>& shapes, const Take& take);

} // namespace scene::fbx
