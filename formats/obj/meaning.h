#pragma once

#include "formats/classic/material.h"

namespace scene::obj {

/// What an MTL file says of one material, by keywords in lower case.
struct Statements {
    /// A single number is there three times.
    std::map<std::string, Vec3> values;
    std::map<std::string, classic::Map> maps;
    /// The pictures, in the file's order.
    std::vector<std::string> references;
    /// Blender puts the inputs of its Principled shader under the old keywords.
    bool isBlenders = false;
};

Material materialOf(const std::string& name, const Statements& statements, classic::Images& images, Notes& notes);

} // namespace scene::obj
