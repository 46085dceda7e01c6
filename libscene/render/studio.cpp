#include "libscene/render/environment.h"
#include "libscene/render/lanes.h"

#include <array>

namespace scene {
namespace {

using namespace render;

struct SoftBox {
    /// In the eye's space.
    Vec3f direction;
    /// Its angular radius, in radians.
    float radius;
    /// What a white matt surface that faces it gives back.
    float strength;
};

const std::array<SoftBox, 4> softBoxes{{
    {{-0.58F, 0.60F, 0.55F}, 0.46F, 0.66F},  // Key.
    {{0.88F, 0.12F, 0.46F}, 0.58F, 0.20F},   // Fill.
    {{0.62F, 0.42F, -0.66F}, 0.36F, 0.26F},  // Rim.
    {{-0.15F, 0.92F, -0.36F}, 0.52F, 0.16F}, // Top.
}};
constexpr float floorLight = 0.16F;
constexpr float wallLight = 0.52F;
/// The sine of the horizon's angle below the line of sight.
constexpr float horizonDrop = 0.15F;

/// Holds one soft box in each lane. Angles appear as their versine, 1 - cos, in which solid angle is linear.
class Studio final : public Environment {
public:
    Studio() {
        for (size_t lane = 0; lane < softBoxes.size(); ++lane) {
            const Vec3f direction = glm::normalize(softBoxes[lane].direction);
            x_[lane] = direction.x;
            y_[lane] = direction.y;
            z_[lane] = direction.z;
            radius_[lane] = 1 - std::cos(softBoxes[lane].radius);
            strength_[lane] = softBoxes[lane].strength / 2;
        }
    }

    Vec3f light(const Vec3f& direction, float roughness) const override {
        const float alpha = roughness * roughness;
        const Float4 cosine = x_ * direction.x + y_ * direction.y + z_ * direction.z;
        Float4 spread = lobe(cosine, alpha);
        if (const float sharpness = 1 - alpha * 6; sharpness > 0)
            spread += (disc(cosine, alpha) - spread) * sharpness;
        return Vec3f(sum4(spread * strength_) + room(direction.y + horizonDrop, alpha));
    }

    bool followsCamera() const override { return true; }

private:
    // Both of these have an integral of 1 over the versine, so blurring moves light without changing its amount.

    /// GGX's lobe, widened by the box's own size.
    Float4 lobe(Float4 cosine, float alpha) const {
        const Float4 peak = alpha * alpha + radius_ * (0.4F * (1 - alpha));
        const Float4 falloff = peak + (1 - peak) * (1 - cosine) * 0.5F;
        return max4(cosine, splat(0)) * peak * (1 + peak) * 0.5F * (1 + sqrt4(peak)) / (falloff * falloff);
    }

    /// The box as a mirror shows it, with a soft edge.
    Float4 disc(Float4 cosine, float alpha) const {
        const Float4 edge = radius_ * (0.6F + alpha * 4);
        const Float4 inside = min4(max4(0.5F + (radius_ - 1 + cosine) / (2 * edge), splat(0)), splat(1));
        return inside * inside * (3 - 2 * inside) / radius_;
    }

    /// Walls above a darker floor. The horizon between them gives polished metal its shape.
    static float room(float height, float alpha) {
        const float blur = 0.2F + 2 * alpha;
        const float side = height * (1 + blur) / (std::abs(height) + blur);
        return (floorLight + wallLight + (wallLight - floorLight) * side) / 2;
    }

    Float4 x_{};
    Float4 y_{};
    Float4 z_{};
    Float4 radius_{};
    Float4 strength_{};
};

} // namespace

std::shared_ptr<const Environment> studioEnvironment() {
    return std::make_shared<Studio>();
}

} // namespace scene
