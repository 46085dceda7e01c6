#include "libscene/render/occlusion.h"

#include "libscene/base/parallel.h"
#include "libscene/render/material_inputs.h"
#include "libscene/render/nearest_fragments.h"
#include "libscene/render/samples.h"

#include <algorithm>
#include <numeric>

namespace scene::render {
namespace {

/// The side of a block of pixels that casts every ray once.
constexpr uint32_t blockSize = 4;
constexpr size_t sets = size_t{blockSize} * blockSize;
constexpr float solidAlpha = 0.5F;
/// How far ambient occlusion looks, as a fraction of the scene's diagonal.
constexpr double ambientReach = 0.15;
/// What is left in full shadow. It stands in for the light that bounces, without which a room would be black.
constexpr float bounced = 0.2F;
constexpr float endless = std::numeric_limits<float>::infinity();

/// Directions that are dense where the environment is bright. None if it is dark.
std::vector<Vec3f> lightDirections(const EnvironmentLight& environment, size_t count) {
    constexpr size_t candidates = 16384;
    std::vector<double> light(candidates);
    for (size_t first = 0; first < candidates; first += laneCount) {
        const Lanes3 directions = gathered([&](size_t lane) { return sphereDirection(first + lane, candidates); });
        const Float4 brightness = largest(environment.reflected(directions, splat(0.125F)));
        for (size_t lane = 0; lane < laneCount; ++lane)
            light[first + lane] = brightness[lane];
    }
    std::partial_sum(light.begin(), light.end(), light.begin());
    std::vector<Vec3f> directions;
    for (size_t index = 0; index < count && light.back() > 0; ++index) {
        const double fraction = (static_cast<double>(index) + 0.5) / static_cast<double>(count);
        const auto chosen = std::lower_bound(light.begin(), light.end(), fraction * light.back()) - light.begin();
        directions.push_back(sphereDirection(static_cast<size_t>(chosen), candidates));
    }
    return directions;
}

float smoothStep(float value) {
    const float fraction = saturate(value);
    return fraction * fraction * (3 - 2 * fraction);
}

} // namespace

Occluders::Occluders(const Shot& shot, MaterialCache& materials)
    : worldFromEye_(shot.view.worldFromEye), bounds_(drawnBounds(shot.geometry, shot.branches, shot.display)),
      rays_(shot.geometry, shot.branches,
            {.display = shot.display,
             .solidity =
                 [&](NodeId, const Part& part) {
                     const ShadingMaterial& material =
                         *bindings_.emplace(part.primitive, &materials.bind(part)).first->second->material;
                     if (!material.layered())
                         return Solidity::solid;
                     return isGlass(*material.source) && material.source->transmission > solidAlpha
                                ? Solidity::absent
                                : Solidity::filtered;
                 }}),
      filter_([this](const Hit& hit) {
          const Part& part = hit.surface->part;
          Interpolator point(*part.shape, Int4{} + static_cast<int32_t>(hit.triangle));
          point.barycentrics = splat(Vec2f(hit.barycentrics.y, hit.barycentrics.z));
          return alphaAt(*bindings_.at(part.primitive), point)[0] > solidAlpha;
      }) {}

bool Occluders::occluded(const Vec3f& point, const Vec3f& flatNormal, const Vec3f& direction, float distance) const {
    // Clear of the rounding in both the point and the ray query, on the side that the ray leaves by.
    const double clearance = 2e-5 * glm::length(bounds_.size()) + 2e-6 * glm::length(point);
    const Vec3 start = Vec3(point) + Vec3(flatNormal) * std::copysign(clearance, glm::dot(flatNormal, direction));
    const Ray ray{transformPoint(worldFromEye_, start), transformVector(worldFromEye_, direction), 0,
                  distance - 2 * clearance};
    return std::isfinite(glm::dot(ray.origin, ray.direction)) && rays_.occluded(ray, filter_);
}

Occlusion::Occlusion(const Occluders& occluders, const Shot& shot, std::span<const Draw> draws,
                     const RenderOptions& options)
    : occluders_(occluders), view_(reduced(shot.view, 256 * std::max(options.samples, 4U))),
      eyeFromWorld_(view_.eyeFromWorld()), projection_(view_),
      environment_(options.environment.get(), view_.worldFromEye),
      onSurfaces_{options.shadows, options.ambientOcclusion},
      groundHeight_(shot.groundHeight.value_or(occluders.bounds().min.y)),
      pictureSize_(shot.view.size.width, shot.view.size.height) {
    const SamplePattern pattern(options.samples);
    forEachBit(pattern.all(),
               [&](size_t sample) { shadowSamples_.push_back(pattern.patch(SampleMask{1} << sample).centre - 0.5F); });
    // About half of them point into the surface, and cost nothing.
    const size_t count = sets * std::clamp(4 * options.samples, 16U, 64U);
    towardsLight_ = lightDirections(environment_, count);
    for (size_t index = 0; index < count; ++index)
        allAround_.push_back(sphereDirection(index, count));
    castProbes(draws, options.ground);
}

std::optional<Occlusion::GroundPoint> Occlusion::groundAt(const Vec2f& place) const {
    const SightLine line = sightLine(view_, Vec2(place) * Vec2(view_.size.width, view_.size.height));
    const double distance = (groundHeight_ - line.origin.y) / line.direction.y;
    if (!(line.direction.y < 0 && distance > line.start && distance < line.end))
        return std::nullopt;
    const Vec3 point = line.origin + line.direction * distance;
    const Box& bounds = occluders_.bounds();
    const Vec3 outside = point - glm::clamp(point, bounds.min, bounds.max);
    const double reach = bounds.max.y - groundHeight_;
    const Vec2f toEdge = glm::min(place, 1.0F - place);
    const float strength = smoothStep(static_cast<float>(1 - std::hypot(outside.x, outside.z) / reach)) *
                           smoothStep(toEdge.x * 16) * smoothStep(toEdge.y * 16);
    const Vec3f up = eyeFromWorld_[1];
    return strength > 0 ? std::optional(GroundPoint{{transformPoint(eyeFromWorld_, point), up, up}, strength})
                        : std::nullopt;
}

void Occlusion::castProbes(std::span<const Draw> draws, bool ground) {
    const PixelSize size = view_.size;
    probes_.resize(size.area());
    const auto probe = [&](size_t pixel, const Receiver& receiver, Effects effects) {
        const size_t set = pixel / size.width % blockSize * blockSize + pixel % size.width % blockSize;
        probes_[pixel] = {receiver.position, receiver.normal, cast(receiver, set, effects)};
    };
    forEachNearestFragment(draws, projection_, solidAlpha,
                           [&](const Fragments& fragments, std::span<const size_t> pixels) {
                               const Receivers receivers(fragments);
                               for (size_t lane = 0; lane < pixels.size(); ++lane)
                                   probe(pixels[lane], receivers[lane], onSurfaces_);
                           });
    parallelFor(ground ? size.height : 0, 4, [&](size_t y) {
        for (size_t x = 0; x < size.width; ++x)
            if (const size_t pixel = y * size.width + x; probes_[pixel].normal == Vec3f(0))
                if (const std::optional<GroundPoint> floor =
                        groundAt((Vec2f(x, y) + 0.5F) / Vec2f(size.width, size.height)))
                    probe(pixel, floor->receiver, {true, onSurfaces_.ambient});
    });
}

Occlusion::Tally Occlusion::cast(const Receiver& receiver, size_t set, Effects effects) const {
    const auto tally = [&](const std::vector<Vec3f>& directions, float reach) {
        Vec2f sum(0);
        for (size_t index = set; index < directions.size(); index += sets) {
            const Vec3f& direction = directions[index];
            const float weight = glm::dot(receiver.normal, direction);
            if (weight > 0 && glm::dot(receiver.flatNormal, direction) > 0)
                sum += Vec2f(occluders_.occluded(receiver.position, receiver.flatNormal, direction, reach) ? 0 : weight,
                             weight);
        }
        return sum;
    };
    const auto near = static_cast<float>(ambientReach * glm::length(occluders_.bounds().size()));
    return {effects.shadows ? tally(towardsLight_, endless) : Vec2f(0),
            effects.ambient ? tally(allAround_, near) : Vec2f(0)};
}

Occlusion::Tally Occlusion::gather(const Receiver& receiver) const {
    const PixelSize size = view_.size;
    const Lanes2 pixel = projection_.pixelOf(splat(receiver.position)) - splat(Vec2f((blockSize - 1) / 2.0F));
    const auto first = [](float wanted, uint32_t count) {
        const auto last = static_cast<float>(std::max(count, blockSize) - blockSize);
        return static_cast<uint32_t>(wanted > 0 ? std::min(wanted, last) : 0);
    };
    const uint32_t left = first(pixel.x[0], size.width);
    const uint32_t top = first(pixel.y[0], size.height);
    const float tolerance = 2 * projection_.pixelSpan(receiver.position);
    Tally sum(0);
    for (size_t y = top; y < std::min(top + blockSize, size.height); ++y) {
        for (size_t x = left; x < std::min(left + blockSize, size.width); ++x) {
            const Probe& probe = probes_[y * size.width + x];
            if (glm::dot(probe.normal, receiver.normal) > 0.7F &&
                std::abs(glm::dot(probe.position - receiver.position, receiver.flatNormal)) < tolerance)
                sum += probe.tally;
        }
    }
    return sum;
}

float Occlusion::visibilityAt(const Receiver& receiver, Effects effects) const {
    if (!effects.shadows && !effects.ambient)
        return 1;
    Tally tally = gather(receiver);
    // What is thinner than a pixel, or seen through something else, has too few probes and casts more for itself.
    constexpr float enough = 6;
    for (size_t set = 0; set < sets && tally.y + tally.w < enough; set += 5)
        tally += cast(receiver, set, effects);
    const auto fraction = [](float open, float all) { return all > 0 ? open / all : 1; };
    return bounced + (1 - bounced) * fraction(tally.x, tally.y) * fraction(tally.z, tally.w);
}

Float4 Occlusion::lit(const Fragments& fragments, const PunctualLight& light, Int4 wanted) const {
    Float4 count{};
    for (const Vec2f& offset : shadowSamples_) {
        const Fragments shifted = fragments.shifted(offset);
        const Receivers receivers(shifted);
        const IncidentLight incident = light.incidentAt(shifted.position);
        forEachBit(bitsOf(wanted),
                   [&](size_t lane) { count[lane] += reaches(incident, lane, receivers[lane]) ? 1.0F : 0; });
    }
    return count / static_cast<float>(shadowSamples_.size());
}

/// The fraction of the ground in a pixel that a light does not reach.
float Occlusion::hiddenGround(const Vec2f& place, const PunctualLight& light) const {
    const auto hidden = std::count_if(shadowSamples_.begin(), shadowSamples_.end(), [&](const Vec2f& offset) {
        const std::optional<GroundPoint> ground = groundAt(place + offset / pictureSize_);
        return ground && !reaches(light.incidentAt(splat(ground->receiver.position)), 0, ground->receiver);
    });
    return static_cast<float>(hidden) / static_cast<float>(shadowSamples_.size());
}

float Occlusion::groundShadow(const Vec2f& place, std::span<const PunctualLight> lights) const {
    const std::optional<GroundPoint> ground = groundAt(place);
    if (!ground)
        return 0;
    const Receiver& receiver = ground->receiver;
    float all = std::numbers::pi_v<float> * largest(environment_.diffuse(splat(receiver.normal)))[0];
    float lost = all * (1 - visibilityAt(receiver, {true, onSurfaces_.ambient}));
    for (const PunctualLight& light : lights) {
        const IncidentLight incident = light.incidentAt(splat(receiver.position));
        const float lux = largest(incident.lux)[0] * saturate(glm::dot(receiver.normal, incident.towardsLight[0]));
        all += lux;
        lost += lux > 0 ? lux * (1 - bounced) * hiddenGround(place, light) : 0;
    }
    return all > 0 ? lost / all * ground->strength : 0;
}

} // namespace scene::render
