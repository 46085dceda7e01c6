#include "formats/fbx/rig.h"

#include "formats/conventions/place.h"
#include "formats/fbx/euler.h"
#include "libscene/base/error.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace scene::fbx {
namespace {

constexpr std::string_view translation = "Lcl Translation";
constexpr std::string_view rotation = "Lcl Rotation";
constexpr std::string_view scaling = "Lcl Scaling";

bool isUniform(const Vec3& scale) {
    return glm::distance(scale, Vec3(scale.x)) <= 1e-6 * std::abs(scale.x);
}

bool sameScales(const Placement& one, const Placement& other) {
    const Vec3 scale = one.joined().scale;
    return !one.isSheared() && !other.isSheared() &&
           glm::distance(scale, other.joined().scale) <= 1e-6 * glm::length(scale);
}

} // namespace

bool Placement::isSheared() const {
    return !isUniform(undo);
}

Rig::Node::Node(const Object& object, std::optional<size_t> above)
    : model(&object), parent(above),
      rest{.translation = object.vector(translation), .scale = object.vector(scaling, Vec3(1))},
      angles(object.vector(rotation)), rotationOffset(object.vector("RotationOffset")),
      rotationPivot(object.vector("RotationPivot")), scalingOffset(object.vector("ScalingOffset")),
      scalingPivot(object.vector("ScalingPivot")) {
    if (const double type = object.number("InheritType", 1); parent && (type == 0 || type == 2))
        inherit = static_cast<Inherit>(type);
    if (object.number("RotationActive", 1) == 0 || object.number("RotationSpaceForLimitOnly") != 0)
        return;
    constexpr std::array orders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    if (const double order = object.number("RotationOrder"); order > 0 && order < orders.size())
        rotationOrder = orders.at(static_cast<size_t>(order));
    preRotation = fromDegrees(object.vector("PreRotation"));
    postRotation = fromDegrees(object.vector("PostRotation"));
}

Rig::Rig(const Document& document) {
    struct Pending {
        const Object* model;
        std::optional<size_t> parent;
        size_t depth;
    };
    std::vector<Pending> pending;
    const auto addChildren = [&](const Object& owner, std::optional<size_t> parent, size_t depth) {
        const std::vector<const Object*> children = owner.parts("Model");
        for (auto child = children.rbegin(); child != children.rend(); ++child)
            pending.push_back({*child, parent, depth});
    };
    const size_t models = document.all("Model").size();
    addChildren(document.root(), {}, 0);
    while (!pending.empty()) {
        const auto [model, parent, depth] = pending.back();
        pending.pop_back();
        if (depth >= models)
            throw Error("node '{}' is its own ancestor", model->name());
        if (nodes_.size() + pending.size() > limits::copiedNodes)
            throw Error(Code::pastLimit, "its models expand past the limit of {} nodes", limits::copiedNodes);
        firstUses_.emplace(model, nodes_.size());
        Node& node = nodes_.emplace_back(*model, parent);
        if (parent && node.inherit != Inherit::whole)
            node.scaleGiver = node.inherit == Inherit::scaleAlongOwnAxes ? parent : nodes_[*parent].scaleGiver;
        addChildren(*model, nodes_.size() - 1, depth + 1);
    }
}

Mat4 Rig::worldAt(size_t node, const Take& take, double time) const {
    Mat4 world(1);
    for (std::optional<size_t> above = node; above; above = parent(*above))
        world = placementOf(*above, take, time).matrix() * world;
    return world;
}

std::optional<size_t> Rig::nodeOf(const Object* model) const {
    const auto found = firstUses_.find(model);
    return found == firstUses_.end() ? std::nullopt : std::optional(found->second);
}

Mat4 Rig::geometric(size_t node) const {
    const Object& object = model(node);
    return Trs{object.vector("GeometricTranslation"), fromDegrees(object.vector("GeometricRotation")),
               object.vector("GeometricScaling", Vec3(1))}
        .matrix();
}

/// The scale along the node's own axes, with what it takes over from above.
Vec3 Rig::ownScale(std::optional<size_t> node, const Take& take, double time) const {
    Vec3 scale(1);
    for (; node; node = nodes_[*node].scaleGiver)
        scale *= take.valueAt(model(*node), scaling, nodes_[*node].rest.scale, time);
    return scale;
}

Placement Rig::placementOf(size_t index, const Take& take, double time) const {
    const Node& node = nodes_[index];
    const Vec3 scale = take.valueAt(*node.model, scaling, node.rest.scale, time);
    const Quat turn = node.preRotation *
                      fromDegrees(take.valueAt(*node.model, rotation, node.angles, time), node.rotationOrder) *
                      glm::conjugate(node.postRotation);
    const Vec3 scaledOrigin = node.scalingOffset + node.scalingPivot * (1.0 - scale);
    const Vec3 origin = take.valueAt(*node.model, translation, node.rest.translation, time) + node.rotationOffset +
                        node.rotationPivot + turn * (scaledOrigin - node.rotationPivot);
    const Vec3 above = node.inherit == Inherit::whole ? Vec3(0) : ownScale(node.parent, take, time);
    // Nothing undoes a scale of zero.
    if (above.x * above.y * above.z == 0)
        return {{origin, turn, scale}};
    return {{origin, turn, scale * ownScale(node.scaleGiver, take, time)}, 1.0 / above};
}

Motion Rig::motionOf(size_t node, const Take& take) const {
    std::vector<double> times;
    bool driven = false;
    for (const std::string_view property : {translation, rotation, scaling}) {
        driven = driven || take.drives(model(node), property);
        take.addSampleTimes(model(node), property, property == rotation, times);
    }
    const std::optional<size_t> parent = nodes_[node].inherit == Inherit::whole ? std::nullopt : nodes_[node].parent;
    bool scaledFromAbove = false;
    for (std::optional<size_t> above = parent; above; above = nodes_[*above].scaleGiver) {
        scaledFromAbove = scaledFromAbove || take.drives(model(*above), scaling);
        take.addSampleTimes(model(*above), scaling, true, times);
    }
    Motion motion;
    if (!driven && !scaledFromAbove)
        return motion;
    for (const double time : take.played(std::move(times))) {
        motion.times.push_back(time - take.start);
        motion.placements.push_back(placementOf(node, take, time));
    }
    const auto rests = [rest = atRest(node)](const Placement& placement) { return sameScales(rest, placement); };
    return !driven && std::ranges::all_of(motion.placements, rests) ? Motion() : motion;
}

} // namespace scene::fbx
