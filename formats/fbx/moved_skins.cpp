#include "formats/conventions/place.h"
#include "formats/fbx/conversion.h"
#include "libscene/base/text.h"
#include "libscene/edit/affine.h"

#include <algorithm>
#include <set>

// In glTF and most programs, only its bones place a skinned mesh. Maya adds the mesh's own move since it was bound.
namespace scene::fbx {
namespace {

bool isNear(const Mat4& one, const Mat4& other) {
    for (int column = 0; column < 4; ++column)
        if (!(glm::distance(one[column], other[column]) <= 1e-4 * glm::length(one[column])))
            return false;
    return true;
}

/// Baked animation has keys for what keeps still, too.
bool leavesRest(const Conversion& conversion, size_t node) {
    const auto differs = [rest = conversion.rig.atRest(node).joined().matrix()](const Placement& placement) {
        return !isNear(rest, placement.joined().matrix());
    };
    return std::ranges::any_of(conversion.placed[node].motions,
                               [&](const Motion& motion) { return std::ranges::any_of(motion.placements, differs); });
}

/// A node's place in the world, and whether any take moves it from there.
struct WorldPose {
    Mat4 world{1};
    bool moves = false;
};

std::vector<WorldPose> worldPosesOf(const Conversion& conversion) {
    std::vector<WorldPose> poses;
    for (size_t node = 0; node < conversion.rig.size(); ++node) {
        const std::optional<size_t> parent = conversion.rig.parent(node);
        const WorldPose above = parent ? poses[*parent] : WorldPose();
        poses.push_back(
            {above.world * conversion.rig.atRest(node).matrix(), above.moves || leavesRest(conversion, node)});
    }
    return poses;
}

/// Gives meshes their own copies of their skeletons, which they carry along.
class Carrier {
public:
    explicit Carrier(Scene& scene) : scene_(scene), nodes_(scene.nodes) {}

    /// False if the mesh is above one of its bones, whose move would then count twice.
    bool carry(NodeId mesh, const Mat4& meshFromWorld) {
        Skin& skin = scene_.skins.edit(nodes_.traits(mesh).skin);
        std::set<NodeId> skeleton;
        // The mesh is itself a joint for the vertices that have no bone.
        for (const NodeId joint : skin.joints)
            for (NodeId node = joint; node && joint != mesh && skeleton.insert(node).second;)
                node = nodes_.parent(node);
        if (skeleton.contains(mesh) || nodes_.size() + skeleton.size() > limits::copiedNodes)
            return false;
        std::map<NodeId, NodeId> copies{{mesh, mesh}, {{}, addPlaced(nodes_, mesh, "bind pose", meshFromWorld)}};
        for (const NodeId node : skeleton) {
            copies[node] = nodes_.add(nodes_.name(node), Transform(nodes_.local(node)));
            copies_[node].push_back(copies[node]);
        }
        for (const NodeId node : skeleton)
            nodes_.link(copies[node], copies[nodes_.parent(node)]);
        for (NodeId& joint : skin.joints)
            joint = copies[joint];
        return true;
    }

    void animateCopies() {
        for (const AnimationId id : scene_.animations.ids()) {
            std::vector<Channel>& channels = scene_.animations.edit(id).channels;
            for (size_t index = 0, count = channels.size(); index < count; ++index)
                if (channels[index].movesNode())
                    for (const NodeId copy : copies_[channels[index].node])
                        channels.emplace_back(Channel(channels[index])).node = copy;
        }
    }

private:
    Scene& scene_;
    Nodes& nodes_;
    std::map<NodeId, std::vector<NodeId>> copies_;
};

} // namespace

void carryMovedSkins(Conversion& conversion) {
    if (conversion.scene.skins.empty())
        return;
    const bool byMaya = conversion.document.application().starts_with("Maya");
    const std::vector<WorldPose> poses = worldPosesOf(conversion);
    Carrier carrier(conversion.scene);
    std::map<const Object*, size_t> uses;
    for (const Body& body : conversion.bodies)
        ++uses[body.geometry];
    std::vector<std::string> left;
    for (const Body& body : conversion.bodies) {
        if (!body.node || !conversion.scene.nodes.traits(body.node).skin)
            continue;
        const size_t node = body.owner;
        const std::vector<Binding> bindings = bindingsOf(*body.geometry);
        const bool isInstance = uses[body.geometry] > 1;
        const std::optional<Mat4>& bound = bindings.front().worldFromModel;
        if (!bound || (!byMaya && !isInstance) || (!poses[node].moves && isNear(poses[node].world, *bound)))
            continue;
        // Riggers often cut a mesh off from its parents' moves, which the file does not record.
        const std::optional<size_t> parent = conversion.rig.parent(node);
        const bool isCertain = byMaya && (!parent || (!poses[*parent].moves && isNear(Mat4(1), poses[*parent].world)));
        const std::optional<Mat4> unbind = inverseOf(conversion.frame.local(*bound, true));
        if (!isCertain || !unbind || !carrier.carry(body.node, *unbind))
            left.push_back(conversion.rig.model(node).name());
    }
    carrier.animateCopies();
    if (!left.empty())
        conversion.notes.add(Code::approximated,
                             "skinned meshes that were moved after binding follow only their bones, "
                             "so may stand elsewhere than in their program: '{}'{}",
                             left.front(), andMore(left.size() - 1));
}

} // namespace scene::fbx
