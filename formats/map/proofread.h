#pragma once

#include "libscene/base/bytes.h"

#include <cstdint>
#include <optional>

// What GDAL would misread in a grid's file without a word, and the limits on its size. All throw Error with the cause.
namespace scene::map {

/// What the samples in a file of this size may expand to.
size_t mostBytes(size_t fileSize);
/// Throws unless a grid of this size has a cell and is within the limits.
void checkSize(double columns, double rows, size_t fileSize);

/// GDAL takes any word in an ESRI ASCII grid for a number, and needs a header that is laid out in one way. This gives
/// the file as GDAL must see it, which is seldom a copy, or throws for a wrong word or count. `passed` is told now and
/// then which text is done with.
Bytes plainAsciiGrid(const Bytes& file, const std::function<void(std::string_view)>& passed);

enum class UnitKey : uint16_t { map = 3076, height = 4099 };
/// The metres in the unit that a GeoTIFF's key states, if it is a foot. GDAL overlooks that where the file names no
/// system, or one in metres, as those from lidar software do.
std::optional<double> statedFoot(std::string_view tiff, UnitKey key);

inline constexpr double foot = 0.3048;
inline constexpr double surveyFoot = 1200.0 / 3937;

} // namespace scene::map
