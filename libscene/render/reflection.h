#pragma once

#include "libscene/render/environment.h"
#include "libscene/render/look.h"

#include <glm/ext/matrix_float3x3.hpp>

// What a surface does with light: the model of glTF's appendix B and its material extensions. Directions are unit
// vectors in the eye's space.
namespace scene::render {

/// An environment as one view meets it.
class Surroundings {
public:
    /// `environment` may be null, for darkness. It must outlive this.
    Surroundings(const Environment* environment, const Mat4& worldFromEye);

    Vec3f light(const Vec3f& direction, float roughness) const {
        if (environment_ == nullptr)
            return Vec3f(0);
        return environment_->light(turned_ ? worldFromEye_ * direction : direction, roughness);
    }

private:
    const Environment* environment_;
    bool turned_;
    glm::mat3 worldFromEye_;
};

/// One finish, seen from one direction. In an even white light, a white finish gives back exactly that light.
class Reflection {
public:
    /// `finish` must outlive this.
    Reflection(const Finish& finish, const Vec3f& towardsEye);

    /// The radiance sent to the eye, where the share `open` of the surroundings reaches the surface.
    Vec3f ofSurroundings(const Surroundings& surroundings, float open) const;
    /// The same for each lux from one direction.
    Vec3f ofLight(const Vec3f& towardsLight) const;
    Vec3f emitted() const { return finish_.emissive * (1 - coat_); }
    /// The share of the light from behind that passes through.
    Vec3f transmitted() const { return body_ * (finish_.transmission * underSheen_ * (1 - coat_)); }

private:
    Vec3f baseOfLight(const Vec3f& towardsLight, const Vec3f& halfway) const;

    const Finish& finish_;
    Vec3f towardsEye_;
    float facing_;
    /// The shares of an even light that the specular lobe returns, and that enter the body and keep its colour.
    Vec3f mirror_{0};
    Vec3f body_{0};
    Vec3f sheen_{0};
    float underSheen_ = 1;
    float coat_ = 0;
};

} // namespace scene::render
