#pragma once

#include "formats/fbx/textures.h"

namespace scene::fbx {

/// Adds each material to the scene when it is first asked for.
class Materials {
public:
    /// All must outlive this.
    Materials(const Document& document, Scene& scene, const Locator& locator, Notes& notes)
        : dialect_(document.dialect()), scene_(scene), notes_(notes), textures_(document, scene, locator, notes) {}

    /// Textures name their coordinates, so a material depends on the mesh that it is on.
    MaterialId of(const Object& material, std::span<const std::string_view> texCoordNames);
    /// For faces that have none: grey, or white where that would darken the colours of the vertices.
    MaterialId plain(bool colored);

private:
    Dialect dialect_;
    Scene& scene_;
    Notes& notes_;
    Textures textures_;
    std::map<std::pair<const Object*, std::vector<int>>, MaterialId> converted_;
    std::map<bool, MaterialId> plain_;
};

} // namespace scene::fbx
