#pragma once

#include "libscene/core/components.h"
#include "libscene/core/nodes.h"

// Cameras and lights from formats that know neither metres nor candelas.
namespace scene {

/// With glTF's defaults for values that it forbids. `units` are the metres in one of the camera's own.
Camera inMetres(Camera camera, double units);

/// The brightest channel of `color` becomes the intensity. A spot's cones are given by their full angles, in radians.
Light lightOf(LightType type, const Vec3& color, double innerAngle = 0, double outerAngle = 0);

/// Turns -Z to the unit vector `forward`, and +Y towards `up` unless that lies along it.
Quat lookRotation(const Vec3& forward, const Vec3& up);

/// The node for a camera or a light at `aim` in the space of `owner`. That is `owner` itself if it is `free` to be
/// turned and nothing else would turn with it, and otherwise a new child called `name`.
NodeId mount(Nodes& nodes, NodeId owner, bool free, const Trs& aim, std::string name);

} // namespace scene
