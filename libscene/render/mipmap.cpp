#include "libscene/render/mipmap.h"

#include "libscene/core/parallel.h"

#include <bit>

namespace scene::render {
namespace {

constexpr float mostTaps = 4;

uint32_t packed(const Pixel& pixel) {
    return std::bit_cast<uint32_t>(pixel);
}

/// Adds alternate bytes in the halves of one word, which leaves them room to carry.
Pixel plainMean(const Pixel& a, const Pixel& b, const Pixel& c, const Pixel& d) {
    constexpr uint32_t alternate = 0x00FF00FF;
    const auto mean = [&](unsigned shift) {
        const auto part = [&](const Pixel& pixel) { return packed(pixel) >> shift & alternate; };
        return ((part(a) + part(b) + part(c) + part(d) + 0x00020002) >> 2U & alternate) << shift;
    };
    return std::bit_cast<Pixel>(mean(0) | mean(8));
}

Pixel colorMean(const Pixel& a, const Pixel& b, const Pixel& c, const Pixel& d, const Srgb& srgb) {
    Pixel mean = plainMean(a, b, c, d);
    // Between close values the sRGB curve is straight, and most of a texture is smooth.
    constexpr uint32_t highBits = 0x00F0F0F0;
    if ((((packed(a) ^ packed(b)) | (packed(a) ^ packed(c)) | (packed(a) ^ packed(d))) & highBits) == 0)
        return mean;
    for (int i = 0; i < 3; ++i)
        mean[i] = srgb.encode((srgb.linear(a[i]) + srgb.linear(b[i]) + srgb.linear(c[i]) + srgb.linear(d[i])) / 4);
    return mean;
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
float roughLog2(float value) {
    return static_cast<float>(std::bit_cast<int32_t>(value)) / (1U << 23U) - 127;
}

/// Into 0 to 1.
float wrapped(float value, Wrap wrap) {
    if (value >= 0 && value < 1)
        return value;
    if (wrap == Wrap::repeat)
        value -= std::floor(value);
    else if (wrap == Wrap::mirror)
        value = 1 - std::abs(value - 2 * std::floor(value / 2) - 1);
    return saturate(value);
}

/// Two neighbouring texels along one axis, and the share of the second.
struct Pair {
    uint32_t first;
    uint32_t second;
    float share;
};

Pair texelsAround(float position, uint32_t count, Wrap wrap, bool nearest) {
    const float scaled = position * static_cast<float>(count);
    const uint32_t last = count - 1;
    if (nearest) {
        const uint32_t texel = std::min(static_cast<uint32_t>(scaled), last);
        return {texel, texel, 0};
    }
    const float shifted = scaled + 0.5F;
    const auto second = static_cast<uint32_t>(shifted);
    const bool repeats = wrap == Wrap::repeat;
    const uint32_t beforeFirst = repeats ? last : 0;
    return {second > 0 ? second - 1 : beforeFirst, second <= last ? second : last - beforeFirst,
            shifted - static_cast<float>(second)};
}

} // namespace

/// Weighted texels by channel. The four lanes are added up only once, at the end.
struct Mipmap::Sum {
    Float4 red{};
    Float4 green{};
    Float4 blue{};
    Float4 alpha{};
};

Mipmap::Mipmap(Picture picture, Encoding encoding) : encoding_(encoding) {
    levels_.push_back(std::move(picture));
    while (levels_.back().size.area() > 1) {
        if (encoding == Encoding::srgb)
            levels_.push_back(halved(levels_.back(), [&](const auto&... four) { return colorMean(four..., *srgb_); }));
        else
            levels_.push_back(halved(levels_.back(), [](const auto&... four) { return plainMean(four...); }));
    }
}

inline void Mipmap::addLevel(Sum& sum, size_t level, Vec2f at, const Filtering& filtering, bool nearest,
                             float weight) const {
    const Picture& picture = levels_[level];
    const Pair x = texelsAround(at.x, picture.size.width, filtering.wrapS, nearest);
    const Pair y = texelsAround(at.y, picture.size.height, filtering.wrapT, nearest);
    const std::array<Pixel, 4> texels{picture.at(x.first, y.first), picture.at(x.second, y.first),
                                      picture.at(x.first, y.second), picture.at(x.second, y.second)};
    const Float4 weights = (Float4{1, 0, 1, 0} + Float4{-1, 1, -1, 1} * x.share) *
                           (Float4{1, 1, 0, 0} + Float4{-1, -1, 1, 1} * y.share) * weight;
    const auto plain = [&](int channel) {
        return __builtin_convertvector(std::bit_cast<Int4>(texels) >> (8 * channel) & UINT8_MAX, Float4);
    };
    const auto color = [&](int channel) {
        return Float4{srgb_->linear(texels[0][channel]), srgb_->linear(texels[1][channel]),
                      srgb_->linear(texels[2][channel]), srgb_->linear(texels[3][channel])};
    };
    const bool srgb = encoding_ == Encoding::srgb;
    sum.red += weights * (srgb ? color(0) : plain(0));
    sum.green += weights * (srgb ? color(1) : plain(1));
    sum.blue += weights * (srgb ? color(2) : plain(2));
    sum.alpha += weights * plain(3);
}

inline void Mipmap::addPoint(Sum& sum, float level, Vec2f at, const Filtering& filtering, float weight) const {
    at = {wrapped(at.x, filtering.wrapS), wrapped(at.y, filtering.wrapT)};
    const Filter filter = level > 0 ? filtering.minify : filtering.magnify;
    const bool nearest =
        filter == Filter::nearest || filter == Filter::nearestMipNearest || filter == Filter::nearestMipLinear;
    if (filter == Filter::nearest || filter == Filter::linear)
        level = 0;
    else if (filter == Filter::nearestMipNearest || filter == Filter::linearMipNearest)
        level = std::round(level);
    const auto finer = static_cast<uint32_t>(level);
    const float coarserShare = level - static_cast<float>(finer);
    addLevel(sum, finer, at, filtering, nearest, weight * (1 - coarserShare));
    if (coarserShare > 0)
        addLevel(sum, finer + 1, at, filtering, nearest, weight * coarserShare);
}

Vec4f Mipmap::sample(const Footprint& footprint, const Filtering& filtering) const {
    const Vec2f texels(levels_[0].size.width, levels_[0].size.height);
    const float across = glm::dot(footprint.across * texels, footprint.across * texels);
    const float down = glm::dot(footprint.down * texels, footprint.down * texels);
    const float longer = std::max(across, down);

    // A footprint that is long and thin is read as several round ones in a row.
    float taps = 1;
    if (encoding_ == Encoding::srgb &&
        (filtering.minify == Filter::unspecified || filtering.minify == Filter::linearMipLinear))
        while (taps < mostTaps && longer > 2 * taps * taps * std::max(std::min(across, down), 1.0F))
            ++taps;
    const float wanted = roughLog2(longer / (taps * taps)) / 2;
    const float level = std::clamp(wanted, 0.0F, static_cast<float>(levels_.size() - 1));

    Sum sum;
    const Vec2f step = (across > down ? footprint.across : footprint.down) / taps;
    for (int tap = 0; tap < static_cast<int>(taps); ++tap)
        addPoint(sum, level, footprint.at + step * (static_cast<float>(tap) - (taps - 1) / 2), filtering, 1 / taps);
    constexpr float perByte = 1.0F / UINT8_MAX;
    const Vec3f color(sum4(sum.red), sum4(sum.green), sum4(sum.blue));
    return {encoding_ == Encoding::srgb ? color : color * perByte, sum4(sum.alpha) * perByte};
}

} // namespace scene::render
