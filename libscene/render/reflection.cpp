#include "libscene/render/reflection.h"

#include "libscene/render/facet.h"
#include "libscene/render/samples.h"

#include <numbers>

namespace scene::render {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr float grazing = 1e-3F;
/// A point light's highlight on anything smoother would fall between the pixels.
constexpr float leastRoughness = 0.05F;
constexpr float coatReflectance = 0.04F;

/// The weight of white in Schlick's Fresnel term.
float fresnel(float cosine) {
    const float rest = 1 - cosine;
    return rest * rest * rest * rest * rest;
}

/// Height-correlated Smith masking, over four times both cosines.
float visibility(float toEye, float toLight, float alphaSquared) {
    const auto term = [&](float cosine) { return std::sqrt(alphaSquared + (1 - alphaSquared) * cosine * cosine); };
    return 0.5F / (toLight * term(toEye) + toEye * term(toLight));
}

/// GGX, times the light's cosine.
float specularLobe(const Vec3f& normal, const Vec3f& towardsEye, const Vec3f& towardsLight, float roughness) {
    const float toLight = glm::dot(normal, towardsLight);
    if (toLight <= 0)
        return 0;
    const float alpha = std::max(roughness * roughness, leastRoughness * leastRoughness);
    const float halfway = saturate(glm::dot(normal, unitOr(towardsEye + towardsLight, normal)));
    const float falloff = (1 - halfway) * (1 + halfway) + halfway * halfway * alpha * alpha;
    const float toEye = std::max(glm::dot(normal, towardsEye), grazing);
    return alpha * alpha / (pi * falloff * falloff) * visibility(toEye, toLight, alpha * alpha) * toLight;
}

/// The Charlie distribution with Ashikhmin's visibility, times the light's cosine.
float sheenLobe(float toEye, float toLight, float halfway, float roughness) {
    const float exponent = 1 / std::max(roughness * roughness, 0.01F);
    const float distribution = (2 + exponent) * std::pow(saturate(1 - halfway * halfway), exponent / 2) / (2 * pi);
    return distribution / (4 * (toLight + toEye - toLight * toEye)) * toLight;
}

/// A lobe's integral over all light directions, tabled by the eye's cosine and the roughness.
template <class Value>
class AlbedoTable {
public:
    /// `sample` is given the direction to the eye, the roughness, and one of many even directions above the surface.
    template <class Sample>
    explicit AlbedoTable(const Sample& sample) {
        std::array<Vec3f, directions> hemisphere{};
        for (size_t index = 0; index < directions; ++index)
            hemisphere[index] = sphereDirection(index, 2 * directions);
        for (size_t row = 0; row <= steps; ++row) {
            for (size_t column = 0; column <= steps; ++column) {
                const float facing = std::max(static_cast<float>(column * column) / (steps * steps), grazing);
                const Vec3f towardsEye(std::sqrt(1 - facing * facing), 0, facing);
                for (const Vec3f& direction : hemisphere)
                    values_[row][column] +=
                        sample(towardsEye, static_cast<float>(row) / steps, direction) * (1.0F / directions);
            }
        }
    }

    Value at(float facing, float roughness) const {
        const Vec2f place = Vec2f(std::sqrt(saturate(facing)), saturate(roughness)) * (steps * 0.99999F);
        const auto column = static_cast<uint32_t>(place.x);
        const auto row = static_cast<uint32_t>(place.y);
        const auto along = [&](const auto& values) {
            return glm::mix(values[column], values[column + 1], place.x - static_cast<float>(column));
        };
        return glm::mix(along(values_[row]), along(values_[row + 1]), place.y - static_cast<float>(row));
    }

private:
    static constexpr size_t steps = 12;
    static constexpr size_t directions = 128;
    std::array<std::array<Value, steps + 1>, steps + 1> values_{};
};

/// What GGX returns after one bounce: x times the head-on reflectance, plus y.
Vec2f specularAlbedo(float facing, float roughness) {
    static const AlbedoTable<Vec2f> table([](const Vec3f& towardsEye, float rough, const Vec3f& direction) {
        // Bends the even direction into a microfacet normal, as likely as GGX makes it.
        const float alpha = rough * rough;
        const Vec3f halfway =
            glm::normalize(Vec3f(Vec2f(direction) * alpha, std::sqrt(direction.z * (1 + direction.z))));
        const float cosine = glm::dot(towardsEye, halfway);
        const float toLight = 2 * cosine * halfway.z - towardsEye.z;
        if (toLight <= 0)
            return Vec2f(0);
        const float weight = 4 * visibility(towardsEye.z, toLight, alpha * alpha) * toLight * cosine / halfway.z;
        return Vec2f(1 - fresnel(cosine), fresnel(cosine)) * weight;
    });
    return table.at(facing, roughness);
}

float sheenAlbedo(float facing, float roughness) {
    static const AlbedoTable<float> table([](const Vec3f& towardsEye, float rough, const Vec3f& towardsLight) {
        return 2 * pi * sheenLobe(towardsEye.z, towardsLight.z, glm::normalize(towardsEye + towardsLight).z, rough);
    });
    return saturate(table.at(facing, roughness));
}

/// Adds the light that bounces between microfacets more than once, without which rough metal would darken.
Vec3f allBounces(const Vec3f& reflectance, const Vec2f& albedo) {
    const Vec3f mean = reflectance + (1.0F - reflectance) * (1.0F / 21);
    return (reflectance * albedo.x + albedo.y) / (1.0F - mean * (1 - albedo.x - albedo.y));
}

/// The middle of a reflection's lobe, which leans towards the normal as the surface roughens.
Vec3f lobeDirection(const Vec3f& normal, const Vec3f& towardsEye, float roughness) {
    const Vec3f mirrored = normal * (2 * glm::dot(normal, towardsEye)) - towardsEye;
    return unitOr(glm::mix(mirrored, normal, roughness * roughness), normal);
}

} // namespace

