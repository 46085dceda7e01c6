#pragma once

#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_uint4_sized.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace scene {

struct PixelSize {
    uint32_t width = 0;
    uint32_t height = 0;

    size_t area() const { return size_t{width} * height; }
    bool operator==(const PixelSize&) const = default;
};

/// Red, green, blue, and an alpha that they are not multiplied by.
using Pixel = glm::u8vec4;

/// Decoded pixels, in rows from the top.
struct Picture {
    Picture() = default;
    explicit Picture(PixelSize extent, Pixel fill = Pixel(0));

    Pixel& at(size_t x, size_t y) { return pixels[y * size.width + x]; }
    const Pixel& at(size_t x, size_t y) const { return pixels[y * size.width + x]; }
    bool opaque() const;

    PixelSize size;
    std::vector<Pixel> pixels;
    /// What a decoder found wrong with its file, if that may have cost pixels.
    std::string damage;
};

/// Linear radiance, in rows from the top.
struct HdrPicture {
    PixelSize size;
    std::vector<glm::vec3> radiance;
};

/// How libscene, which knows no file format, gets the pixels of an encoded image. It is called from several threads,
/// and throws Error with the cause. `decodeImage` in formats/image is one.
using ImageDecoder = std::function<Picture(std::span<const std::byte> encoded)>;

namespace limits {
/// The pixels of one picture, read or made.
inline constexpr size_t picturePixels = size_t{16384} * 16384;
/// Its width or height. Up to this, floats place samples and texels finely enough.
inline constexpr uint32_t pictureSide = 65536;
} // namespace limits

/// Throws Error if a picture of this size would be empty or past a limit.
void checkPictureSize(PixelSize size);

} // namespace scene
