#pragma once

#include "libscene/render/look.h"
#include "libscene/render/surroundings.h"

// What a surface does with light: the model of glTF's appendix B and its material extensions. Directions are unit
// vectors in the eye's space.
namespace scene::render {

/// A finish, seen from one direction. In an even white light, a white finish gives back exactly that light.
class Reflection {
public:
    /// Both must outlive this.
    Reflection(const Finish& finish, const Lanes3& towardsEye);

    /// The radiance sent to the eye, where the share `open` of the surroundings reaches the surface.
    Lanes3 ofSurroundings(const Surroundings& surroundings, Float4 open) const;
    /// The same for each lux from one direction.
    Lanes3 ofLight(const Lanes3& towardsLight) const;
    Lanes3 emitted() const { return finish_.emissive * (1 - coat_); }
    /// The share of the light from behind that passes through.
    Lanes3 transmitted() const { return body_ * (finish_.transmission * underSheen_ * (1 - coat_)); }

private:
    Lanes3 baseOfLight(const Lanes3& towardsLight, const Lanes3& halfway) const;

    const Finish& finish_;
    const Lanes3& towardsEye_;
    Float4 facing_;
    /// The shares of an even light that the specular lobe returns, and that enter the body and keep its colour.
    Lanes3 mirror_;
    Lanes3 body_;
    Lanes3 sheen_;
    Float4 underSheen_ = splat(1);
    Float4 coat_{};
};

} // namespace scene::render
