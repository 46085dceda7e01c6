#pragma once

#include "libscene/ops/terrain/map_frame.h"

// What the tools and the helper that holds GDAL say to each other. The format in a request is a grid's, or one of the
// questions below, which come as JSON and are answered with an array of doubles.
namespace scene::map {

inline constexpr std::string_view helperProgram = "scene-gdal";

/// For {"crs", "degrees", "latitude"}: the axes of an origin that states none.
inline constexpr std::string_view axesQuestion = "axes";
/// For {"from", "into", "points": [x, y, x, y...]}: each point's x and y in the other system, and the metres that its
/// heights gain there.
inline constexpr std::string_view transformQuestion = "transform";

enum class SampleType : uint8_t { float32, int16, uint16 };

/// The answer for a grid, which the name of its system follows. The members are those of `HeightGrid` and its parts.
struct GridHeader {
    size_t columns = 0;
    size_t rows = 0;
    SampleType type = SampleType::float32;
    double scale = 1;
    double offset = 0;
    std::optional<float> noData;
    Vec2 corner{0};
    Mat2 step{1};
    bool hasOrigin = false;
    Vec2 position{0};
    bool degrees = false;
    Vec4 axes{0};
};

} // namespace scene::map
