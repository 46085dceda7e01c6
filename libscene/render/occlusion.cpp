#include "libscene/render/occlusion.h"

#include "libscene/base/parallel.h"
#include "libscene/render/finish.h"
#include "libscene/render/front.h"
#include "libscene/render/samples.h"

#include <algorithm>
#include <numeric>

namespace scene::render {
namespace {

/// The side of a block of pixels that casts every ray once.
constexpr uint32_t blockSize = 4;
constexpr size_t sets = size_t{blockSize} * blockSize;
constexpr float solidAlpha = 0.5F;
/// How far ambient occlusion looks, as a share of the scene's diagonal.
constexpr double ambientReach = 0.15;
/// What is left in full shadow. It stands in for the light that bounces, without which a room would be black.
constexpr float bounced = 0.2F;
constexpr float endless = std::numeric_limits<float>::infinity();

/// Directions that are dense where the surroundings are bright. None if they are dark.
std::vector<Vec3f> lightDirections(const Surroundings& surroundings, size_t count) {
    constexpr size_t candidates = 16384;
    std::vector<double> light(candidates);
    for (size_t first = 0; first < candidates; first += laneCount) {
        const Lanes3 directions = gathered([&](size_t lane) { return sphereDirection(first + lane, candidates); });
        const Float4 brightness = largest(surroundings.reflected(directions, splat(0.125F)));
        for (size_t lane = 0; lane < laneCount; ++lane)
            light[first + lane] = brightness[lane];
    }
    std::partial_sum(light.begin(), light.end(), light.begin());
    std::vector<Vec3f> directions;
    for (size_t index = 0; index < count && light.back() > 0; ++index) {
        const double share = (static_cast<double>(index) + 0.5) / static_cast<double>(count);
        const auto chosen = std::lower_bound(light.begin(), light.end(), share * light.back()) - light.begin();
        directions.push_back(sphereDirection(static_cast<size_t>(chosen), candidates));
    }
    return directions;
}

float smoothStep(float value) {
    const float share = saturate(value);
    return share * share * (3 - 2 * share);
}

} // namespace

Blockers::Blockers(const Shot& shot, Palette& palette)
    : worldFromEye_(shot.view.worldFromEye), bounds_(drawnBounds(shot.geometry, shot.branches, shot.display)),
      rays_(shot.geometry, shot.branches,
            {.display = shot.display,
             .solidity =
                 [&](NodeId, const Part& part) {
                     const Look& look = *paints_.emplace(part.primitive, &palette.paint(part)).first->second->look;
                     if (!look.layered())
                         return Solidity::solid;
                     return isGlass(*look.material) && look.material->transmission > solidAlpha ? Solidity::absent
                                                                                                : Solidity::filtered;
                 }}),
      filter_([this](const Hit& hit) {
          const Part& part = hit.surface->part;
          Places place(*part.shape, Int4{} + static_cast<int32_t>(hit.triangle));
          place.shares = splat(Vec2f(hit.barycentrics.y, hit.barycentrics.z));
          return alphaAt(*paints_.at(part.primitive), place)[0] > solidAlpha;
      }) {}

bool Blockers::block(const Vec3f& point, const Vec3f& flatNormal, const Vec3f& direction, float distance) const {
    // Clear of the rounding in both the point and the ray query, on the side that the ray leaves by.
    const double clearance = 2e-5 * glm::length(bounds_.size()) + 2e-6 * glm::length(point);
    const Vec3 start = Vec3(point) + Vec3(flatNormal) * std::copysign(clearance, glm::dot(flatNormal, direction));
    const Ray ray{transformPoint(worldFromEye_, start), transformVector(worldFromEye_, direction), 0,
                  distance - 2 * clearance};
    return std::isfinite(glm::dot(ray.origin, ray.direction)) && rays_.occluded(ray, filter_);
}

Occlusion::Occlusion(const Blockers& blockers, const Shot& shot, std::span<const Draw> draws,
                     const RenderOptions& options)
    : blockers_(blockers), view_(reduced(shot.view, 256 * std::max(options.samples, 4U))),
      eyeFromWorld_(view_.eyeFromWorld()), projection_(view_),
      surroundings_(options.environment.get(), view_.worldFromEye),
      onSurfaces_{options.shadows, options.ambientOcclusion},
      groundHeight_(shot.groundHeight.value_or(blockers.bounds().min.y)),
      pictureSize_(shot.view.size.width, shot.view.size.height) {
    const SamplePattern pattern(options.samples);
    forEachBit(pattern.all(),
               [&](size_t sample) { lampSamples_.push_back(pattern.patch(SampleMask{1} << sample).centre - 0.5F); });
    // About half of them point into the surface, and cost nothing.
    const size_t count = sets * std::clamp(4 * options.samples, 16U, 64U);
    towardsLight_ = lightDirections(surroundings_, count);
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
    const Box& bounds = blockers_.bounds();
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
    forEachFrontSpot(draws, projection_, solidAlpha, [&](const Spots& spots, std::span<const size_t> pixels) {
        const Receivers receivers(spots);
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
                sum += Vec2f(blockers_.block(receiver.position, receiver.flatNormal, direction, reach) ? 0 : weight,
                             weight);
        }
        return sum;
    };
    const auto near = static_cast<float>(ambientReach * glm::length(blockers_.bounds().size()));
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

float Occlusion::shareAt(const Receiver& receiver, Effects effects) const {
    if (!effects.shadows && !effects.ambient)
        return 1;
    Tally tally = gather(receiver);
    // What is thinner than a pixel, or seen through something else, has too few probes and casts more for itself.
    constexpr float enough = 6;
    for (size_t set = 0; set < sets && tally.y + tally.w < enough; set += 5)
        tally += cast(receiver, set, effects);
    const auto share = [](float open, float all) { return all > 0 ? open / all : 1; };
    return bounced + (1 - bounced) * share(tally.x, tally.y) * share(tally.z, tally.w);
}

Float4 Occlusion::lit(const Spots& spots, const Lamp& lamp, Int4 wanted) const {
    Float4 count{};
    for (const Vec2f& offset : lampSamples_) {
        const Spots shifted = spots.shifted(offset);
        const Receivers receivers(shifted);
        const Beams beams = lamp.beamsAt(shifted.position);
        forEachBit(bitsOf(wanted),
                   [&](size_t lane) { count[lane] += reaches(beams, lane, receivers[lane]) ? 1.0F : 0; });
    }
    return count / static_cast<float>(lampSamples_.size());
}

/// The share of the ground in a pixel that a lamp does not reach.
float Occlusion::hiddenGround(const Vec2f& place, const Lamp& lamp) const {
    const auto hidden = std::count_if(lampSamples_.begin(), lampSamples_.end(), [&](const Vec2f& offset) {
        const std::optional<GroundPoint> ground = groundAt(place + offset / pictureSize_);
        return ground && !reaches(lamp.beamsAt(splat(ground->receiver.position)), 0, ground->receiver);
    });
    return static_cast<float>(hidden) / static_cast<float>(lampSamples_.size());
}

float Occlusion::groundShadow(const Vec2f& place, std::span<const Lamp> lamps) const {
    const std::optional<GroundPoint> ground = groundAt(place);
    if (!ground)
        return 0;
    const Receiver& receiver = ground->receiver;
    float all = std::numbers::pi_v<float> * largest(surroundings_.diffuse(splat(receiver.normal)))[0];
    float lost = all * (1 - shareAt(receiver, {true, onSurfaces_.ambient}));
    for (const Lamp& lamp : lamps) {
        const Beams beams = lamp.beamsAt(splat(receiver.position));
        const float lux = largest(beams.lux)[0] * saturate(glm::dot(receiver.normal, beams.towardsLamp[0]));
        all += lux;
        lost += lux > 0 ? lux * (1 - bounced) * hiddenGround(place, lamp) : 0;
    }
    return all > 0 ? lost / all * ground->strength : 0;
}

} // namespace scene::render
