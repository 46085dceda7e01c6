#pragma once

#include "libscene/base/math.h"
#include "libscene/picture/picture.h"

#include <memory>

namespace scene {

/// The light that arrives from far away. One can serve many renderers at once.
class Environment;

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
