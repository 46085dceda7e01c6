#include "libscene/picture/resize.h"

#include "libscene/base/parallel.h"
#include "libscene/picture/color.h"

#include <algorithm>
#include <cstring>

namespace scene {
namespace {

using namespace render;

/// The four pixels that each lane's mean is taken of.
using Blocks = std::array<Pixel4, 4>;

/// Adds alternate bytes in the halves of one word, which leaves them room to carry.
Pixel4 plainMeans(const Blocks& blocks) {
    constexpr uint32_t alternate = 0x00FF00FF;
    const auto mean = [&](unsigned shift) {
        const auto part = [&](size_t corner) { return blocks[corner] >> shift & alternate; };
        return ((part(0) + part(1) + part(2) + part(3) + 0x00020002) >> 2U & alternate) << shift;
    };
    return mean(0) | mean(8);
}

/// Corrects plain `means` to those of the light.
void averageAsLight(const Blocks& blocks, const Srgb& srgb, Pixel* means) {
    // Between close values the sRGB curve is straight, and most of a texture is smooth.
    constexpr uint32_t highBits = 0x00F0F0F0;
    const Pixel4 varying = (blocks[0] ^ blocks[1]) | (blocks[0] ^ blocks[2]) | (blocks[0] ^ blocks[3]);
    forEachBit(bitsOf((varying & highBits) != 0), [&](size_t lane) {
        const auto light = [&](size_t corner) {
            const auto pixel = std::bit_cast<Pixel>(blocks[corner][lane]);
            return Float4{srgb.linear(pixel.r), srgb.linear(pixel.g), srgb.linear(pixel.b), 0};
        };
        const Pixel mean = srgb.pixel((light(0) + light(1) + light(2) + light(3)) * 0.25F);
        means[lane] = {mean.r, mean.g, mean.b, means[lane].a};
    });
}

/// Makes four pixels from eight in each of two rows.
inline void halveFour(const Pixel* upper, const Pixel* lower, const Srgb* srgb, Pixel* out) {
    const auto pairs = [](const Pixel* row) {
        Pixel4 left;
        Pixel4 right;
        std::memcpy(&left, row, sizeof left);
        std::memcpy(&right, row + laneCount, sizeof right);
        return std::array{__builtin_shufflevector(left, right, 0, 2, 4, 6),
                          __builtin_shufflevector(left, right, 1, 3, 5, 7)};
    };
    const Blocks blocks{pairs(upper)[0], pairs(upper)[1], pairs(lower)[0], pairs(lower)[1]};
    const Pixel4 means = plainMeans(blocks);
    std::memcpy(&out->r, &means, sizeof means);
    if (srgb != nullptr)
        averageAsLight(blocks, *srgb, out);
}

} // namespace

Picture halved(const Picture& source, bool isSrgb) {
    const Srgb* srgb = isSrgb ? &Srgb::tables() : nullptr;
    const PixelSize size = source.size;
    Picture half({(size.width + 1) / 2, (size.height + 1) / 2});
    parallelFor(half.size.height, 128, [&](size_t y) {
        const Pixel* upper = &source.at(0, 2 * y);
        const Pixel* lower = &source.at(0, std::min<size_t>(2 * y + 1, size.height - 1));
        Pixel* out = &half.at(0, y);
        size_t x = 0;
        for (; 2 * (x + laneCount) < size.width; x += laneCount)
            halveFour(upper + 2 * x, lower + 2 * x, srgb, out + x);
        // The end of a row is filled up with its last pixel.
        const auto rest = [&](const Pixel* row) {
            std::array<Pixel, 2 * laneCount> pixels{};
            pixels.fill(row[size.width - 1]);
            std::copy(row + 2 * x, row + size.width, pixels.begin());
            return pixels;
        };
        std::array<Pixel, laneCount> last{};
        halveFour(rest(upper).data(), rest(lower).data(), srgb, last.data());
        std::copy_n(last.begin(), half.size.width - x, out + x);
    });
    return half;
}

Picture subsampled(Picture picture, uint32_t longestSide) {
    if (picture.size.width <= longestSide && picture.size.height <= longestSide)
        return picture;
    const uint32_t stepX = (picture.size.width + longestSide - 1) / longestSide;
    const uint32_t stepY = (picture.size.height + longestSide - 1) / longestSide;
    Picture small({picture.size.width / stepX, picture.size.height / stepY});
    uint32_t noise = 1;
    for (size_t y = 0; y < small.size.height; ++y) {
        for (size_t x = 0; x < small.size.width; ++x) {
            noise = noise * 1664525 + 1013904223;
            small.at(x, y) = picture.at(x * picture.size.width / small.size.width + (noise >> 24U) % stepX,
                                        y * picture.size.height / small.size.height + (noise >> 16U & 255U) % stepY);
        }
    }
    return small;
}

} // namespace scene
