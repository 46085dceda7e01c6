#pragma once

#include "formats/dae/document.h"

// Cameras and lights. Both face their node's -Z, as in glTF.
namespace scene::dae {

Camera readCamera(const Document& document, Element element);
/// Nothing for an ambient light.
std::optional<Light> readLight(const Document& document, Element element);

} // namespace scene::dae
