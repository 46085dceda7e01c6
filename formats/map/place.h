#pragma once

#include "libscene/core/scene.h"

#include <functional>

// Where scenes are on the earth, and what keeps them there when they are joined or moved. The helper that holds PROJ
// runs only for two reference systems, or for an origin without axes.
namespace scene::map {

/// What a file says of where its world's origin is.
struct Place {
    std::optional<GeoOrigin> origin;
    /// That of CESIUM_RTC: from the earth's centre, with Z to the north pole.
    std::optional<Vec3> center;
};

/// Throws Error for a centre that is not three numbers.
Place placeOf(const Scene& scene);
void setPlace(Scene& scene, const Place& place);

/// `origin` with its axes. Throws Error if they flatten the map.
GeoOrigin withAxes(GeoOrigin origin);

/// What takes the world at `from` into the one at `into`: the identity unless both have an origin, or both a centre.
/// `into` gains what only `from` knows. Between two reference systems the change is fitted over `extent`, which is in
/// the first world; it throws Error, naming both, if that is off by more than a metre.
Mat4 join(const Place& from, Place& into, const std::function<Box()>& extent, Notes& notes);

/// Keeps the scene's origin true after `change` to its whole world, or else removes it with a note. Without a change,
/// its parts have moved in different ways.
void followMove(Scene& scene, const std::optional<Mat4>& change, Notes& notes);

} // namespace scene::map
