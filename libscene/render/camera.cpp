#include "libscene/render/camera.h"

#include <cmath>

namespace scene {
namespace {

constexpr double defaultFov = 35 * std::numbers::pi / 180;
/// The fraction of the picture's width or height that a framed subject takes.
constexpr double fill = 0.9;

double aspectOf(PixelSize size) {
    return static_cast<double>(size.width) / size.height;
}

/// The smallest extent of the picture's shape that holds `extent`.
Vec2 widened(const Vec2& extent, PixelSize size) {
    return Vec2(aspectOf(size), 1) * std::max(extent.y, extent.x / aspectOf(size));
}

Vec3 towardsEye(Side side) {
    const std::array<Vec3, 7> directions{
        {{0, 0, 1}, {0, 0, -1}, {-1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0.55, 0.42, 0.8}}};
    return directions.at(static_cast<size_t>(side));
}

Mat4 orientation(const Vec3& backwards, const std::optional<Vec3>& wantedUp) {
    if (!(glm::length(backwards) > 0))
        throw Error("the camera has no direction: its eye is at its target");
    const Vec3 back = glm::normalize(backwards);
    const bool vertical = std::hypot(back.x, back.z) < 1e-9;
    const Vec3 right =
        glm::cross(glm::normalize(wantedUp.value_or(vertical ? Vec3(0, 0, -back.y) : Vec3(0, 1, 0))), back);
    if (!(glm::length(right) > 1e-10))
        throw Error("the camera's up direction must lie across its line of sight");
    return Mat3(glm::normalize(right), glm::normalize(glm::cross(back, right)), back);
}

Box measured(const Subject& subject, const Mat4& spaceFromWorld) {
    const Box box = subject(spaceFromWorld);
    if (box.empty())
        throw CheckFailed("nothing to show: there is no visible geometry");
    return box;
}

/// Where an eye at `eyeZ` sees equal room on both sides. Along the axis that has room to spare, that is not the middle
/// of the fit, which would push a flat subject's far edge to one side. Two shears of the subject, `upper` and `lower`,
/// tell the depth of its outermost points, so this needs no further pass over the vertices.
Vec2 seenMiddle(const Box& upper, const Box& lower, const Vec2& slope, double eyeZ) {
    const Vec2 toHigh = eyeZ - Vec2(upper.max - lower.max) / (2.0 * slope);
    const Vec2 toLow = eyeZ - Vec2(upper.min - lower.min) / (2.0 * slope);
    return glm::mix(Vec2(upper.min + lower.min), Vec2(upper.max + lower.max), toLow / (toLow + toHigh)) * 0.5;
}

/// The eye's position, along the view's own axes, from which the subject just fits. The picture's edges are four planes
/// of known slope, and each is pushed until it touches the subject; shearing makes that a question about a box.
Vec3 perspectiveFit(const View& view, const Subject& subject, const std::optional<Vec3>& target) {
    const Vec2 slope = view.halfExtent * fill;
    const auto sheared = [&](double sign) {
        Mat4 shear(1);
        shear[2] = Vec4(slope * sign, 1, 0);
        return measured(subject, shear * view.eyeFromWorld());
    };
    const Box upper = sheared(1);
    const Box lower = sheared(-1);
    const Vec2 high = upper.max;
    const Vec2 low = lower.min;
    const Vec2 centre = target ? Vec2(transformPoint(view.eyeFromWorld(), *target)) : (high + low) * 0.5;
    const Vec2 distance = glm::max(high - centre, centre - low) / slope;
    const double size = glm::length(upper.size());
    const double eyeZ = std::max({distance.x, distance.y, upper.max.z + (size > 0 ? size * 0.01 : 1)});
    return {target ? centre : seenMiddle(upper, lower, slope, eyeZ), eyeZ};
}

/// Sets the extent, and returns the eye's position along the view's own axes.
Vec3 orthographicFit(View& view, const Subject& subject, const std::optional<Vec3>& onAxis) {
    const Box box = measured(subject, view.eyeFromWorld());
    const Vec2 centre = onAxis ? transformPoint(view.eyeFromWorld(), *onAxis) : box.center();
    const Vec2 extent = glm::max(Vec2(box.max) - centre, centre - Vec2(box.min)) / fill;
    view.halfExtent = widened(extent == Vec2(0) ? Vec2(1) : extent, view.size);
    return {centre, box.max.z + view.halfExtent.y};
}

} // namespace

View aimedView(const CameraOptions& options, const Subject& subject) {
    checkPictureSize(options.size);
    View view{.size = options.size, .orthographic = options.orthographic};
    view.halfExtent = Vec2(aspectOf(view.size), 1) * std::tan(options.fov.value_or(defaultFov) / 2);
    Vec3 eye;
    if (options.eye) {
        eye = *options.eye;
        const Vec3 back = eye - (options.target ? *options.target : measured(subject, Mat4(1)).center());
        view.worldFromEye = orientation(back, options.up);
        if (view.orthographic && options.fov)
            view.halfExtent *= glm::length(back);
        else if (view.orthographic)
            orthographicFit(view, subject, eye);
    } else {
        view.worldFromEye = orientation(towardsEye(options.side), options.up);
        eye = transformPoint(view.worldFromEye, view.orthographic ? orthographicFit(view, subject, options.target)
                                                                  : perspectiveFit(view, subject, options.target));
    }
    view.worldFromEye[3] = Vec4(eye, 1);
    return view;
}

View viewOfCamera(const Pose& pose, const CameraOptions& options) {
    checkPictureSize(options.size);
    const Scene& scene = pose.scene();
    const CameraId id = scene.nodes.traits(options.node).camera;
    if (!id)
        throw Error("node {} has no camera", scene.nodes.describe(options.node));
    const Mat4& world = pose.world(options.node);
    View view{.worldFromEye = orientation(world[2], world[1]), .size = options.size};
    view.worldFromEye[3] = world[3];
    if (const auto& lens = scene.cameras[id].perspective) {
        view.halfExtent = Vec2(options.fov ? 0 : lens->aspectRatio, 1) * std::tan(options.fov.value_or(lens->yFov) / 2);
        view.zNear = lens->zNear;
        view.zFar = lens->zFar;
    } else if (const auto& box = scene.cameras[id].orthographic) {
        view.orthographic = true;
        view.halfExtent = glm::abs(Vec2(box->xMag, box->yMag));
        view.zNear = box->zNear;
        view.zFar = box->zFar;
    }
    view.halfExtent = widened(view.halfExtent, view.size);
    if (!(view.halfExtent.y > 0 && view.zNear < view.zFar))
        throw Error("the camera of node {} has an empty field of view", scene.nodes.describe(options.node));
    return view;
}

Mat4 View::eyeFromWorld() const {
    return Mat4(glm::transpose(Mat3(worldFromEye))) * translationMatrix(-eye());
}

Subject subjectOf(const Geometry& geometry, std::span<const NodeId> branches, const Display& display) {
    return [&geometry, roots = std::vector(branches.begin(), branches.end()), display](const Mat4& spaceFromWorld) {
        Box box;
        traverse(geometry.pose(), roots, display, [&](const Visit& visit) {
            addBounds(box, geometry.drawn(visit.node, visit.world), spaceFromWorld);
            return Directive::proceed;
        });
        return box;
    };
}

View chooseView(const Pose& pose, const CameraOptions& options, const Subject& subject) {
    return options.node ? viewOfCamera(pose, options) : aimedView(options, subject);
}

SightLine sightLine(const View& view, const Vec2& position) {
    const Vec2 offset =
        (position / Vec2(view.size.width, view.size.height) * 2.0 - 1.0) * Vec2(1, -1) * view.halfExtent;
    if (view.orthographic)
        return {transformPoint(view.worldFromEye, Vec3(offset, 0)), view.forward(), view.zNear, view.zFar};
    const Vec3 direction = transformVector(view.worldFromEye, Vec3(offset, -1));
    const double length = glm::length(direction);
    return {view.eye(), direction / length, view.zNear * length, view.zFar * length};
}

double coverage(const View& view, const Box& box) {
    if (box.empty())
        return 0;
    const double radius = glm::length(box.size()) / 2;
    if (view.orthographic)
        return radius / view.halfExtent.y;
    const double distance = glm::distance(view.eye(), box.center());
    if (distance <= radius)
        return std::numeric_limits<float>::max();
    return radius / std::sqrt((distance - radius) * (distance + radius)) / view.halfExtent.y;
}

Box visitedBounds(std::span<const Box> branchBounds, const Pose& pose, const Visit& visit) {
    const Box& box = branchBounds[visit.node.index];
    const Mat4& usual = pose.world(visit.node);
    if (box.empty() || visit.world == usual || glm::determinant(usual) == 0)
        return box;
    return transformBox(visit.world * glm::inverse(usual), box);
}

std::function<double(const Visit&)> coverageIn(const View& view, const Geometry& geometry) {
    const LazyBytes bounds([&geometry] { return Bytes::owning(looseBranchBounds(geometry)); });
    return [view, bounds, &pose = geometry.pose()](const Visit& visit) {
        return coverage(view, visitedBounds(bounds.get().as<Box>(), pose, visit));
    };
}

} // namespace scene
