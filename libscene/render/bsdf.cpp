#include "libscene/render/bsdf.h"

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
Float4 fresnel(Float4 cosine) {
    const Float4 rest = saturate(1 - cosine);
    return (rest * rest) * (rest * rest) * rest;
}

/// Height-correlated Smith masking, over four times both cosines.
Float4 visibility(Float4 toEye, Float4 toLight, Float4 alphaSquared) {
    const auto term = [&](Float4 cosine) { return sqrt4(alphaSquared + (1 - alphaSquared) * cosine * cosine); };
    return 0.5F / (toLight * term(toEye) + toEye * term(toLight));
}

/// GGX, times the light's cosine.
Float4 specularLobe(const Lanes3& normal, const Lanes3& towardsEye, const Lanes3& towardsLight, Float4 roughness) {
    const Float4 alpha = max4(roughness * roughness, splat(leastRoughness * leastRoughness));
    const Float4 halfway = saturate(dot(normal, unitOr(towardsEye + towardsLight, normal)));
    const Float4 falloff = (1 - halfway) * (1 + halfway) + halfway * halfway * alpha * alpha;
    const Float4 toEye = max4(dot(normal, towardsEye), splat(grazing));
    const Float4 toLight = saturate(dot(normal, towardsLight));
    return alpha * alpha / (pi * falloff * falloff) * visibility(toEye, toLight, alpha * alpha) * toLight;
}

/// The Charlie distribution with Ashikhmin's visibility, times the light's cosine.
Float4 sheenLobe(Float4 toEye, Float4 toLight, Float4 halfway, Float4 roughness) {
    const Float4 exponent = 1 / max4(roughness * roughness, splat(0.01F));
    const Float4 sineSquared = saturate(1 - halfway * halfway);
    const Float4 power = eachLane([&](size_t lane) { return std::pow(sineSquared[lane], exponent[lane] / 2); });
    return (2 + exponent) * power / (8 * pi * (toLight + toEye - toLight * toEye)) * toLight;
}

/// A lobe's integral over all light directions, tabled by the eye's cosine and the roughness.
class AlbedoTable {
public:
    /// `sample` is given the direction to the eye, the roughness, and some of many even directions above the surface.
    using Sample = Float4 (*)(const Lanes3&, Float4, const Lanes3&);

    explicit AlbedoTable(Sample sample) {
        std::array<Lanes3, directions / laneCount> hemisphere;
        for (size_t group = 0; group < hemisphere.size(); ++group)
            hemisphere[group] =
                gathered([&](size_t lane) { return sphereDirection(group * laneCount + lane, 2 * directions); });
        for (size_t cell = 0; cell < values_.size(); ++cell) {
            const Vec2f place = Vec2f(glm::vec<2, size_t>(cell % side, cell / side)) / (side - 1.0F);
            const float facing = std::max(place.x * place.x, grazing);
            const Lanes3 towardsEye = splat(Vec3f(std::sqrt(1 - facing * facing), 0, facing));
            for (const Lanes3& direction : hemisphere)
                values_[cell] += sum4(sample(towardsEye, splat(place.y), direction)) / directions;
        }
    }

    Float4 at(Float4 facing, Float4 roughness) const {
        constexpr float last = (side - 1) * 0.99999F;
        const Lanes2 place = Lanes2{sqrt4(saturate(facing)), saturate(roughness)} * splat(last);
        const Lanes2 whole = truncated(place);
        const Int4 cell = truncated(whole.y * side + whole.x);
        const auto around = [&](size_t lane) {
            const float* first = &values_[static_cast<uint32_t>(cell[lane])];
            return Float4{first[0], first[1], first[side], first[side + 1]};
        };
        const auto [a, b, c, d] = transposed(around(0), around(1), around(2), around(3));
        const Lanes2 fraction = place - whole;
        return mix(mix(a, b, fraction.x), mix(c, d, fraction.x), fraction.y);
    }

private:
    static constexpr uint32_t side = 13;
    static constexpr size_t directions = 128;
    std::array<float, size_t{side} * side> values_{};
};

/// One bounce off GGX, of which only the part that Fresnel's term whitens if `whiteOnly`.
template <bool whiteOnly>
Float4 sampleSpecular(const Lanes3& towardsEye, Float4 roughness, const Lanes3& direction) {
    // Bends the even direction into a microfacet normal, as likely as GGX makes it.
    const Float4 alpha = roughness * roughness;
    const Lanes3 halfway =
        unitOr({direction.x * alpha, direction.y * alpha, sqrt4(direction.z * (1 + direction.z))}, {});
    const Float4 cosine = dot(towardsEye, halfway);
    const Float4 toLight = saturate(2 * cosine * halfway.z - towardsEye.z);
    const Float4 weight = 4 * visibility(towardsEye.z, toLight, alpha * alpha) * toLight * cosine / halfway.z;
    return toLight > 0 ? weight * (whiteOnly ? fresnel(cosine) : splat(1)) : Float4{};
}

Float4 sampleSheen(const Lanes3& towardsEye, Float4 roughness, const Lanes3& towardsLight) {
    return 2 * pi * sheenLobe(towardsEye.z, towardsLight.z, unitOr(towardsEye + towardsLight, {}).z, roughness);
}

