#pragma once

#include "libscene/core/math.h"
#include "libscene/render/picture.h"

#include <memory>

namespace scene {

/// The light that arrives from far away. Safe to use from several threads.
class Environment {
public:
    Environment() = default;
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;
    virtual ~Environment() = default;

    /// The mean radiance over the reflection of a surface of this roughness, around a unit direction. At roughness 1
    /// that lobe is the cosine, so this is also what a white matt surface facing `direction` gives back.
    virtual Vec3f light(const Vec3f& direction, float roughness) const = 0;
    /// Whether directions are in the eye's space rather than the world's.
    virtual bool followsCamera() const = 0;
};

/// Four white soft boxes in a grey room, placed around the camera so that every view is well lit. It is a formula, and
/// costs nothing to make.
std::shared_ptr<const Environment> studioEnvironment();

/// Linear radiance by longitude and latitude, in rows from straight up. The middle of the picture lies towards +X, and
/// +Z is to the right of that.
struct Panorama {
    PixelSize size;
    std::vector<Vec3f> radiance;
};

/// Blurs `panorama` for each roughness, on all cores.
std::shared_ptr<const Environment> panoramaEnvironment(const Panorama& panorama);

} // namespace scene
