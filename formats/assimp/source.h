#pragma once

#include "formats/fbx/rig.h"
#include "formats/formats.h"

#include <unordered_map>

// A first look at a file, for what Assimp would misread, round or forget.
namespace scene::assimp {

/// The nodes and the animation of an FBX file, which replace Assimp's.
struct FbxScene {
    explicit FbxScene(std::string_view file);

    fbx::Document document;
    fbx::Rig rig;
    std::vector<fbx::Take> takes;
    /// By node, then by take.
    std::vector<std::vector<fbx::Motion>> motions;
};

struct Source {
    /// What Assimp is given to read. Empty for a whole file that holds nothing, which Assimp would refuse.
    Bytes bytes;
    /// Assimp reads floats, which lose the centimetres of map coordinates. So where this is not empty, it gets each
    /// vertex's index here in place of its position: see `appendStandIn`.
    std::vector<Vec3> positions;

    /// Metres in one unit, and the turn to Y-up, where the file states them.
    std::optional<double> units;
    std::optional<Mat3> axes;
    /// Whether those two replace the transform that Assimp gives its root.
    bool replacesRoot = false;

    /// The names that users gave, by the ids that Assimp takes for names.
    std::unordered_map<std::string, std::string> names;
    /// By the id of their node.
    std::unordered_map<std::string, Camera> cameras;

    bool srgbVertexColors = false;
    /// Normals that only repeat the faces' own, as glTF implies without any.
    bool flatNormals = false;
    /// Whether all animations are parts of one.
    bool oneAnimation = false;

    std::unique_ptr<const FbxScene> fbx;
    Notes notes;
};

/// Each throws Error, with the line where there is one, if the file is cut short, malformed or too old.
Source inspectCollada(const Bytes& bytes);
Source inspectFbx(const Bytes& bytes);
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
