#pragma once

#include "formats/phong/material.h"

namespace scene::obj {

/// What an MTL file says of one material, by keywords in lower case.
struct Statements {
    /// A single number is there three times.
    std::map<std::string, Vec3> values;
    std::map<std::string, phong::Map> maps;
    /// The pictures, in the file's order.
    std::vector<std::string> references;
    /// Blender puts the inputs of its Principled shader under the old keywords.
    bool isBlenders = false;
    /// The Ns that Blender writes for a roughness of 0.
    double smoothest = 1000;
};

Material materialOf(const std::string& name, const Statements& statements, phong::Images& images, Notes& notes);

} // namespace scene::obj
