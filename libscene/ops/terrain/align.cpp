#include "libscene/ops/terrain/align.h"

#include "libscene/base/error.h"
#include "libscene/base/parallel.h"
#include "libscene/ops/terrain/patches.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace scene {
namespace {

/// What an earlier run leaves to do, by the rounding of vertices and rotations to floats.
constexpr double rounding = 1e-6;

/// The direction of `vector` as projected on the plane with this `normal`, or nothing if it is parallel to that.
std::optional<Vec3> tangentOf(const Vec3& vector, const Vec3& normal) {
    const Vec3 flat = vector - normal * glm::dot(vector, normal);
    const double length = glm::length(flat);
    return length > 1e-6 * glm::length(vector) ? std::optional(flat / length) : std::nullopt;
}

Mat3 axesFrom(const Vec3& x, const Vec3& y) {
    return {x, y, glm::cross(x, y)};
}

/// One body's way to the ground.
class Aligner {
public:
    Aligner(const Terrain& terrain, const Body& body, const AlignOptions& options)
        : terrain_(terrain), body_(body), options_(options), up_(-glm::normalize(options.down)),
          foot_(footOf(body, options.contact)) {}

    std::optional<Mat4> motion() const {
        if (!options_.translate && options_.mode != AlignMode::normal)
            return motionTo({});
        // A body that an earlier run has sunk into a bridge must not fall through it.
        const Vec3 probe = foot_ + up_ * std::max(0.0, -options_.offset);
        if (options_.contact == Contact::footprint && hasSunkFromAbove(probe))
            return Mat4(1);
        const std::optional<Ground> ground = groundAt(terrain_, options_.translate ? probe : pivot(), -up_);
        return ground ? std::optional(motionTo(onOwnSide(*ground))) : std::nullopt;
    }

private:
    /// Whether it is where one of the surfaces above `probe` would put it. At the edge of a bridge, a tilted body sinks
    /// into the ground below.
    bool hasSunkFromAbove(const Vec3& probe) const {
        constexpr int mostLayers = 4;
        Ray ray{probe, up_, 0, body_.axes[1] == up_ ? glm::length(body_.box.size()) : infinity};
        for (int layer = 0; layer < mostLayers; ++layer) {
            const std::optional<Ground> above = terrain_.cast(ray);
            if (!above)
                break;
            if (const std::optional<Ground> top = groundAt(terrain_, above->point, -up_);
                top && motionTo(*top) == Mat4(1))
                return true;
            ray.origin = above->point + up_ * contactTolerance;
        }
        return false;
    }

    /// On a crease, rounding decides which side's normal a ray finds. A body that has one of them keeps it.
    Ground onOwnSide(Ground ground) const {
        const bool rests =
            !options_.translate || std::abs(glm::dot(foot_ - ground.point, up_) - options_.offset) < contactTolerance;
        if (options_.mode != AlignMode::normal || !rests || body_.axes[1] == up_)
            return ground;
        const auto suits = [&](const Vec3& normal) { return glm::distance(limited(normal), body_.axes[1]) < rounding; };
        const OrthoProjection projection(ground.point, -up_);
        constexpr int sides = 16;
        for (int side = 0; side < sides && !suits(ground.normal); ++side) {
            const double angle = 2 * std::numbers::pi * (side + 0.5) / sides;
            const Vec3 beside = projection.unproject(Vec2(std::cos(angle), std::sin(angle)) * contactTolerance, 0);
            if (const std::optional<Ground> other = groundNear(terrain_, beside, -up_); other && suits(other->normal))
                ground.normal = other->normal;
        }
        return ground;
    }
    /// What stays in place when the body only turns: its origin, unless that is far from it.
    Vec3 pivot() const {
        return glm::distance(foot_, body_.origin) <= glm::length(body_.box.size()) ? body_.origin : foot_;
    }

    Mat4 motionTo(const Ground& ground) const {
        const Mat3 axes = axesOn(ground);
        const Vec3 from = options_.translate ? foot_ : pivot();
        const Vec3 to =
            options_.translate ? ground.point + up_ * (options_.offset - sinking(ground.point, axes)) : from;

        const Mat3 change = axes - body_.axes;
        const bool rotates = glm::length(change[0]) + glm::length(change[1]) > rounding;
        if (!rotates && glm::distance(from, to) <= rounding * (1 + glm::length(body_.box.size())))
            return Mat4(1);
        const Mat3 rotation = rotates ? axes * glm::transpose(body_.axes) : Mat3(1);
        Mat4 motion(rotation);
        motion[3] = Vec4(to - rotation * from, 1);
        return motion;
    }

