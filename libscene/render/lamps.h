#pragma once

#include "libscene/base/lanes.h"
#include "libscene/render/renderer.h"

// The scene's own lights, as KHR_lights_punctual defines them.
namespace scene::render {

/// The light that one lamp sends to some points.
struct Beams {
    /// Of unit length.
    Lanes3 towardsLamp;
    Float4 distance;
    /// On a surface that faces the lamp.
    Lanes3 lux;
};

/// One light where it stands, in the eye's space.
class Lamp {
public:
    Lamp(const Light& light, const Mat4& eyeFromLight);

    Beams beamsAt(const Lanes3& points) const;
    void dim(float share) { color_ *= share; }

private:
    LightType type_;
    Vec3f color_;
    Vec3f position_;
    Vec3f backwards_;
    float range_;
    float outerCosine_;
    float coneScale_;
};

/// Every active light of the stage, whether or not it is in view or among the shot's branches.
std::vector<Lamp> collectLamps(const Shot& shot);

} // namespace scene::render
