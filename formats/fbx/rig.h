#pragma once

#include "formats/fbx/take.h"
#include "libscene/core/transform.h"

namespace scene::fbx {

/// A node's transform, with its pivots and offsets worked in. A node that does not inherit its parent's scale as it is
/// has it undone between its translation and its rotation.
struct Placement {
    Trs own;
    Vec3 undo{1};

    /// Whether it takes two transforms without shear: `outer` times `inner`. If not, it is `joined`.
    bool isSheared() const;
    Trs outer() const { return {.translation = own.translation, .scale = undo}; }
    Trs inner() const { return {.rotation = own.rotation, .scale = own.scale}; }
    Trs joined() const { return {own.translation, own.rotation, own.scale * undo}; }
    Mat4 matrix() const { return outer().matrix() * inner().matrix(); }
};

/// A node's placements in one take. Empty if it keeps still.
struct Motion {
    /// In seconds from the take's start.
    std::vector<double> times;
    std::vector<Placement> placements;
};

/// The hierarchy of models, in the file's own units and axes.
class Rig {
public:
    /// `document` must outlive this. Throws Error if the hierarchy has a cycle, or expands past the limit.
    explicit Rig(const Document& document);

    /// Nodes are numbered in depth-first order.
    size_t size() const { return nodes_.size(); }
    const Object& model(size_t node) const { return *nodes_[node].model; }
    std::optional<size_t> parent(size_t node) const { return nodes_[node].parent; }
    Placement atRest(size_t node) const { return placementOf(node, Take(), 0); }
    /// The first node of a model. Nothing if it is not in the hierarchy.
    std::optional<size_t> nodeOf(const Object* model) const;
    Mat4 worldAt(size_t node, const Take& take, double time) const;
    /// Moves the node's geometry, but not its children.
    Mat4 geometric(size_t node) const;
    /// Sampled so finely that straight lines between the samples are exact at each frame.
    Motion motionOf(size_t node, const Take& take) const;

private:
    /// FBX's InheritType.
    enum class Inherit : uint8_t { scaleAlongOwnAxes, whole, allButParentsScale };

    struct Node {
        explicit Node(const Object& object, std::optional<size_t> above);

        const Object* model;
        std::optional<size_t> parent;
        Inherit inherit = Inherit::whole;
        /// The node whose `ownScale` multiplies this one's.
        std::optional<size_t> scaleGiver;
        std::string_view rotationOrder = "xyz";
        Trs rest;
        Vec3 angles{0};
        Quat preRotation{1, 0, 0, 0};
        Quat postRotation{1, 0, 0, 0};
        Vec3 rotationOffset, rotationPivot, scalingOffset, scalingPivot;
    };

    Vec3 ownScale(std::optional<size_t> node, const Take& take, double time) const;
    Placement placementOf(size_t index, const Take& take, double time) const;

    std::vector<Node> nodes_;
    std::unordered_map<const Object*, size_t> firstUses_;
};

} // namespace scene::fbx
