#include "libscene/render/mipmap.h"

#include "libscene/picture/resize.h"

#include <algorithm>
#include <cstring>

namespace scene::render {
namespace {

constexpr float mostTaps = 4;

using PixelPairs = uint64_t __attribute__((vector_size(16)));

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

/// Two neighbouring texels along one axis, and the fraction of the second.
struct Pair {
    Int4 first;
    Int4 second;
    Float4 fraction;
};

Pair texelsAround(Float4 position, Int4 count, Wrap wrap, Int4 nearest) {
    const Float4 shifted = position * floats(count) + 0.5F;
    const Int4 second = truncated(shifted);
    const Float4 fraction = shifted - floats(second);
    if (all((second > 0) & (second < count) & ~nearest))
        return {second - 1, second, fraction};
    const Int4 last = count - 1;
    const Int4 beforeFirst = wrap == Wrap::repeat ? last : Int4{};
    return {second > 0 ? second - 1 : beforeFirst, second < count ? second : last - beforeFirst,
            nearest ? -floats(fraction >= 0.5F) : fraction};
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
        levels_.push_back(halved(levels_.back(), colorSpace == ColorSpace::srgb));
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
        return mix(mix(corner(0), corner(1), x.fraction), mix(corner(2), corner(3), x.fraction), y.fraction);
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
    const Float4 fraction = level - floats(finer);
    const Lanes4 value = inLevel(finer, inside, filtering, nearest);
    return any(fraction > 0)
               ? mix(value, inLevel(fraction > 0 ? finer + 1 : finer, inside, filtering, nearest), fraction)
               : value;
}

Lanes4 Mipmap::sample(const Footprint& footprint, const Filtering& filtering) const {
    const Lanes2 texels = splat(Vec2f(levels_[0].size.width, levels_[0].size.height));
    const Float4 ddx = dot(footprint.ddx * texels, footprint.ddx * texels);
    const Float4 ddy = dot(footprint.ddy * texels, footprint.ddy * texels);
    const Float4 longer = max4(ddx, ddy);
    const auto levelFor = [&](Float4 squaredLength) {
        return min4(max4(roughLog2(squaredLength) * 0.5F, splat(0)), splat(static_cast<float>(levels_.size() - 1)));
    };

    // A footprint that is long and thin is read as several round ones in a row.
    const Float4 shorter = max4(min4(ddx, ddy), splat(1));
    const bool trilinear = filtering.minify == Filter::unspecified || filtering.minify == Filter::linearMipLinear;
    if (colorSpace_ != ColorSpace::srgb || !trilinear || !any(longer >= 4 * shorter))
        return betweenLevels(levelFor(longer), footprint.uv, filtering);
    const Float4 taps =
        longer >= 4 * shorter ? floats(truncated(min4(sqrt4(longer / shorter), splat(mostTaps)))) : splat(1);
    const Float4 fraction = 1 / taps;
    const Float4 level = levelFor(longer * fraction * fraction);
    const Lanes2 step = select(ddx > ddy, footprint.ddx, footprint.ddy) * fraction;
    Lanes4 sum;
    for (Float4 tap{}; any(tap < taps); tap += 1)
        sum = sum + betweenLevels(level, footprint.uv + step * (tap - (taps - 1) * 0.5F), filtering) *
                        (tap < taps ? fraction : Float4{});
    return sum;
}

} // namespace scene::render
