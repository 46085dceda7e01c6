#pragma once

#include "formats/dae/geometry.h"
#include "formats/phong/material.h"

namespace scene::dae {

class Materials {
public:
    /// All must outlive this.
    Materials(const Document& document, Scene& scene, const Locator& locator, Notes& notes);

    /// The material of each of `parts` under an <instance_geometry> or an <instance_controller>. Only their symbols and
    /// their sets are looked at.
    std::vector<MaterialId> of(Element instance, Element geometry, std::span<const Part> parts);

private:
    /// By the names that an effect gives them, places among a part's texture coordinates.
    using TexCoords = std::map<std::string_view, int>;

    Element materialFor(Element binding, std::string_view symbol);
    Material convert(Element material, const TexCoords& texCoords);

    const Document& document_;
    Scene& scene_;
    Notes& notes_;

    phong::Images images_;
    /// The only material of a file that binds none.
    Element sole_;
    std::map<std::tuple<Element, TexCoords, bool>, MaterialId> converted_;
};

} // namespace scene::dae
