#include "libscene/picture/compare.h"

#include "libscene/base/parallel.h"
#include "libscene/picture/color.h"

#include <algorithm>

namespace scene {
namespace {

using render::Srgb;

constexpr Pixel red(UINT8_MAX, 0, 0, UINT8_MAX);

/// Oklab and alpha. A colour counts as much as it shows.
Vec4f perceived(const Pixel& pixel) {
    const Srgb& srgb = Srgb::tables();
    const Vec3f light(srgb.linear(pixel.r), srgb.linear(pixel.g), srgb.linear(pixel.b));
    // Oklab's root is infinitely steep at black, where a screen's own glow hides small steps.
    constexpr float glow = 0.002F;
    const auto cone = [&](const Vec3f& weights) {
        return (std::cbrt(glm::dot(weights, light) + glow) - std::cbrt(glow)) / (std::cbrt(1 + glow) - std::cbrt(glow));
    };
    const Vec3f cones(cone({0.4122215F, 0.5363325F, 0.0514460F}), cone({0.2119035F, 0.6806995F, 0.1073970F}),
                      cone({0.0883025F, 0.2817188F, 0.6299787F}));
    const Vec4f color(glm::dot(cones, Vec3f(0.2104543F, 0.7936178F, -0.0040720F)),
                      glm::dot(cones, Vec3f(1.9779985F, -2.4285922F, 0.4505937F)),
                      glm::dot(cones, Vec3f(0.0259040F, 0.7827718F, -0.8086758F)), 1);
    return color * (static_cast<float>(pixel.a) / UINT8_MAX);
}

float differenceAround(std::span<const Vec4f> changes, PixelSize size, size_t x, size_t y) {
    Vec4f sum(0);
    float count = 0;
    for (size_t row = std::max<size_t>(y, 1) - 1; row < std::min<size_t>(y + 2, size.height); ++row) {
        for (size_t column = std::max<size_t>(x, 1) - 1; column < std::min<size_t>(x + 2, size.width); ++column) {
            sum += changes[row * size.width + column];
            ++count;
        }
    }
    return std::min(glm::length(sum) / count, 1.0F);
}

Pixel faded(const Pixel& pixel) {
    const int darkness = (3 * UINT8_MAX - pixel.r - pixel.g - pixel.b) * pixel.a / (3 * UINT8_MAX);
    const auto grey = static_cast<uint8_t>(UINT8_MAX - darkness / 3);
    return {grey, grey, grey, UINT8_MAX};
}

} // namespace

Comparison comparePictures(const Picture& picture, const Picture& reference, double threshold) {
    const PixelSize size = picture.size;
    if (reference.size != size)
        return {1, size.area(), Picture(size, red)};
    constexpr size_t grain = 65536;
    std::vector<Vec4f> changes(size.area());
    parallelFor(size.area(), grain, [&](size_t index) {
        if (picture.pixels[index] != reference.pixels[index])
            changes[index] = perceived(picture.pixels[index]) - perceived(reference.pixels[index]);
    });

    Comparison result{.marked = Picture(size)};
    for (size_t y = 0; y < size.height; ++y) {
        for (size_t x = 0; x < size.width; ++x) {
            const double difference = differenceAround(changes, size, x, y);
            result.difference = std::max(result.difference, difference);
            result.differingPixels += difference > threshold ? 1 : 0;
            result.marked.at(x, y) = difference > threshold ? red : faded(reference.at(x, y));
        }
    }
    return result;
}

} // namespace scene