Surroundings::Surroundings(const Environment* environment, const Mat4& worldFromEye)
    : environment_(environment), turned_(environment != nullptr && !environment->followsCamera()),
      worldFromEye_(Mat3(worldFromEye)) {}

Reflection::Reflection(const Finish& finish, const Vec3f& towardsEye)
    : finish_(finish), towardsEye_(towardsEye), facing_(std::max(glm::dot(finish.normal, towardsEye), grazing)) {
    const Vec2f albedo = specularAlbedo(facing_, finish.roughness);
    if (finish.metallic < 1) {
        const Vec3f dielectric = allBounces(finish.reflectance, albedo) * finish.specular;
        mirror_ = dielectric * (1 - finish.metallic);
        body_ = Vec3f(finish.color) * ((1 - largest(dielectric)) * (1 - finish.metallic));
    }
    if (finish.metallic > 0)
        mirror_ += allBounces(glm::min(Vec3f(finish.color), Vec3f(1)), albedo) * finish.metallic;
    if (largest(finish.sheenColor) > 0) {
        sheen_ = finish.sheenColor * sheenAlbedo(facing_, finish.sheenRoughness);
        underSheen_ = 1 - largest(sheen_);
    }
    if (finish.clearcoat > 0) {
        const float facing = saturate(glm::dot(finish.clearcoatNormal, towardsEye));
        coat_ = finish.clearcoat * (coatReflectance + (1 - coatReflectance) * fresnel(facing));
    }
}

Vec3f Reflection::ofSurroundings(const Surroundings& surroundings, float open) const {
    const auto reflected = [&](const Vec3f& normal, float roughness) {
        return surroundings.light(lobeDirection(normal, towardsEye_, roughness), roughness);
    };
    Vec3f light = mirror_ * reflected(finish_.normal, finish_.roughness);
    if (finish_.metallic < 1 || underSheen_ < 1) {
        const Vec3f diffuse = surroundings.light(finish_.normal, 1);
        light = (light + body_ * diffuse * (1 - finish_.transmission)) * underSheen_ + sheen_ * diffuse;
    }
    if (coat_ > 0)
        light = glm::mix(light, reflected(finish_.clearcoatNormal, finish_.clearcoatRoughness), coat_);
    return light * (open * finish_.occlusion);
}

Vec3f Reflection::baseOfLight(const Vec3f& towardsLight, const Vec3f& halfway) const {
    const float toLight = glm::dot(finish_.normal, towardsLight);
    if (toLight <= 0) {
        // A thin wall passes light in the mirror image of its reflection.
        const Vec3f mirrored = towardsLight - finish_.normal * (2 * toLight);
        const float passed = finish_.transmission * underSheen_;
        return passed > 0 ? body_ * (passed * specularLobe(finish_.normal, towardsEye_, mirrored, finish_.roughness))
                          : Vec3f(0);
    }
    const Vec3f color(finish_.color);
    const float white = fresnel(saturate(glm::dot(towardsEye_, halfway)));
    const Vec3f dielectric = glm::mix(finish_.reflectance, Vec3f(1), white) * finish_.specular;
    const float diffuse = (1 - largest(dielectric)) * (1 - finish_.metallic) * (1 - finish_.transmission) / pi;
    const Vec3f base =
        color * (diffuse * toLight) + glm::mix(dielectric, glm::mix(color, Vec3f(1), white), finish_.metallic) *
                                          specularLobe(finish_.normal, towardsEye_, towardsLight, finish_.roughness);
    if (largest(finish_.sheenColor) <= 0)
        return base;
    return base * underSheen_ +
           finish_.sheenColor * sheenLobe(facing_, toLight, glm::dot(finish_.normal, halfway), finish_.sheenRoughness);
}

Vec3f Reflection::ofLight(const Vec3f& towardsLight) const {
    const Vec3f base = baseOfLight(towardsLight, unitOr(towardsEye_ + towardsLight, finish_.normal));
    if (coat_ <= 0)
        return base;
    return glm::mix(base,
                    Vec3f(specularLobe(finish_.clearcoatNormal, towardsEye_, towardsLight, finish_.clearcoatRoughness)),
                    coat_);
}

} // namespace scene::render
