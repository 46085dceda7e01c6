#pragma once

#include "formats/hoverware/objects.h"

namespace scene::hoverware {

/// The meshes and materials of shapes, in our right-handed space. Each is made once.
class Meshes {
public:
    /// Both must outlive this.
    Meshes(Scene& scene, Notes& notes) : scene_(scene), notes_(notes) {}

    /// None, with a note, if the shape's data draws nothing. A `mirrored` use shows the shape's other side, as it does
    /// in HoverWare. Throws Error with the shape's place if it is not finite or past the limit.
    MeshId of(const Object& shape, bool mirrored);

private:
    MeshId make(const Object& shape, bool mirrored);
    MaterialId materialOf(const Appearance& appearance, bool hasColors, bool hasAlpha);

    Scene& scene_;
    Notes& notes_;
    std::map<std::pair<const Object*, bool>, MeshId> meshes_;
    std::map<std::vector<double>, MaterialId> materials_;
    size_t vertexCount_ = 0;
};

} // namespace scene::hoverware
