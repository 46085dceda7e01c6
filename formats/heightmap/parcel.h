#pragma once

#include "formats/heightmap/heightmap.h"

// How a GeoTIFF's samples get from the helper to `readGeoTiffByHelper`: as the buffer views of an empty scene.
namespace scene::heightmap {

/// The format that asks the helper for a parcel, and not for a mesh.
inline constexpr std::string_view parcelFormat = "geotiff";

Scene parcelOf(const HeightGrid& grid);

} // namespace scene::heightmap
