#include "libscene/ops/compile/flatten.h"

#include <algorithm>
#include <charconv>

namespace scene::compile {
namespace {

/// What may be done to a mesh, from the most to the least.
enum class Editing : uint8_t {
    bake,
    bakeUnscaled,
    inPlace,
    /// An extension or extras may refer to its vertices, or an animation to the mesh, by number.
    none
};

Editing editingOf(const Scene& scene, const Mesh& mesh) {
    if (mesh.pin)
        return Editing::none;
    Editing editing = mesh.foreign ? Editing::inPlace : Editing::bake;
    for (const Primitive& primitive : mesh.primitives) {
        if (primitive.foreign)
            return Editing::none;
        if (!primitive.targets.empty())
            editing = Editing::inPlace;
        if (drawsVolume(scene, primitive))
            editing = std::max(editing, Editing::bakeUnscaled);
    }
    return editing;
}

std::vector<Editing> allowedEditing(const Scene& scene) {
    std::vector<Editing> editings;
    for (const MeshId mesh : scene.meshes.ids())
        editings.push_back(editingOf(scene, scene.meshes[mesh]));
    constexpr std::string_view prefix = "/meshes/";
    for (const AnimationId animation : scene.animations.ids()) {
        for (const Channel& channel : scene.animations[animation].channels) {
            size_t mesh = editings.size();
            if (const std::string& pointer = channel.pointer; pointer.starts_with(prefix))
                std::from_chars(pointer.data() + prefix.size(), pointer.data() + pointer.size(), mesh);
            if (mesh < editings.size())
                editings[mesh] = Editing::none;
        }
    }
    return editings;
}

/// NAME_LOD0 and so on, which game engines gather by their parent.
bool isNamedAsLevel(std::string_view name) {
    std::string_view stem = name;
    while (!stem.empty() && stem.back() >= '0' && stem.back() <= '9')
        stem.remove_suffix(1);
    return stem.size() < name.size() && stem.ends_with("_LOD");
}

/// By node index: whether something else depends on the node.
std::vector<bool> neededNodes(const Scene& scene, std::span<const NodeId> keep) {
    const Nodes& nodes = scene.nodes;
    std::vector<bool> needed(nodes.size());
    const auto needWithAncestors = [&](NodeId node) {
        for (; node && !needed[node.index]; node = nodes.parent(node))
            needed[node.index] = true;
    };
    // The joints of a skin must keep their common root.
    for (const SkinId skin : scene.skins.ids())
        std::ranges::for_each(scene.skins[skin].joints, needWithAncestors);
    for (const NodeId node : nodes.ids())
        if (nodes.traits(node).pin.holds(Dependency::hierarchy))
            needWithAncestors(node);
    for (const AnimationId animation : scene.animations.ids())
        for (const Channel& channel : scene.animations[animation].channels)
            if (channel.node)
                needed[channel.node.index] = true;
    for (const NodeId node : nodes.ids()) {
        if (nodes.traits(node).range == CoverageRange() && !isNamedAsLevel(nodes.name(node)))
            continue;
        needed[node.index] = true;
        if (const NodeId parent = nodes.parent(node))
            needed[parent.index] = true;
    }
    for (const NodeId node : keep)
        needed[node.index] = true;
    return needed;
}

bool hasOnlyTransforms(const Attributes& instances) {
    return std::all_of(instances.begin(), instances.end(), [](const Attribute& attribute) {
        return attribute.semantic == "TRANSLATION" || attribute.semantic == "ROTATION" || attribute.semantic == "SCALE";
    });
}

bool keepsLengths(const Mat4& matrix) {
    const auto isUnit = [&](int axis) { return std::abs(glm::length(Vec3(matrix[axis])) - 1) < 1e-6; };
    return isUnit(0) && isUnit(1) && isUnit(2);
}

class Flattener {
public:
    Flattener(const Geometry& geometry, const CompileOptions& options)
        : geometry_(geometry), nodes_(geometry.pose().scene().nodes),
          editings_(allowedEditing(geometry.pose().scene())),
          needed_(neededNodes(geometry.pose().scene(), options.keep)), meshSeen_(editings_.size()),
          levelSeen_(nodes_.size()) {
        result_.groups.emplace_back();
    }

