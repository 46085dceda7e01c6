#include "tests/support/invariants.h"

#include "libscene/query/order.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace scene::test {
namespace {

bool finite(const Mat4& matrix) {
    const Vec4 sum = matrix * Vec4(1);
    return std::isfinite(sum.x + sum.y + sum.z + sum.w);
}

class Checker {
public:
    explicit Checker(const Scene& scene) : scene_(scene), nodes_(scene.nodes), order_(scene.nodes) {}

    std::vector<std::string> run() {
        checkSiblings({}, nodes_.roots());
        for (const NodeId node : order_.all())
            checkNode(node);
        for (const StageId stage : scene_.stages.ids())
            checkStage(stage);
        for (const AnimationId animation : scene_.animations.ids())
            checkAnimation(scene_.animations[animation]);
        for (const AccessorId accessor : scene_.accessors.ids())
            checkAccessor(accessor);
        return std::move(faults_);
    }

private:
    template <class Tag>
    bool expect(bool holds, Id<Tag> id, std::string_view rule) {
        if (!holds)
            faults_.push_back(fmt::format("#{}: {}", id.index, rule));
        return holds;
    }
    template <class T>
    static bool noneOrIn(Id<T> id, const Table<T>& table) {
        return !id || id.index < table.size();
    }
    bool exists(NodeId node) const { return node.index < nodes_.size() && !nodes_.removed(node); }

    void checkSiblings(NodeId parent, Nodes::Siblings siblings) {
        NodeId previous;
        for (const NodeId node : siblings) {
            expect(exists(node), node, "a linked node is not removed");
            expect(nodes_.parent(node) == parent, node, "a child links back to its parent");
            expect(nodes_.previousSibling(node) == previous, node, "a node links back to its previous sibling");
            previous = node;
        }
        expect(!parent || nodes_.lastChild(parent) == previous, parent, "a parent knows its last child");
    }

    void checkNode(NodeId node) {
        checkSiblings(node, nodes_.children(node));
        const Transform& local = nodes_.local(node);
        if (expect(finite(local.matrix()), node, "a node's transform is finite"))
            expect(decompose(local.matrix()).has_value(), node, "a node's transform has no shear");

        const NodeTraits& traits = nodes_.traits(node);
        expect(noneOrIn(traits.camera, scene_.cameras) && noneOrIn(traits.light, scene_.lights) &&
                   noneOrIn(traits.material, scene_.materials),
               node, "a node's camera, light and material exist");
        for (const NodeId level : traits.levels)
            expect(exists(level) && nodes_.loose(level), node, "a node's detail levels are loose nodes");

        const MeshId mesh = nodes_.mesh(node);
        expect(mesh || (!traits.skin && traits.weights.empty() && traits.instances.empty()), node,
               "only a node with a mesh has a skin, weights or instances");
        if (mesh && expect(noneOrIn(mesh, scene_.meshes), node, "a node's mesh exists"))
            checkMesh(mesh);
        if (traits.skin && expect(noneOrIn(traits.skin, scene_.skins), node, "a node's skin exists"))
            checkSkin(node, scene_.skins[traits.skin]);
    }

    void checkMesh(MeshId mesh) {
        for (const Primitive& primitive : scene_.meshes[mesh].primitives) {
            expect(noneOrIn(primitive.material, scene_.materials), mesh, "a mesh's materials exist");
            expect(noneOrIn(primitive.indices, scene_.accessors), mesh, "a mesh's indices exist");
            for (const Attribute& attribute : primitive.attributes)
                expect(attribute.accessor.index < scene_.accessors.size(), mesh, "a mesh's attributes exist");
        }
    }

    void checkSkin(NodeId user, const Skin& skin) {
        const auto everyJoint = [&](const auto& holds) { return std::ranges::all_of(skin.joints, holds); };
        if (!expect(everyJoint([&](NodeId joint) { return exists(joint); }), user, "a node's joints exist"))
            return;
        expect(everyJoint([&](NodeId joint) { return order_.root(joint) == order_.root(skin.joints[0]); }), user,
               "a node's joints have a common root");
        expect(!order_.isStaged(user) || everyJoint([&](NodeId joint) { return order_.isStaged(joint); }), user,
               "a node's joints are on its stage");
        expect(!skin.skeleton || (exists(skin.skeleton) &&
                                  everyJoint([&](NodeId joint) { return order_.contains(skin.skeleton, joint); })),
               user, "a node's skeleton is above its joints");
    }

    void checkStage(StageId stage) {
        if (scene_.stages.removed(stage))
            return;
        for (const NodeId root : rootsOf(scene_, stage))
            expect(exists(root) && !nodes_.parent(root), root, "a stage's root exists and has no parent");
    }

    void checkAnimation(const Animation& animation) {
        std::set<std::pair<NodeId, Property>> targets;
        for (const Channel& channel : animation.channels) {
            const NodeId node = channel.node;
            expect(channel.curve < animation.curves.size(), node, "a channel's curve exists");
            if (!node || !exists(node) || channel.property == Property::other)
                continue;
            expect(targets.emplace(node, channel.property).second, node, "an animation drives a property once");
            expect(!channel.movesNode() || !nodes_.local(node).states(Transform::matrixPart), node,
                   "an animated node has no matrix");
            expect(channel.property != Property::weights || nodes_.mesh(node), node, "animated weights have a mesh");
        }
    }

    void checkAccessor(AccessorId id) {
        const Accessor& accessor = scene_.accessors[id];
        if (!accessor.view || !expect(noneOrIn(accessor.view, scene_.views), id, "an accessor's view exists"))
            return;
        const BufferView& view = scene_.views[accessor.view];
        expect(accessor.offset + extentInView(accessor, view.stride) <= view.size, id, "an accessor fits its view");
    }

    const Scene& scene_;
    const Nodes& nodes_;
    Order order_;
    std::vector<std::string> faults_;
};

} // namespace

std::vector<std::string> brokenInvariants(const Scene& scene) {
    return Checker(scene).run();
}

void checkInvariants(const Scene& scene) {
    std::string faults;
    for (const std::string& fault : brokenInvariants(scene))
        faults += "broken at " + fault + "\n";
    CHECK_MESSAGE(faults.empty(), faults);
}

} // namespace scene::test
