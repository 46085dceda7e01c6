#pragma once

#include "formats/conventions/frame.h"
#include "formats/fbx/deformers.h"
#include "formats/fbx/visibility.h"
#include "formats/io/options.h"

// From a document to a scene, in steps that run in the order of this file.
namespace scene::fbx {

/// What one of the rig's nodes became.
struct Placed {
    NodeId node;
    /// The node above it that holds `Placement::outer`, if it needs one.
    NodeId outer;
    /// Takes the geometry, the camera or the light: `node`, or a child that can hide without the other children.
    NodeId holder;
    /// By take.
    std::vector<Motion> motions;
};

/// A node whose visibility is animated.
struct Switch {
    NodeId node;
    Shown shown;
};

/// One use of a geometry.
struct Body {
    size_t owner;
    const Object* geometry;
    NodeId node;
    /// Behind each morph target.
    std::vector<Shape> shapes;
};

/// The node of a camera or a light that follows another node.
struct Tracker {
    size_t owner;
    NodeId node;
};

struct Conversion {
    const Document& document;
    const Rig& rig;
    const std::vector<Take>& takes;
    Frame frame;
    /// The input's name, for what has none of its own.
    std::string stem;
    const Locator& locator;
    Notes& notes;

    Scene scene = emptyScene();
    /// In the order of the rig's nodes.
    std::vector<Placed> placed;
    std::vector<Switch> switches;
    std::vector<Body> bodies;
    std::vector<Tracker> trackers;
};

void convertHierarchy(Conversion& conversion);
void convertMeshes(Conversion& conversion);
void convertCamerasAndLights(Conversion& conversion);
void convertTakes(Conversion& conversion);
void carryMovedSkins(Conversion& conversion);
void convertDetailLevels(Conversion& conversion);

/// From a camera's or a light's own space in glTF to its model's node, at one time.
Trs aimOf(const Conversion& conversion, size_t node, const Take& take, double time);

} // namespace scene::fbx
