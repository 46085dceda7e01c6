#pragma once

#include "libscene/picture/picture.h"
#include "libscene/query/bounds.h"

#include <array>

namespace scene {

/// Where a picture is taken from. The eye looks along its -Z, with +Y up.
struct View {
    /// A rotation and a translation.
    Mat4 worldFromEye{1};
    PixelSize size;
    bool orthographic = false;
    /// Half the picture's width and height, in metres: one metre ahead, unless it is orthographic.
    Vec2 halfExtent{1};
    /// Only what lies between these distances ahead is seen.
    double zNear = 0;
    double zFar = infinity;

    Vec3 eye() const { return worldFromEye[3]; }
    Vec3 forward() const { return -Vec3(worldFromEye[2]); }
    Vec3 up() const { return worldFromEye[1]; }
    Mat4 eyeFromWorld() const;
};

/// The side that the camera looks at. A model's front faces +Z, and `right` is seen from +X.
enum class Side : uint8_t { front, back, left, right, top, bottom, threeQuarters };

inline constexpr std::array<std::string_view, 7> sideNames{"front", "back",   "left",          "right",
                                                           "top",   "bottom", "three-quarters"};

/// What is not given is chosen so that the subject fills the picture.
struct CameraOptions {
    PixelSize size{1024, 1024};
    /// A node with a camera. Of the options below, only `fov` then counts.
    NodeId node;
    std::optional<Vec3> eye;
    std::optional<Vec3> target;
    std::optional<Vec3> up;
    /// Vertical, in radians. With `orthographic` and `eye`, the picture is as high as this angle is at the target.
    std::optional<double> fov;
    /// Used without `eye`.
    Side side = Side::threeQuarters;
    bool orthographic = false;
};

/// What a picture should hold: it gives the tight box around that, in the space that an affine matrix leads to.
using Subject = std::function<Box(const Mat4& spaceFromWorld)>;

/// What `branches` draw. `geometry` must outlive the result.
Subject subjectOf(const Geometry& geometry, std::span<const NodeId> branches, const Display& display);

/// The view that all options but `node` describe. Throws Error if they give no direction, and CheckFailed if the
/// subject is needed and is empty.
View aimedView(const CameraOptions& options, const Subject& subject);

/// The view through the camera of `options.node`. It keeps its whole frame: a picture of another shape shows more
/// around it. Throws Error if the node has no camera, or one that sees nothing.
View viewOfCamera(const Pose& pose, const CameraOptions& options);

/// Whichever of those two the options ask for.
View chooseView(const Pose& pose, const CameraOptions& options, const Subject& subject);

/// What is seen through one point of a picture, in world space: the origin plus `start` to `end` times the direction.
struct SightLine {
    Vec3 origin;
    /// Of unit length.
    Vec3 direction;
    double start;
    double end;
};

/// `position` is in pixels from the top left corner, so the first pixel's centre is at (0.5, 0.5).
SightLine sightLine(const View& view, const Vec2& position);

/// The projected diameter of the sphere around `box`, as if it were straight ahead, over the picture's height. It is
/// huge but finite from inside the sphere, and zero for an empty box.
double coverage(const View& view, const Box& box);

/// A node's box from `looseBranchBounds`, moved to where this visit finds it: shared detail levels stand in many
/// places.
Box visitedBounds(std::span<const Box> branchBounds, const Pose& pose, const Visit& visit);

/// A function for `Display::coverage`. It finds the branches' bounds when first asked. `geometry` must outlive it.
std::function<double(const Visit&)> coverageIn(const View& view, const Geometry& geometry);

} // namespace scene