/// The fraction of an even light that the specular lobe returns, for any head-on reflectance.
class SpecularAlbedo {
public:
    SpecularAlbedo(Float4 facing, Float4 roughness) {
        static const std::array tables{AlbedoTable(sampleSpecular<false>), AlbedoTable(sampleSpecular<true>)};
        whole_ = tables[0].at(facing, roughness);
        white_ = tables[1].at(facing, roughness);
    }

    /// With the light that bounces between microfacets more than once, without which rough metal would darken.
    Lanes3 of(const Lanes3& reflectance) const {
        const Lanes3 mean = reflectance * splat(20.0F / 21) + splat(1.0F / 21);
        return (reflectance * (whole_ - white_) + white_) / (mean * (whole_ - 1) + splat(1));
    }

private:
    Float4 whole_{};
    Float4 white_{};
};

/// The middle of a reflection's lobe, which leans towards the normal as the surface roughens.
Lanes3 lobeDirection(const Lanes3& normal, const Lanes3& towardsEye, Float4 roughness) {
    const Lanes3 mirrored = normal * (2 * dot(normal, towardsEye)) - towardsEye;
    return unitOr(mix(mirrored, normal, roughness * roughness), normal);
}

} // namespace

Bsdf::Bsdf(const MaterialInputs& inputs, const Lanes3& towardsEye)
    : inputs_(inputs), towardsEye_(towardsEye), facing_(max4(dot(inputs.normal, towardsEye), splat(grazing))) {
    const SpecularAlbedo albedo(facing_, inputs.roughness);
    const Lanes3 dielectric = albedo.of(inputs.reflectance) * inputs.specular;
    mirror_ = mix(dielectric, albedo.of(atMost(inputs.color.xyz, 1)), inputs.metallic);
    body_ = inputs.color.xyz * ((1 - largest(dielectric)) * (1 - inputs.metallic));
    if (any(largest(inputs.sheenColor) > 0)) {
        static const AlbedoTable table(sampleSheen);
        sheen_ = inputs.sheenColor * saturate(table.at(facing_, inputs.sheenRoughness));
        underSheen_ = 1 - largest(sheen_);
    }
    if (any(inputs.clearcoat > 0))
        coat_ =
            inputs.clearcoat * mix(splat(coatReflectance), splat(1), fresnel(dot(inputs.clearcoatNormal, towardsEye)));
}

Lanes3 Bsdf::ofEnvironment(const EnvironmentLight& environment, Float4 open) const {
    const auto reflected = [&](const Lanes3& normal, Float4 roughness) {
        return environment.reflected(lobeDirection(normal, towardsEye_, roughness), roughness);
    };
    const Lanes3 diffuse = environment.diffuse(inputs_.normal);
    const Lanes3 base =
        mirror_ * reflected(inputs_.normal, inputs_.roughness) + body_ * diffuse * (1 - inputs_.transmission);
    Lanes3 light = base * underSheen_ + sheen_ * diffuse;
    if (any(coat_ > 0))
        light = mix(light, reflected(inputs_.clearcoatNormal, inputs_.clearcoatRoughness), coat_);
    return light * (open * inputs_.occlusion);
}

Lanes3 Bsdf::baseOfLight(const Lanes3& towardsLight, const Lanes3& halfway) const {
    const Float4 toLight = dot(inputs_.normal, towardsLight);
    const auto whitened = [white = fresnel(dot(towardsEye_, halfway))](const Lanes3& reflectance) {
        return mix(reflectance, grey(splat(1)), white);
    };
    const Lanes3 dielectric = whitened(inputs_.reflectance) * inputs_.specular;
    const Float4 diffuse = (1 - largest(dielectric)) * (1 - inputs_.metallic) * (1 - inputs_.transmission);
    Lanes3 light = inputs_.color.xyz * (diffuse * saturate(toLight) * (1 / pi)) +
                   mix(dielectric, whitened(inputs_.color.xyz), inputs_.metallic) *
                       specularLobe(inputs_.normal, towardsEye_, towardsLight, inputs_.roughness);
    if (any((inputs_.transmission > 0) & (toLight < 0))) {
        // A thin wall passes light in the mirror image of its reflection.
        const Lanes3 mirrored = towardsLight - inputs_.normal * (2 * toLight);
        light = light +
                body_ * (inputs_.transmission * specularLobe(inputs_.normal, towardsEye_, mirrored, inputs_.roughness));
    }
    if (!any(largest(inputs_.sheenColor) > 0))
        return light;
    return light * underSheen_ + inputs_.sheenColor * sheenLobe(facing_, saturate(toLight),
                                                                dot(inputs_.normal, halfway), inputs_.sheenRoughness);
}

Lanes3 Bsdf::ofLight(const Lanes3& towardsLight) const {
    const Lanes3 base = baseOfLight(towardsLight, unitOr(towardsEye_ + towardsLight, inputs_.normal));
    if (!any(coat_ > 0))
        return base;
    return mix(base, grey(specularLobe(inputs_.clearcoatNormal, towardsEye_, towardsLight, inputs_.clearcoatRoughness)),
               coat_);
}

} // namespace scene::render
