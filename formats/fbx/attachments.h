#pragma once

#include "formats/fbx/document.h"
#include "libscene/core/components.h"

#include <optional>

// What a model carries besides its geometry. `units` are the metres in one of the file's.
namespace scene::fbx {

Camera cameraOf(const Object& attribute, double units, Dialect dialect);
/// Nothing for an area or a volume light.
std::optional<Light> lightOf(const Object& attribute, double units);
/// A model's custom properties as a JSON object, or empty if it has none.
std::string customProperties(const Object& model);

} // namespace scene::fbx
