#pragma once

#include "libscene/core/components.h"

// Cameras and lights from formats that know neither metres nor candelas.
namespace scene {

/// With glTF's defaults for values that it forbids. `units` are the metres in one of the camera's own.
Camera inMetres(Camera camera, double units);

/// The brightest channel of `color` becomes the intensity. A spot's cones are given by their full angles, in radians.
Light lightOf(LightType type, const Vec3& color, double innerAngle = 0, double outerAngle = 0);

} // namespace scene
