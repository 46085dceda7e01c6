#pragma once

#include "libscene/base/lanes.h"
#include "libscene/render/renderer.h"

#include <glm/ext/matrix_float3x3.hpp>

namespace scene {

class Environment {
public:
    Environment() = default;
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;
    virtual ~Environment() = default;

    /// The mean radiance over the reflection of a surface of this roughness, around a unit direction.
    virtual render::Lanes3 reflected(const render::Lanes3& direction, render::Float4 roughness) const = 0;
    /// What a white matt surface gives back. At roughness 1 the reflection's lobe is the cosine, so the two agree.
    virtual render::Lanes3 diffuse(const render::Lanes3& normal) const { return reflected(normal, render::splat(1)); }
    /// Whether directions are in the eye's space rather than the world's.
    virtual bool followsCamera() const = 0;
};

namespace render {

/// An environment as one view meets it: directions are in the eye's space.
class EnvironmentLight {
public:
    /// `environment` may be null, for darkness. It must outlive this.
    EnvironmentLight(const Environment* environment, const Mat4& worldFromEye)
        : environment_(environment), turns_(environment != nullptr && !environment->followsCamera()),
          worldFromEye_(Mat3(worldFromEye)) {}

    Lanes3 reflected(const Lanes3& direction, Float4 roughness) const {
        return environment_ != nullptr ? environment_->reflected(turned(direction), roughness) : Lanes3();
    }
    Lanes3 diffuse(const Lanes3& normal) const {
        return environment_ != nullptr ? environment_->diffuse(turned(normal)) : Lanes3();
    }

private:
    Lanes3 turned(const Lanes3& direction) const { return turns_ ? transformed(worldFromEye_, direction) : direction; }

    const Environment* environment_;
    bool turns_;
    glm::mat3 worldFromEye_;
};

} // namespace render
} // namespace scene