    Mat3 axesOn(const Ground& ground) const {
        switch (options_.mode) {
            case AlignMode::translate: return body_.axes;
            case AlignMode::azimuth: return axesAround(up_);
            case AlignMode::normal:
                return options_.contact == Contact::footprint ? fittedAxes(ground) : axesAround(limited(ground.normal));
            case AlignMode::billboard: break;
        }
        const std::optional<Vec3> forward = tangentOf(options_.azimuth.value_or(-body_.axes[2]), up_);
        return forward ? axesFrom(glm::cross(*forward, up_), up_) : uprightAxes(body_.axes, up_);
    }

    Mat3 axesAround(const Vec3& top) const {
        if (!options_.azimuth)
            return uprightAxes(body_.axes, top);
        const std::optional<Vec3> x = tangentOf(*options_.azimuth, top);
        if (!x)
            throw Error("the azimuth is parallel to the surface's normal, so it gives no heading");
        return axesFrom(*x, top);
    }

    Vec3 limited(const Vec3& normal) const {
        const std::optional<Vec3> downhill = tangentOf(normal, up_);
        if (!downhill || angleBetween(normal, up_) <= options_.maxTilt)
            return normal;
        return up_ * std::cos(options_.maxTilt) + *downhill * std::sin(options_.maxTilt);
    }

    /// Counter-clockwise from above.
    std::array<Vec3, 4> underside(const Vec3& center, const Mat3& axes, double leastWidth = 0) const {
        const Vec3 x = axes[0] * std::max(body_.box.size().x, leastWidth) / 2.0;
        const Vec3 z = axes[2] * std::max(body_.box.size().z, leastWidth) / 2.0;
        return {center - x - z, center - x + z, center + x + z, center + x - z};
    }

    /// The result depends only on the ground, the body's size and the bearing of its X axis, and has that bearing. So a
    /// second run finds the same, even on ground that no tilt fits.
    Mat3 fittedAxes(const Ground& ground) const {
        const auto headed = [&] { return settled(ground, [&](const Vec3& top) { return axesAround(top); }); };
        if (options_.azimuth)
            return headed();
        const auto withBearingOf = [&](const Mat3& axes) {
            const Vec3 side = uprightAxes(axes, up_)[2];
            return settled(ground,
                           [&](const Vec3& top) { return axesFrom(glm::normalize(glm::cross(top, side)), top); });
        };
        if (body_.axes[1] != up_)
            if (const Mat3 own = withBearingOf(body_.axes); glm::distance(own[1], body_.axes[1]) < rounding)
                return own;
        return withBearingOf(headed());
    }

    /// Tilting moves the corners to other ground, so this repeats until they settle, in shorter steps if they rock.
    template <class AxesAround>
    Mat3 settled(const Ground& ground, const AxesAround& around) const {
        constexpr int mostRounds = 48;
        // The corners of a card would lie on one line, and leave its tilt to rounding.
        const double leastWidth = 0.01 * std::max(body_.box.size().x, body_.box.size().z);
        // Objects often stand right on a crease, where rounding would choose the normal.
        const Vec3 beside =
            ground.point + OrthoProjection(Vec3(0), -up_).unproject(Vec2(0.37, 0.93) * contactTolerance, 0);
        Vec3 top = limited(groundNear(terrain_, beside, -up_).value_or(ground).normal);
        double step = 1;
        double misfit = infinity;
        for (int round = 0; round < mostRounds && step * misfit > 1e-9; ++round) {
            std::array<Vec3, 4> contacts = underside(ground.point, around(top), leastWidth);
            for (Vec3& contact : contacts)
                contact = groundNear(terrain_, contact, -up_).value_or(Ground{contact}).point;
            const Vec3 normal = glm::cross(contacts[2] - contacts[0], contacts[3] - contacts[1]);
            if (glm::dot(normal, up_) <= 0)
                break;
            const Vec3 fitted = limited(glm::normalize(normal));
            if (const double before = std::exchange(misfit, glm::distance(top, fitted)); misfit > 0.9 * before)
                step /= 2;
            top = glm::normalize(glm::mix(top, fitted, step));
        }
        return around(top);
    }

