#include "libscene/ops/boxlod/box_error.h"

#include <algorithm>

namespace scene::boxlod {
namespace {

constexpr size_t fewestPoints = 24;
constexpr size_t mostPoints = 1024;
/// Boxes below this fraction of the largest one's size are not looked into.
constexpr double smallBox = 0.125;

/// About `count` points that lie on the members' geometry at all times, from the centre of their box and in its space.
std::vector<Vec3f> samplePointsOf(const BoxError& boxError, const Members& members, const OrientedBox& fit,
                                  size_t count) {
    const Mat4 boxFromWorld = translationMatrix(-fit.box.center()) * Mat4(glm::transpose(fit.worldFromBox));
    const double area = members.appearance().weight;
    std::vector<Vec3f> samplePoints;
    for (size_t member = 0; member < members.size(); member += 1 + members.size() / count) {
        const Leaf& leaf = members[member];
        if (leaf.animated)
            continue;
        const Drawn drawn = drawnBy(boxError.geometry, leaf);
        const Mat4 boxFromShape = boxFromWorld * drawn.world;
        const auto share = static_cast<size_t>(std::fmin(leaf.appearance.weight / area, 1.0) * count);
        for (size_t part = 0; part < drawn.parts.size(); part += 1 + drawn.parts.size() / count) {
            const std::span<const Vec3f> samples = boxError.surfaces.surface(drawn.parts[part]).samples;
            for (const Vec3f& sample : samples.first(std::min(samples.size(), 1 + share / drawn.parts.size())))
                samplePoints.emplace_back(transformPoint(boxFromShape, sample));
        }
    }
    return samplePoints;
}

/// The distance to the nearest sample, or to any that is within `enough`.
float distanceTo(std::span<const Vec3f> samplePoints, const Vec3f& point, float enough) {
    const float enoughSquared = enough > 0 ? enough * enough : 0;
    float least = std::numeric_limits<float>::infinity();
    for (const Vec3f& sample : samplePoints) {
        least = std::min(least, glm::dot(sample - point, sample - point));
        if (least <= enoughSquared)
            break;
    }
    return std::sqrt(least);
}

/// A rectangle on a face.
struct Patch {
    Vec3f center;
    Vec3f halfSize;
};

/// No point of a patch is farther from the geometry than its centre is, plus its radius. Patches that might raise
/// `bound` are halved until they are about as small as the samples are apart.
float raiseBound(float bound, const Vec3f& halfSize, std::span<const Vec3f> samplePoints) {
    std::vector<Patch> patches;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3f toFace(0);
        toFace[axis] = halfSize[axis];
        patches.push_back({toFace, halfSize - toFace});
        patches.push_back({-toFace, halfSize - toFace});
    }
    const float finest = 2 * glm::length(halfSize) / std::sqrt(static_cast<float>(samplePoints.size()));
    while (!patches.empty()) {
        const auto [center, half] = patches.back();
        patches.pop_back();
        const float radius = glm::length(half);
        const float reach = distanceTo(samplePoints, center, bound - radius) + radius;
        if (reach > bound && radius > finest) {
            const int axis = half.x >= half.y && half.x >= half.z ? 0 : half.y >= half.z ? 1 : 2;
            Vec3f step(0);
            step[axis] = half[axis] / 2;
            patches.push_back({center - step, half - step});
            patches.push_back({center + step, half - step});
        } else {
            bound = std::max(bound, reach);
        }
    }
    return bound;
}

} // namespace

double BoxError::upperBound(const Clusters::Cut& cut, std::span<const double> diagonals) const {
    // There is geometry somewhere in each box, so its diagonal is a bound to start from.
    const double largest = *std::max_element(diagonals.begin(), diagonals.end());
    const auto matters = [&](double diagonal) { return diagonal > smallBox * largest; };
    const size_t boxes = std::count_if(diagonals.begin(), diagonals.end(), matters);
    const auto count = std::min(static_cast<size_t>(std::sqrt(effort / (boxes + 1))), mostPoints);
    if (count < fewestPoints)
        return largest;

    double bound = 0;
    for (size_t group = 0; group < cut.size(); ++group) {
        double error = diagonals[group];
        if (error > bound && matters(error)) {
            const OrientedBox fit = fitter.fit(cut[group]);
            if (const std::vector<Vec3f> samplePoints = samplePointsOf(*this, cut[group], fit, count);
                !samplePoints.empty())
                error = std::min<double>(error, raiseBound(bound, fit.box.size() / 2.0, samplePoints));
        }
        bound = std::max(bound, error);
    }
    return bound;
}

} // namespace scene::boxlod
