#include "libscene/render/environment.h"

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
    {{-0.60F, 0.45F, 0.66F}, 0.46F, 0.82F},  // Key.
    {{0.88F, 0.12F, 0.46F}, 0.58F, 0.17F},   // Fill.
    {{0.62F, 0.42F, -0.66F}, 0.36F, 0.26F},  // Rim.
    {{-0.15F, 0.92F, -0.36F}, 0.52F, 0.10F}, // Top.
}};
constexpr float floorLight = 0.16F;
constexpr float wallLight = 0.52F;
/// The sine of the horizon's angle below the line of sight.
constexpr float horizonDrop = 0.15F;

// Angles appear as their versine, 1 - cos, in which solid angle is linear. Both of the next two shapes have an integral
// of 1 over it, so blurring moves a box's light without changing its amount.

/// GGX's lobe, widened by the box's own size.
Float4 lobe(Float4 cosine, float radius, Float4 alpha) {
    const Float4 peak = alpha * alpha + (0.4F * radius) * (1 - alpha);
    const Float4 falloff = peak + (1 - peak) * (1 - cosine) * 0.5F;
    return max4(cosine, splat(0)) * peak * (1 + peak) * 0.5F * (1 + sqrt4(peak)) / (falloff * falloff);
}

/// The box as a mirror shows it, with a soft edge.
Float4 disc(Float4 cosine, float radius, Float4 alpha) {
    const Float4 inside = saturate(0.5F + (cosine + (radius - 1)) / (radius * (1.2F + 8 * alpha)));
    return inside * inside * (3 - 2 * inside) * (1 / radius);
}

/// Walls above a darker floor. The horizon between them gives polished metal its shape.
Float4 room(const Lanes3& direction, Float4 alpha) {
    const Float4 height = direction.y + horizonDrop;
    const Float4 blur = 0.2F + 2 * alpha;
    return mix(splat(floorLight), splat(wallLight), 0.5F + 0.5F * height * (1 + blur) / (abs4(height) + blur));
}

class Studio final : public Environment {
public:
    Studio() {
        for (size_t index = 0; index < boxes_.size(); ++index) {
            const SoftBox& box = softBoxes[index];
            boxes_[index] = {splat(glm::normalize(box.direction)), 1 - std::cos(box.radius), splat(box.strength)};
        }
    }

    Lanes3 reflected(const Lanes3& direction, Float4 roughness) const override {
        const Float4 alpha = roughness * roughness;
        const Float4 sharpness = saturate(1 - 6 * alpha);
        Float4 light = room(direction, alpha);
        for (const Placed& box : boxes_) {
            const Float4 cosine = dot(box.direction, direction);
            Float4 spread = lobe(cosine, box.radius, alpha);
            if (any(sharpness > 0))
                spread = mix(spread, disc(cosine, box.radius, alpha), sharpness);
            light += spread * box.strength * 0.5F;
        }
        return grey(light);
    }

    Lanes3 diffuse(const Lanes3& normal) const override {
        Float4 light = room(normal, splat(1));
        for (const Placed& box : boxes_)
            light += max4(dot(box.direction, normal), splat(0)) * box.strength;
        return grey(light);
    }

    bool followsCamera() const override { return true; }

private:
    struct Placed {
        Lanes3 direction;
        float radius = 0;
        Float4 strength{};
    };
    std::array<Placed, softBoxes.size()> boxes_;
};

} // namespace

std::shared_ptr<const Environment> studioEnvironment() {
    return std::make_shared<Studio>();
}

} // namespace scene
