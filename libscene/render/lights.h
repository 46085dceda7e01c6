#pragma once

#include "libscene/base/lanes.h"
#include "libscene/render/renderer.h"

// The scene's own lights, as KHR_lights_punctual defines them.
namespace scene::render {

/// What one light sends to some points.
struct IncidentLight {
    /// Of unit length.
    Lanes3 towardsLight;
    Float4 distance;
    /// On a surface that faces the light.
    Lanes3 lux;
};

/// One light where it stands, in the eye's space.
class PunctualLight {
public:
    PunctualLight(const Light& light, const Mat4& eyeFromLight);

    IncidentLight incidentAt(const Lanes3& points) const;
    void dim(float fraction) { color_ *= fraction; }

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
std::vector<PunctualLight> collectLights(const Shot& shot);

} // namespace scene::render
