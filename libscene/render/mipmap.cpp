#include "libscene/render/mipmap.h"

#include "libscene/core/parallel.h"

#include <algorithm>

namespace scene::render {
namespace {

constexpr float mostTaps = 4;

uint32_t packed(const Pixel& pixel) {
    return std::bit_cast<uint32_t>(pixel);
}

/// Adds alternate bytes in the halves of one word, which leaves them room to carry.
inline Pixel plainMean(const Pixel& a, const Pixel& b, const Pixel& c, const Pixel& d) {
    constexpr uint32_t alternate = 0x00FF00FF;
    const auto mean = [&](unsigned shift) {
        const auto part = [&](const Pixel& pixel) { return packed(pixel) >> shift & alternate; };
        return ((part(a) + part(b) + part(c) + part(d) + 0x00020002) >> 2U & alternate) << shift;
    };
    return std::bit_cast<Pixel>(mean(0) | mean(8));
}

Pixel colorMean(const Pixel& a, const Pixel& b, const Pixel& c, const Pixel& d, const Srgb& srgb) {
    const Pixel mean = plainMean(a, b, c, d);
    // Between close values the sRGB curve is straight, and most of a texture is smooth.
    constexpr uint32_t highBits = 0x00F0F0F0;
    if ((((packed(a) ^ packed(b)) | (packed(a) ^ packed(c)) | (packed(a) ^ packed(d))) & highBits) == 0)
        return mean;
    const auto light = [&](const Pixel& pixel) {
        return Float4{srgb.linear(pixel.r), srgb.linear(pixel.g), srgb.linear(pixel.b), 0};
    };
    return {glm::vec<3, uint8_t>(srgb.pixel((light(a) + light(b) + light(c) + light(d)) * 0.25F)), mean.a};
}

template <class Mean>
Picture halved(const Picture& source, const Mean& mean) {
    const PixelSize size = source.size;
    Picture half({(size.width + 1) / 2, (size.height + 1) / 2});
    parallelFor(half.size.height, 128, [&](size_t y) {
        const Pixel* upper = &source.at(0, 2 * y);
        const Pixel* lower = &source.at(0, std::min<size_t>(2 * y + 1, size.height - 1));
        Pixel* out = &half.at(0, y);
        const size_t pairs = size.width / 2;
        for (size_t x = 0; x < pairs; ++x)
            out[x] = mean(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]);
        if (size.width % 2 != 0)
            out[pairs] = mean(upper[2 * pairs], upper[2 * pairs], lower[2 * pairs], lower[2 * pairs]);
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
    const Int4 last = count - 1;
    const Int4 beforeFirst = wrap == Wrap::repeat ? last : Int4{};
    return {second > 0 ? second - 1 : beforeFirst, second < count ? second : last - beforeFirst,
            nearest ? -floats(share >= 0.5F) : share};
}

bool takesNearestTexel(Filter filter) {
    return filter == Filter::nearest || filter == Filter::nearestMipNearest || filter == Filter::nearestMipLinear;
}

} // namespace

Mipmap::Mipmap(Picture picture, Encoding encoding) : encoding_(encoding) {
    levels_.push_back(std::move(picture));
    while (levels_.back().size.area() > 1) {
        if (encoding == Encoding::srgb)
            levels_.push_back(halved(levels_.back(), [&](const auto&... four) { return colorMean(four..., *srgb_); }));
        else
            levels_.push_back(halved(levels_.back(), [](const auto&... four) { return plainMean(four...); }));
    }
}

inline Lanes4 Mipmap::inLevel(Int4 level, const Lanes2& at, const Filtering& filtering, Int4 nearest) const {
    const auto picture = [&](size_t lane) -> const Picture& { return levels_[static_cast<uint32_t>(level[lane])]; };
    const auto extent = [&](uint32_t PixelSize::* axis) {
        const auto of = [&](size_t lane) { return static_cast<int32_t>(picture(lane).size.*axis); };
        return Int4{of(0), of(1), of(2), of(3)};
    };
    const Pair x = texelsAround(at.x, extent(&PixelSize::width), filtering.wrapS, nearest);
    const Pair y = texelsAround(at.y, extent(&PixelSize::height), filtering.wrapT, nearest);

    // By corner, then by lane.
    std::array<std::array<Pixel, laneCount>, 4> texels; // NOLINT(*-member-init): filled just below.
    for (size_t lane = 0; lane < laneCount; ++lane) {
        const Pixel* upper = &picture(lane).at(0, static_cast<uint32_t>(y.first[lane]));
        const Pixel* lower = &picture(lane).at(0, static_cast<uint32_t>(y.second[lane]));
        texels[0][lane] = upper[x.first[lane]];
        texels[1][lane] = upper[x.second[lane]];
        texels[2][lane] = lower[x.first[lane]];
        texels[3][lane] = lower[x.second[lane]];
    }
    const auto bilinear = [&](const auto& corner) {
        return mix(mix(corner(0), corner(1), x.share), mix(corner(2), corner(3), x.share), y.share);
    };
    const auto plain = [&](int channel) {
        return bilinear([&](size_t corner) {
                   return floats(std::bit_cast<Int4>(texels[corner]) >> (8 * channel) & UINT8_MAX);
               }) *
               (1.0F / UINT8_MAX);
    };
    const auto color = [&](int channel) {
        return bilinear([&](size_t corner) {
            return eachLane([&](size_t lane) { return srgb_->linear(texels[corner][lane][channel]); });
        });
    };
    return {encoding_ == Encoding::srgb ? Lanes3{color(0), color(1), color(2)} : Lanes3{plain(0), plain(1), plain(2)},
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
    if (encoding_ != Encoding::srgb || !trilinear || !any(longer >= 4 * shorter))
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
