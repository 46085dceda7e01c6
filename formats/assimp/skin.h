#pragma once

#include "formats/assimp/conversion.h"
#include "formats/conventions/skin.h"

namespace scene::assimp {

/// Gathers the bones of one node's meshes into one skin.
class SkinBuilder {
public:
    SkinBuilder(Conversion& conversion, const Placed& owner) : conversion_(conversion), owner_(owner) {}

    /// As many sets as the vertices need, heaviest first and summing to 1. A vertex that no bone moves follows the
    /// mesh's own node.
    std::vector<Influences> influences(const aiMesh& mesh);
    SkinId finish() { return joints_.finish(conversion_.scene); }

private:
    /// Nothing if the bone is no node.
    std::optional<uint16_t> joint(const aiBone& bone);

    Conversion& conversion_;
    const Placed& owner_;
    Joints joints_;
};

} // namespace scene::assimp
