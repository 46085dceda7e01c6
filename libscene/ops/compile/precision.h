#pragma once

#include "libscene/edit/vertex_data.h"
#include "libscene/picture/picture.h"

#include <functional>

// How coarsely vertices may be stored without changing what is seen. Quantisation and Draco both follow it.
namespace scene::compile {

/// What the rounded primitives of a mesh can bear, in its own space. Meshes that touch in one space, or that share
/// vertices, get the same values, and must be rounded to the same grid.
struct Tolerance {
    /// Around all those meshes. Empty if nothing of the mesh is rounded.
    Box bounds;
    /// The widest step of positions that keeps thin pieces, short edges and the gaps between layers. Zero where the
    /// mesh touches what cannot share its grid.
    double step = infinity;
    /// The most by which a node scales one of its axes more than another, which magnifies errors in normals.
    double stretch = 1;

    /// The step of 16 bits across the bounds.
    double usualStep() const;
};

using IsRounded = std::function<bool(MeshId, const Primitive&)>;

/// By mesh index, from all that `branches` and the current stage draw.
std::vector<Tolerance> tolerancesOf(const Geometry& geometry, std::span<const NodeId> branches,
                                    const IsRounded& isRounded);

/// The size that an encoded image states, if it can be told.
using ImageSizer = std::function<std::optional<PixelSize>(std::span<const std::byte> encoded)>;

/// Safe to use from several threads.
class TexelSizes {
public:
    /// Without a sizer, images are taken to be large.
    TexelSizes(const Scene& scene, ImageSizer sizer) : scene_(scene), sizer_(std::move(sizer)) {}

    /// The widest step for one of a primitive's TEXCOORD attributes: an eighth of the smallest texel that it places,
    /// under any variant. Zero if that cannot be known.
    double stepFor(const Primitive& primitive, std::string_view semantic);

private:
    double sideOf(ImageId image);

    const Scene& scene_;
    ImageSizer sizer_;
    Memo<ImageId, double> sides_;
};

} // namespace scene::compile
