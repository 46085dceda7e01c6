#pragma once

#include "formats/ifc/step.h"
#include "libscene/core/scene.h"

// Units and coordinate systems. Lengths stay in the file's unit, and Z is up.
namespace scene::ifc {

/// The size of the file's units of length and angle.
struct Units {
    double metres = 1;
    double radians = 1;
};

/// `unstated` is for the kinds that the project has no unit for.
Units unitsOf(const Value& project, Units unstated);

/// Where the file's world lies on the map.
struct Georeference {
    /// It turns Y to the map's north and lifts Z to its heights.
    Mat4 mapFromWorld{1};
    std::optional<GeoOrigin> origin;
};

/// `wanted` is the map position to put at the origin, in place of the file's.
Georeference georeferenceOf(const StepFile& file, const Value& project, const Units& units,
                            const std::optional<Vec2>& wanted);

/// From a list of two or three numbers.
Vec3 coordinatesOf(const Value& list);
Vec3 pointOf(const Value& point);
/// Of length 1.
Vec3 directionOf(const Value& direction, const Vec3& fallback);
/// Right-handed axes with this `z`, and X as near to `x` as can be.
Mat4 frameAt(const Vec3& origin, const Vec3& z, const Vec3& x);

/// From an axis placement or a transformation operator. The identity if it is unset.
Mat4 matrixOf(const Value& placement);

/// The inverse of a placement. Throws BadRecord, naming `owner`, if it has none.
Mat4 inverted(const Mat4& matrix, const Value& owner);

} // namespace scene::ifc
