#pragma once

#include "formats/conventions/skin.h"
#include "formats/dae/document.h"

namespace scene::dae {

/// A <skin>, in the file's own space.
struct Binding {
    /// Throws Error if it reaches past its arrays, or leaves out some of the `vertexCount` vertices.
    Binding(const Document& document, Element skin, size_t vertexCount);

    Mat4 bindShape{1};
    /// Their sids, or their ids if `byId`.
    std::vector<std::string_view> joints;
    bool byId = false;
    std::vector<Mat4> inverseBinds;
    /// The joint after the last stands for the bind shape itself.
    std::vector<JointWeight> jointWeights;
};

/// What an instance draws: a geometry, with the morph and the skin that it goes through, if any.
struct Chain {
    /// From an <instance_geometry> or an <instance_controller>.
    Chain(const Document& document, Element instance);

    Element geometry, morph, skin;
    /// What the instance names, which stands for the whole chain.
    Element head;
};

} // namespace scene::dae
