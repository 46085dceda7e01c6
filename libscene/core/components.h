#pragma once

#include "libscene/base/math.h"
#include "libscene/core/storage.h"

#include <numbers>

// Cameras, lights and sounds, with glTF's meanings and defaults. Each faces its node's -Z. Angles are radians.
namespace scene {

struct Perspective {
    double yFov = 1;
    /// Zero to take the viewport's.
    double aspectRatio = 0;
    double zNear = 0.1;
    double zFar = infinity;
};

struct Orthographic {
    /// Half the view's width and height.
    double xMag = 1;
    double yMag = 1;
    double zNear = 0;
    double zFar = 1;
};

/// Exactly one of the two projections is set.
struct Camera {
    std::string name;
    std::string_view source;
    std::optional<Perspective> perspective;
    std::optional<Orthographic> orthographic;
};

enum class LightType : uint8_t { directional, point, spot };

struct Light {
    std::string name;
    std::string_view source;
    LightType type = LightType::point;
    Vec3 color{1};
    /// Lux for a directional light, candela for the others.
    double intensity = 1;
    double range = infinity;
    double innerConeAngle = 0;
    double outerConeAngle = std::numbers::pi / 4;
};

/// An encoded sound file: in `view`, or else in `data`.
struct Audio {
    std::string name;
    std::string_view source;
    std::string mimeType;
    ViewId view;
    Resource data;
};

/// How a piece of audio is played.
struct Sound {
    std::string name;
    std::string_view source;
    AudioId audio;
    double gain = 1;
    double playbackRate = 1;
    bool loop = false;
    bool autoplay = false;
};

enum class EmitterType : uint8_t { global, positional };
enum class EmitterShape : uint8_t { omnidirectional, cone };
enum class DistanceModel : uint8_t { linear, inverse, exponential };

struct Emitter {
    std::string name;
    std::string_view source;
    EmitterType type = EmitterType::positional;
    double gain = 1;
    std::vector<SoundId> sounds;

    EmitterShape shape = EmitterShape::omnidirectional;
    /// Full angles.
    double coneInnerAngle = 2 * std::numbers::pi;
    double coneOuterAngle = 2 * std::numbers::pi;
    double coneOuterGain = 0;
    DistanceModel distanceModel = DistanceModel::inverse;
    /// Zero for no limit.
    double maxDistance = 0;
    double refDistance = 1;
    double rolloffFactor = 1;
};

} // namespace scene