    /// The widest gap under the underside, when its centre is at `center`.
    double sinking(const Vec3& center, const Mat3& axes) const {
        if (options_.contact != Contact::footprint)
            return 0;
        const OrthoProjection projection(center, -up_);
        double gap = 0;
        Polygon outline;
        for (const Vec3& corner : underside(center, axes))
            outline.push_back(projection.project(corner));
        if (isSliver(outline, sliverWidth)) {
            for (const Vec3& corner : underside(center, axes))
                gap = std::max(gap, groundNear(terrain_, corner, -up_).value_or(Ground()).distance);
            return gap;
        }
        const LinearFunction bottom = projection.depthOf(center, axes[1]);
        std::vector<Patch> patches = patchesThrough(terrain_, projection, outline);
        keepOneLayer(patches, outline, bottom);
        for (const Patch& patch : patches)
            for (const Vec2& corner : patch.outline)
                gap = std::max(gap, patch.depth(corner) - bottom(corner));
        return gap;
    }

    const Terrain& terrain_;
    const Body& body_;
    const AlignOptions& options_;
    Vec3 up_;
    Vec3 foot_;
};

} // namespace

void checkOptions(const AlignOptions& options) {
    const Vec3 down = unitDirection(options.down, "the direction down");
    if (options.azimuth && !tangentOf(unitDirection(*options.azimuth, "the azimuth"), down))
        throw Error("the azimuth is parallel to the up axis, so it gives no heading");
}

Vec3 footOf(const Body& body, Contact contact) {
    const Vec3 bottom(body.box.center().x, body.box.min.y, body.box.center().z);
    return contact == Contact::origin ? body.origin : body.origin + body.axes * bottom;
}

Mat3 uprightAxes(const Mat3& axes, const Vec3& up) {
    return axesFrom(tangentOf(axes[0], up).value_or(glm::cross(up, axes[2])), up);
}

std::optional<Mat4> alignment(const Terrain& terrain, const Body& body, const AlignOptions& options) {
    return Aligner(terrain, body, options).motion();
}

std::optional<Ground> alignPoints(const Terrain& terrain, std::span<const Vec3> points, const Vec3& base,
                                  const AlignOptions& options, std::span<Vec3> aligned) {
    checkOptions(options);
    const std::optional<Ground> ground = groundAt(terrain, base, glm::normalize(options.down));
    const std::optional<Mat4> motion = alignment(terrain, {.origin = base}, options);
    if (!ground || !motion)
        return std::nullopt;
    const Vec3 shift = options.translate ? transformPoint(*motion, base) : Vec3(0);
    std::transform(points.begin(), points.end(), aligned.begin(),
                   [&](const Vec3& point) { return transformVector(*motion, point) + shift; });
    return ground;
}

std::optional<Ground> projectPoint(const Terrain& terrain, const Vec3& point, const Vec3& direction, const Vec3& down) {
    const std::optional<Ground> under = groundAt(terrain, point, down);
    if (direction == down || (under && under->distance <= 0))
        return under;
    std::optional<Ground> hit = terrain.cast({point, direction});
    // A point that rounding has left just above the surface must not fly off it.
    if (under && under->distance <= contactTolerance && !(hit && hit->distance <= 100 * contactTolerance))
        return under;
    if (hit && glm::dot(hit->normal, direction) > 0)
        hit->normal = -hit->normal;
    return hit;
}

std::vector<size_t> projectPoints(const Terrain& terrain, std::span<const Vec3> points, const Vec3& direction,
                                  const Vec3& down, std::span<Vec3> projected) {
    const Vec3 along = unitDirection(direction, "the direction");
    const Vec3 downwards = unitDirection(down, "the direction down");
    std::vector<uint8_t> landed(points.size());
    parallelFor(points.size(), 1024, [&](size_t index) {
        const std::optional<Ground> ground = projectPoint(terrain, points[index], along, downwards);
        landed[index] = ground ? 1 : 0;
        projected[index] = ground ? ground->point : points[index];
    });
    std::vector<size_t> missed;
    for (size_t index = 0; index < points.size(); ++index)
        if (landed[index] == 0)
            missed.push_back(index);
    return missed;
}

} // namespace scene
