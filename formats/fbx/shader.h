#pragma once

#include "formats/fbx/textures.h"

namespace scene::fbx {

/// A material's parameters and maps, by names that differ little from program to program: in lower case, without
/// their groups, underscores, or the words around a map's name. So "3dsMax|main|base_color_map" is the map of
/// "basecolor".
class Shader {
public:
    /// The first of these that the material has counts.
    using Names = std::initializer_list<std::string_view>;

    Shader(const Object& material, Textures& textures, std::span<const std::string_view> texCoordNames);

    bool has(std::string_view name) const { return parameters_.contains(name); }
    double number(Names names, double otherwise, size_t part = 0) const;
    Vec3 color(Names names, double otherwise) const;
    /// None if it is switched off.
    phong::Map map(Names names) const;

    /// The pictures of all maps that are switched on.
    std::vector<std::string> references;

private:
    const Record* find(Names names) const;

    std::map<std::string, const Record*, std::less<>> parameters_;
    std::map<std::string, phong::Map, std::less<>> maps_;
};

} // namespace scene::fbx
