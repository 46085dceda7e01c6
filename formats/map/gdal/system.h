#pragma once

#include "libscene/ops/terrain/map_frame.h"

#include <ogr_spatialref.h>

// Reference systems. Positions are in the order of a raster's: east or longitude first. All throw Error.
namespace scene::gdal {

using System = OGRSpatialReference;

/// From a code or WKT, and never from a file or a URL.
std::optional<System> findSystem(const std::string& name);
System systemNamed(const std::string& name);
/// From a .prj file: WKT of any flavour, or the keywords of ArcInfo.
System systemInPrj(std::string_view text);
/// What a scene records: a code where there is one, else WKT. Empty for a system that is nowhere on the earth.
std::string nameOf(const System& system);

/// The metres in a unit of the vertical axis, if there is one.
std::optional<double> verticalUnit(const System& system);
bool measuresDepth(const System& system);

/// The world's X and Z for a unit of each map coordinate at `position`, in metres on the ground. A projection that is
/// within 1% of those keeps its own.
Mat2 groundAxes(const System& system, const Vec2& position);

/// Each point in the other system, with the metres that its heights gain.
std::vector<Vec3> transformed(System from, System into, std::span<const Vec2> points, Notes& notes);

} // namespace scene::gdal
