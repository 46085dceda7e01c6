#include "formats/gltf/validate/checks.h"

#include <map>

namespace scene::gltf::rules {
namespace {

constexpr uint32_t none = NodeId::none;

/// The nodes as trees. Unlike an Order, it can be made of links that hold loops.
class Forest {
public:
    Forest(const NodeTable& nodes, Issues& issues) : places_(nodes.facts.size()) {
        for (const auto& batch : nodes.links)
            for (const auto& [parent, place, child] : batch)
                link(parent, place, child, issues);
        const std::vector<uint32_t> order = leavesFirst();
        for (uint32_t node = 0; node < places_.size(); ++node)
            if (places_[node].waiting > 0)
                Reporter(issues, pointerOf({Kind::node, node})).report("NODE_LOOP");
        std::for_each(order.rbegin(), order.rend(), [&](uint32_t node) { settle(node, nodes); });
    }

    uint32_t parent(uint32_t node) const { return places_[node].parent; }
    /// None in or below a loop.
    uint32_t root(uint32_t node) const { return places_[node].root; }
    bool movedFromAbove(uint32_t node) const { return places_[node].movedFromAbove; }
    bool contains(uint32_t top, uint32_t node) const {
        return root(top) == root(node) && places_[node].position - places_[top].position < places_[top].size;
    }

private:
    struct Place {
        uint32_t parent = none;
        uint32_t root = none;
        /// Children that `leavesFirst` has yet to take.
        uint32_t waiting = 0;
        /// The branch's nodes, and where they start in a depth-first order of the tree.
        uint32_t size = 1;
        uint32_t position = 0;
        /// Of those, how many have been given a position.
        uint32_t settled = 1;
        bool movedFromAbove = false;
    };

    void link(uint32_t parent, uint32_t place, uint32_t child, Issues& issues) {
        // The last parent counts, so that a loop also shows where one of its nodes has a parent outside it.
        if (const uint32_t earlier = std::exchange(places_[child].parent, parent); earlier != none) {
            --places_[earlier].waiting;
            Reporter(issues, fmt::format("/nodes/{}/children/{}", parent, place))
                .report("NODE_PARENT_OVERRIDE", child, earlier);
        }
        ++places_[parent].waiting;
    }

    /// Takes each node once all its children are taken, which leaves just the loops.
    std::vector<uint32_t> leavesFirst() {
        std::vector<uint32_t> order;
        for (uint32_t node = 0; node < places_.size(); ++node)
            if (places_[node].waiting == 0)
                order.push_back(node);
        for (size_t next = 0; next < order.size(); ++next) {
            const Place& place = places_[order[next]];
            if (place.parent == none)
                continue;
            places_[place.parent].size += place.size;
            if (--places_[place.parent].waiting == 0)
                order.push_back(place.parent);
        }
        return order;
    }

    void settle(uint32_t node, const NodeTable& nodes) {
        Place& place = places_[node];
        if (place.parent == none) {
            place.root = node;
            return;
        }
        Place& above = places_[place.parent];
        place.root = above.root;
        place.position = above.position + std::exchange(above.settled, above.settled + place.size);
        place.movedFromAbove = above.movedFromAbove || nodes.facts[place.parent].transforms;
    }

    std::vector<Place> places_;
};

/// Returns the root that all the joints lie under, or none.
uint32_t checkJoints(const Document& document, const Cursor& skin, const Forest& forest, std::vector<bool>& isJoint) {
    const auto skeleton = document.resolve(Kind::node, *skin["skeleton"]);
    std::set<uint32_t> roots;
    bool underSkeleton = true;
    skin["joints"].forEachElement([&](const Cursor& reference) {
        if (const auto joint = document.resolve(Kind::node, *reference)) {
            isJoint[*joint] = true;
            roots.insert(forest.root(*joint));
            underSkeleton = underSkeleton && (!skeleton || forest.contains(*skeleton, *joint));
        }
    });
    if (lengthOf(*skin["joints"]) == 0 || roots.contains(none))
        return none;
    if (roots.size() != 1)
        skin["joints"].report("SKIN_NO_COMMON_ROOT");
    if (!underSkeleton)
        skin["skeleton"].report("SKIN_SKELETON_INVALID");
    return roots.size() == 1 ? *roots.begin() : none;
}

/// By root, the skinned nodes under it whose joints lie under another root, and that root.
using Strays = std::multimap<uint32_t, std::pair<uint32_t, uint32_t>>;

void checkScene(const Document& document, const Cursor& stage, const Forest& forest, const Strays& strays) {
    std::set<uint32_t> roots;
    stage["nodes"].forEachElement([&](const Cursor& reference) {
        const auto node = document.resolve(Kind::node, *reference);
        if (node && forest.parent(*node) != none)
            reference.report("SCENE_NON_ROOT_NODE", *node);
        else if (node && !strays.empty())
            roots.insert(*node);
    });
    for (const uint32_t root : roots)
        for (auto [stray, end] = strays.equal_range(root); stray != end; ++stray)
            if (const auto [node, jointsRoot] = stray->second; !roots.contains(jointsRoot))
                Reporter(document.issues(), pointerOf({Kind::node, node})).report("NODE_SKIN_NO_SCENE", stage.index());
}

} // namespace

void checkHierarchy(const Document& document, const NodeTable& nodes) {
    const Forest forest(nodes, document.issues());
    std::vector<bool> isJoint(nodes.facts.size());
    std::vector<uint32_t> jointRoots;
    document.forEach(Kind::skin,
                     [&](const Cursor& skin) { jointRoots.push_back(checkJoints(document, skin, forest, isJoint)); });

    Strays strays;
    for (uint32_t node = 0; node < nodes.facts.size(); ++node) {
        const auto report = [&](IssueCode code) {
            Reporter(document.issues(), pointerOf({Kind::node, node})).report(code);
        };
        const NodeFacts& facts = nodes.facts[node];
        if (facts.empty && !isJoint[node])
            report("NODE_EMPTY");
        if (!facts.skin)
            continue;
        if (forest.movedFromAbove(node))
            report("NODE_SKINNED_MESH_PARENT_TRANSFORMS");
        if (forest.parent(node) != none)
            report("NODE_SKINNED_MESH_NON_ROOT");
        if (const uint32_t root = jointRoots[facts.skin.index]; root != none && root != forest.root(node))
            strays.emplace(forest.root(node), std::pair(node, root));
    }
    document.forEach(Kind::stage, [&](const Cursor& stage) { checkScene(document, stage, forest, strays); });
}

} // namespace scene::gltf::rules
