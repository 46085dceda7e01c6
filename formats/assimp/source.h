#pragma once

#include "formats/formats.h"

// A first look at a file, for what Assimp would misread, round or forget.
namespace scene::assimp {

struct Source {
    /// What Assimp is given to read. Empty for a whole file that holds nothing, which Assimp would refuse.
    Bytes bytes;
    /// Assimp reads floats, which lose the centimetres of map coordinates. So where this is not empty, it gets each
    /// vertex's index here in place of its position: see `appendStandIn`.
    std::vector<Vec3> positions;

    /// The turn to Y-up, where the format defines it.
    std::optional<Mat3> axes;
    /// Whether that replaces the transform that Assimp gives its root.
    bool replacesRoot = false;

    bool srgbVertexColors = false;
    /// Normals that only repeat the faces' own, as glTF implies without any.
    bool flatNormals = false;
};

/// Throws Error, with the line where there is one, if the file is cut short or malformed.
Source inspectStl(const Bytes& bytes);

/// Assimp ends the name of an STL solid at its first space, so this takes their place.
inline constexpr char spaceInName = '\x1f';

/// Adds `position` to `positions`, and its index to `text`, as three coordinates that floats hold exactly.
inline void appendStandIn(std::string& text, std::vector<Vec3>& positions, const Vec3& position) {
    for (const size_t coordinate : {positions.size() % 0x10000, positions.size() / 0x10000, size_t{0}})
        text.append(" ").append(std::to_string(coordinate));
    positions.push_back(position);
}

inline double indexBehind(const Vec3& standIn) {
    return standIn.x + standIn.y * 0x10000;
}

} // namespace scene::assimp
