#pragma once

#include "libscene/render/environment.h"
#include "libscene/render/shading_material.h"

// What a surface does with light: the model of glTF's appendix B and its material extensions. Directions are unit
// vectors in the eye's space.
namespace scene::render {

/// A material, seen from one direction. In an even white light, a white one gives back exactly that light.
class Bsdf {
public:
    /// Both must outlive this.
    Bsdf(const MaterialInputs& inputs, const Lanes3& towardsEye);

    /// The radiance sent to the eye, where the fraction `open` of the environment reaches the surface.
    Lanes3 ofEnvironment(const EnvironmentLight& environment, Float4 open) const;
    /// The same for each lux from one direction.
    Lanes3 ofLight(const Lanes3& towardsLight) const;
    Lanes3 emitted() const { return inputs_.emissive * (1 - coat_); }
    /// The fraction of the light from behind that passes through.
    Lanes3 transmitted() const { return body_ * (inputs_.transmission * underSheen_ * (1 - coat_)); }

private:
    Lanes3 baseOfLight(const Lanes3& towardsLight, const Lanes3& halfway) const;

    const MaterialInputs& inputs_;
    const Lanes3& towardsEye_;
    Float4 facing_;
    /// The fractions of an even light that the specular lobe returns, and that enter the body and keep its colour.
    Lanes3 mirror_;
    Lanes3 body_;
    Lanes3 sheen_;
    Float4 underSheen_ = splat(1);
    Float4 coat_{};
};

} // namespace scene::render
