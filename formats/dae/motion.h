#pragma once

#include "formats/conventions/keys.h"
#include "formats/dae/transform.h"

// Curves of any kind as the straight keys of glTF, as many as it takes to follow them.
namespace scene::dae {

/// A node's animated transform, in every clip.
class Motion {
public:
    /// Throws Error past the limit of keys.
    Motion(Stack stack, std::span<const Clip> clips);

    /// Links `node` below `parent`, with the helpers between them that shear and map coordinates need, and adds their
    /// keys to `writers`, of which there is one for each clip.
    void place(Nodes& nodes, NodeId node, NodeId parent, std::span<KeyWriter> writers) const;

    /// A transform with shear is `outer`, after the rotation `inner`.
    struct Pose {
        Trs outer;
        Quat inner{1, 0, 0, 0};
    };

private:
    struct Keys {
        std::vector<double> times;
        std::vector<Pose> poses;
        Interpolation interpolation = Interpolation::linear;
    };

    Pose poseOf(const Mat4& matrix) const;
    void addKeys(NodeId node, bool inner, std::span<KeyWriter> writers) const;

    bool sheared_ = false;
    /// Keys are floats. What lies far from the origin is kept out of them, in transforms before and after.
    Vec3 before_{0};
    Mat4 after_{1};
    Pose rest_;
    std::vector<Keys> keys_;
};

/// A morph's weights: their <source>, and their values at rest.
struct Weights {
    Element source;
    std::vector<double> rest;
};

void animateWeights(NodeId node, const Weights& weights, const Clip& clip, KeyWriter& writer);
void animateVisibility(NodeId node, Element flag, const Clip& clip, KeyWriter& writer);

} // namespace scene::dae