    Flattening run(std::span<const NodeId> branches, bool rootsStay) && {
        if (!rootsStay)
            result_.groups.front().uses.reserve(nodes_.size());
        for (const NodeId root : branches)
            walk(root, rootsStay);
        while (!levels_.empty())
            for (const NodeId level : std::exchange(levels_, {}))
                walk(level, true);
        return std::move(result_);
    }

private:
    /// Where a node's children stand.
    struct Frame {
        size_t group = 0;
        Mat4 anchorFromNode{1};
    };

    void walk(NodeId root, bool rootStays) {
        const Order& order = geometry_.pose().order();
        std::vector<Frame> frames(1);
        for (const NodeId node : order.branch(root)) {
            frames.resize(order.depth(node) - order.depth(root) + 1);
            const Frame above = frames.back();
            const Mat4 anchorFromNode = nodes_.local(node).under(above.anchorFromNode);
            if ((node == root && rootStays) || stays(node, anchorFromNode)) {
                if (const NodeId anchor = result_.groups[above.group].anchor;
                    node != root && nodes_.parent(node) != anchor)
                    result_.reparentings.push_back({node, anchor, above.anchorFromNode});
                frames.push_back({addGroup(node)});
            } else {
                result_.dissolved.push_back(node);
                addUses(result_.groups[above.group], node, anchorFromNode);
                frames.push_back({above.group, anchorFromNode});
            }
        }
    }

    bool stays(NodeId node, const Mat4& anchorFromNode) const {
        const NodeTraits& traits = nodes_.traits(node);
        if (needed_[node.index] || (nodes_.hasTraits(node) && traits != NodeTraits{.instances = traits.instances}))
            return true;
        if (nodes_.mesh(node))
            return !canMove(node, anchorFromNode);
        return !nodes_.firstChild(node) && !nodes_.name(node).empty();
    }

    bool canMove(NodeId node, const Mat4& anchorFromNode) const {
        const NodeTraits& traits = nodes_.traits(node);
        const Editing editing = editings_[nodes_.mesh(node).index];
        if (traits.skin || traits.foreign || !hasOnlyTransforms(traits.instances))
            return false;
        return editing == Editing::bake ||
               (editing == Editing::bakeUnscaled && traits.instances.empty() && keepsLengths(anchorFromNode));
    }

    size_t addGroup(NodeId anchor) {
        Group& group = result_.groups.emplace_back(Group{anchor});
        const MeshId mesh = nodes_.traits(anchor).pin ? MeshId() : nodes_.mesh(anchor);
        if (mesh && canMove(anchor, Mat4(1))) {
            group.takesOwnMesh = true;
            addUses(group, anchor, Mat4(1));
        } else if (mesh && editings_[mesh.index] != Editing::none) {
            group.unbakedMesh = mesh;
            noteUser(anchor);
        }
        for (const NodeId level : nodes_.traits(anchor).levels) {
            if (nodes_.loose(level) && !levelSeen_[level.index])
                levels_.push_back(level);
            levelSeen_[level.index] = true;
        }
        return result_.groups.size() - 1;
    }

    void addUses(Group& group, NodeId node, const Mat4& anchorFromNode) {
        const MeshId mesh = nodes_.mesh(node);
        if (!mesh)
            return;
        noteUser(node);
        if (nodes_.traits(node).instances.empty())
            group.uses.push_back({mesh, node, glm::dmat4x3(anchorFromNode)});
        else
            for (const Mat4& nodeFromMesh : geometry_.drawn(node).instances)
                group.uses.push_back({mesh, node, glm::dmat4x3(anchorFromNode * nodeFromMesh)});
    }

    void noteUser(NodeId node) {
        if (!meshSeen_[nodes_.mesh(node).index])
            result_.meshUsers.push_back(node);
        meshSeen_[nodes_.mesh(node).index] = true;
    }

    const Geometry& geometry_;
    const Nodes& nodes_;
    std::vector<Editing> editings_;
    std::vector<bool> needed_;
    std::vector<bool> meshSeen_;
    std::vector<bool> levelSeen_;
    std::vector<NodeId> levels_;
    Flattening result_;
};

} // namespace

bool drawsVolume(const Scene& scene, const Primitive& primitive) {
    const auto isThick = [&](MaterialId material) { return material && scene.materials[material].thickness > 0; };
    return isThick(primitive.material) ||
           std::any_of(primitive.variants.begin(), primitive.variants.end(),
                       [&](const VariantMapping& mapping) { return isThick(mapping.material); });
}

Flattening flatten(const Geometry& geometry, std::span<const NodeId> branches, bool rootsStay,
                   const CompileOptions& options) {
    return Flattener(geometry, options).run(branches, rootsStay);
}

} // namespace scene::compile
