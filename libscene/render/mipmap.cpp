#include "libscene/render/mipmap.h"

#include "libscene/base/parallel.h"

#include <algorithm>
#include <cstring>

namespace scene::render {
namespace {

constexpr float mostTaps = 4;

/// A whole pixel in each lane.
using Pixel4 = uint32_t __attribute__((vector_size(16)));
using PixelPairs = uint64_t __attribute__((vector_size(16)));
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

/// `srgb` is null for plain numbers.
Picture halved(const Picture& source, const Srgb* srgb) {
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

/// Exact at powers of two and straight between them, which is close enough for choosing a level.
Float4 roughLog2(Float4 value) {
    return floats(std::bit_cast<Int4>(value)) * (1.0F / (1U << 23U)) - 127;
}

/// Beyond a few million, where a float has no fraction left, this gives that bound.
Float4 floor4(Float4 value) {
    constexpr float bound = 1U << 23U;
    const Float4 whole = floats(truncated(min4(max4(value, splat(-bound)), splat(bound))));
    return whole + floats(whole > value);
}

/// Into 0 to 1.
Float4 wrapped(Float4 value, Wrap wrap) {
    if (wrap == Wrap::repeat)
        value -= floor4(value);
    else if (wrap == Wrap::mirror)
        value = 1 - abs4(value - 2 * floor4(value * 0.5F) - 1);
    return saturate(value);
}

/// Two neighbouring texels along one axis, and the share of the second.
struct Pair {
    Int4 first;
    Int4 second;
    Float4 share;
};

Pair texelsAround(Float4 position, Int4 count, Wrap wrap, Int4 nearest) {
    const Float4 shifted = position * floats(count) + 0.5F;
    const Int4 second = truncated(shifted);
    const Float4 share = shifted - floats(second);
    if (all((second > 0) & (second < count) & ~nearest))
        return {second - 1, second, share};
    const Int4 last = count - 1;
    const Int4 beforeFirst = wrap == Wrap::repeat ? last : Int4{};
    return {second > 0 ? second - 1 : beforeFirst, second < count ? second : last - beforeFirst,
            nearest ? -floats(share >= 0.5F) : share};
}

/// By corner, the texels of each lane's `picture(lane)`, which is `width` wide.
template <class PictureOf>
std::array<Int4, 4> cornersOf(const PictureOf& picture, Int4 width, const Pair& x, const Pair& y) {
    const auto row = [&](Int4 start) -> std::array<Int4, 2> {
        const auto fetch = [&](Int4 index) {
            const auto of = [&](size_t lane) {
                return std::bit_cast<int32_t>(picture(lane).pixels[static_cast<uint32_t>(index[lane])]);
            };
            return Int4{of(0), of(1), of(2), of(3)};
        };
        const Int4 first = start + x.first;
        if (!all(x.second == x.first + 1))
            return {fetch(first), fetch(start + x.second)};
        // Away from the edge the two lie side by side, and one load takes both.
        const auto both = [&](size_t lane) {
            uint64_t pair = 0;
            std::memcpy(&pair, &picture(lane).pixels[static_cast<uint32_t>(first[lane])], sizeof pair);
            return pair;
        };
        const auto low = std::bit_cast<Int4>(PixelPairs{both(0), both(1)});
        const auto high = std::bit_cast<Int4>(PixelPairs{both(2), both(3)});
        return {__builtin_shufflevector(low, high, 0, 2, 4, 6), __builtin_shufflevector(low, high, 1, 3, 5, 7)};
    };
    const auto upper = row(y.first * width);
    const auto lower = row(y.second * width);
    return {upper[0], upper[1], lower[0], lower[1]};
}

bool takesNearestTexel(Filter filter) {
    return filter == Filter::nearest || filter == Filter::nearestMipNearest || filter == Filter::nearestMipLinear;
}

} // namespace

Mipmap::Mipmap(Picture picture, ColorSpace colorSpace) : colorSpace_(colorSpace) {
    levels_.push_back(std::move(picture));
    while (levels_.back().size.area() > 1)
        levels_.push_back(halved(levels_.back(), colorSpace == ColorSpace::srgb ? srgb_ : nullptr));
}

inline Lanes4 Mipmap::inLevel(Int4 level, const Lanes2& at, const Filtering& filtering, Int4 nearest) const {
    const auto picture = [&](size_t lane) -> const Picture& { return levels_[static_cast<uint32_t>(level[lane])]; };
    const auto extent = [&](uint32_t PixelSize::* axis) {
        const auto of = [&](size_t lane) { return static_cast<int32_t>(picture(lane).size.*axis); };
        return Int4{of(0), of(1), of(2), of(3)};
    };
    const Int4 width = extent(&PixelSize::width);
    const Pair x = texelsAround(at.x, width, filtering.wrapS, nearest);
    const Pair y = texelsAround(at.y, extent(&PixelSize::height), filtering.wrapT, nearest);
    const std::array corners = cornersOf(picture, width, x, y);

    // Most textures have flat areas, or channels that they do not use. There is nothing to blend in those.
    const Int4 varying = (corners[0] ^ corners[1]) | (corners[0] ^ corners[2]) | (corners[0] ^ corners[3]);
    const auto blended = [&](int channel, const auto& decode) {
        const auto bytes = [&](Int4 texels) { return texels >> (8 * channel) & UINT8_MAX; };
        const auto corner = [&](size_t which) { return decode(bytes(corners[which])); };
        if (all(bytes(varying) == 0))
            return corner(0);
        return mix(mix(corner(0), corner(1), x.share), mix(corner(2), corner(3), x.share), y.share);
    };
    const auto plain = [&](int channel) { return blended(channel, floats) * (1.0F / UINT8_MAX); };
    const auto color = [&](int channel) {
        return blended(channel, [&](Int4 bytes) {
            return eachLane([&](size_t lane) { return srgb_->linear(static_cast<uint8_t>(bytes[lane])); });
        });
    };
    return {colorSpace_ == ColorSpace::srgb ? Lanes3{color(0), color(1), color(2)}
                                            : Lanes3{plain(0), plain(1), plain(2)},
            plain(3)};
}

[[gnu::flatten]] Lanes4 Mipmap::betweenLevels(Float4 level, const Lanes2& at, const Filtering& filtering) const {
    const Lanes2 inside{wrapped(at.x, filtering.wrapS), wrapped(at.y, filtering.wrapT)};
    const Filter minify = filtering.minify;
    const auto maskOf = [](Filter filter) { return Int4{} - int32_t{takesNearestTexel(filter)}; };
    const Int4 nearest = level > 0 ? maskOf(minify) : maskOf(filtering.magnify);
    if (minify == Filter::nearest || minify == Filter::linear)
        level = Float4{};
    else if (minify == Filter::nearestMipNearest || minify == Filter::linearMipNearest)
        level = floats(truncated(level + 0.5F));
    const Int4 finer = truncated(level);
    const Float4 share = level - floats(finer);
    const Lanes4 value = inLevel(finer, inside, filtering, nearest);
    return any(share > 0) ? mix(value, inLevel(share > 0 ? finer + 1 : finer, inside, filtering, nearest), share)
                          : value;
}

Lanes4 Mipmap::sample(const Footprint& footprint, const Filtering& filtering) const {
    const Lanes2 texels = splat(Vec2f(levels_[0].size.width, levels_[0].size.height));
    const Float4 across = dot(footprint.across * texels, footprint.across * texels);
    const Float4 down = dot(footprint.down * texels, footprint.down * texels);
    const Float4 longer = max4(across, down);
    const auto levelFor = [&](Float4 squaredLength) {
        return min4(max4(roughLog2(squaredLength) * 0.5F, splat(0)), splat(static_cast<float>(levels_.size() - 1)));
    };

    // A footprint that is long and thin is read as several round ones in a row.
    const Float4 shorter = max4(min4(across, down), splat(1));
    const bool trilinear = filtering.minify == Filter::unspecified || filtering.minify == Filter::linearMipLinear;
    if (colorSpace_ != ColorSpace::srgb || !trilinear || !any(longer >= 4 * shorter))
        return betweenLevels(levelFor(longer), footprint.at, filtering);
    const Float4 taps =
        longer >= 4 * shorter ? floats(truncated(min4(sqrt4(longer / shorter), splat(mostTaps)))) : splat(1);
    const Float4 share = 1 / taps;
    const Float4 level = levelFor(longer * share * share);
    const Lanes2 step = select(across > down, footprint.across, footprint.down) * share;
    Lanes4 sum;
    for (Float4 tap{}; any(tap < taps); tap += 1)
        sum = sum + betweenLevels(level, footprint.at + step * (tap - (taps - 1) * 0.5F), filtering) *
                        (tap < taps ? share : Float4{});
    return sum;
}

} // namespace scene::render
