#pragma once

#include "libscene/ray/ray.h"
#include "libscene/render/camera.h"

// Finding what rays hit in a scene. Both sides of a triangle are hit; points and lines never are.
namespace scene {

struct PickOptions {
    /// Nothing for the whole stage.
    std::optional<std::vector<NodeId>> branches;
    /// Nothing for the rest pose.
    std::optional<Moment> moment;
    /// As in `Display`.
    uint32_t mask = 0;
    /// The detail level. By default it is the one that `camera` sees, or without that the finest.
    std::optional<uint32_t> level;
    std::optional<CameraOptions> camera;
    /// Casts one ray through this pixel of the camera's picture, from 0,0 at its top left, in place of those given.
    std::optional<Vec2> pixel;
    /// Every hit of each ray, and not only its first.
    bool all = false;
    double maxDistance = infinity;
};

/// One hit. All is in world space but `localPoint`, which is in the node's.
struct Pick {
    /// Its place in the list of rays.
    uint32_t ray = 0;
    NodeId node;
    /// Which of an instanced node's copies.
    uint32_t instance = 0;
    uint32_t primitive = 0;
    uint32_t triangle = 0;
    MaterialId material;
    double distance = 0;
    Vec3 point{0};
    Vec3 localPoint{0};
    /// That of the triangle's front, whichever side the ray met.
    Vec3 normal{0};
};

struct PickReport {
    /// Ray by ray, the nearest first.
    std::vector<Pick> hits;
    Notes notes;
};

/// Casts on all cores. Throws Error for a pixel outside the picture, and as `chooseView` does.
PickReport pick(const Scene& scene, std::span<const Ray> rays, const PickOptions& options);

} // namespace scene
