#include "libscene/base/parallel.h"
#include "libscene/render/environment.h"

#include <algorithm>
#include <array>
#include <numbers>

namespace scene {
namespace {

using namespace render;

constexpr float pi = std::numbers::pi_v<float>;
/// For roughness 0, 1/8, 2/8 and so on. The first two need no blur beyond that of their own texels.
constexpr std::array<uint32_t, 9> levelHeights{512, 128, 64, 32, 32, 24, 24, 24, 24};
constexpr size_t firstBlurred = 2;

float polarAngle(size_t row, uint32_t height) {
    return (static_cast<float>(row) + 0.5F) / static_cast<float>(height) * pi;
}

Vec3f directionOf(size_t texel, PixelSize size) {
    const float polar = polarAngle(texel / size.width, size.height);
    const float longitude = 2 * polarAngle(texel % size.width, size.width) - pi;
    return {std::sin(polar) * std::cos(longitude), std::cos(polar), std::sin(polar) * std::sin(longitude)};
}

/// Each texel is the mean, by solid angle, of those that it covers.
HdrPicture resized(const HdrPicture& source, uint32_t height) {
    const PixelSize size{2 * height, height};
    HdrPicture result{size, std::vector<Vec3f>(size.area())};
    const auto covered = [](size_t index, size_t from, size_t to) {
        return std::pair(index * from / to, std::max((index + 1) * from / to, index * from / to + 1));
    };
    parallelFor(size.area(), 4096, [&](size_t texel) {
        const auto [left, right] = covered(texel % size.width, source.size.width, size.width);
        const auto [top, bottom] = covered(texel / size.width, source.size.height, size.height);
        Vec4f sum(0);
        for (size_t y = top; y < bottom; ++y) {
            const float area = std::sin(polarAngle(y, source.size.height));
            for (size_t x = left; x < right; ++x)
                sum += Vec4f(source.radiance[y * source.size.width + x], 1) * area;
        }
        result.radiance[texel] = Vec3f(sum) / sum.w;
    });
    return result;
}

/// Sums every texel into every other. At these sizes that is quick, and unlike sampling it leaves no blotches around a
/// sun.
HdrPicture blurred(HdrPicture panorama, float roughness) {
    std::vector<Vec3f> directions;
    std::vector<Float4> weighted;
    for (size_t texel = 0; texel < panorama.size.area(); ++texel) {
        directions.push_back(directionOf(texel, panorama.size));
        const Vec3f& light = panorama.radiance[texel];
        weighted.push_back(Float4{light.r, light.g, light.b, 1} * std::hypot(directions[texel].x, directions[texel].z));
    }
    const float alphaSquared = roughness * roughness * roughness * roughness;
    parallelFor(directions.size(), 64, [&](size_t texel) {
        Float4 sum{};
        for (size_t other = 0; other < directions.size(); ++other) {
            const float cosine = glm::dot(directions[texel], directions[other]);
            const float falloff = alphaSquared + (1 - alphaSquared) * (1 - cosine) / 2;
            if (cosine > 0)
                sum += weighted[other] * (cosine / (falloff * falloff));
        }
        panorama.radiance[texel] = Vec3f(sum[0], sum[1], sum[2]) / sum[3];
    });
    return panorama;
}

Vec3f bilinear(const HdrPicture& panorama, const Vec2f& at) {
    const auto [width, height] = panorama.size;
    const Vec2f shifted = at * Vec2f(width, height) + 0.5F;
    const auto right = static_cast<uint32_t>(shifted.x);
    const auto below = static_cast<uint32_t>(shifted.y);
    const auto row = [&](size_t y) {
        const Vec3f* texels = &panorama.radiance[y * width];
        return glm::mix(texels[(right + width - 1) % width], texels[right % width],
                        shifted.x - static_cast<float>(right));
    };
    return glm::mix(row(std::max(below, 1U) - 1), row(std::min(below, height - 1)),
                    shifted.y - static_cast<float>(below));
}

class BlurredPanorama final : public Environment {
public:
    explicit BlurredPanorama(const HdrPicture& source) {
        for (const uint32_t height : levelHeights) {
            const float roughness = static_cast<float>(levels_.size()) / (levelHeights.size() - 1);
            if (levels_.size() < firstBlurred)
                levels_.push_back(resized(source, std::min(height, source.size.height)));
            else
                levels_.push_back(blurred(resized(source, height), roughness));
        }
    }

    Lanes3 reflected(const Lanes3& direction, Float4 roughness) const override {
        return gathered([&](size_t lane) { return light(direction[lane], roughness[lane]); });
    }

    bool followsCamera() const override { return false; }

private:
    Vec3f light(const Vec3f& direction, float roughness) const {
        const Vec2f at(saturate(std::atan2(direction.z, direction.x) / (2 * pi) + 0.5F),
                       saturate(std::acos(std::clamp(direction.y, -1.0F, 1.0F)) / pi));
        const float level = saturate(roughness) * (levelHeights.size() - 1);
        const size_t finer = std::min(static_cast<size_t>(level), levelHeights.size() - 2);
        return glm::mix(bilinear(levels_[finer], at), bilinear(levels_[finer + 1], at),
                        level - static_cast<float>(finer));
    }

    std::vector<HdrPicture> levels_;
};

} // namespace

std::shared_ptr<const Environment> panoramaEnvironment(const HdrPicture& panorama) {
    checkPictureSize(panorama.size);
    return std::make_shared<BlurredPanorama>(panorama);
}

} // namespace scene
