#include "libscene/edit/remove.h"
#include "libscene/edit/reparent.h"
#include "libscene/query/matrices.h"
#include "tests/support/builders.h"
#include "tests/support/invariants.h"
#include "tests/support/near.h"
#include "tests/support/random.h"

#include <algorithm>
#include <map>

using namespace scene;
using namespace scene::test;

namespace {

/// The hierarchy, as naively as it can be written.
struct Model {
    std::map<NodeId, NodeId> parents;
    /// The roots are the children of none.
    std::map<NodeId, std::vector<NodeId>> children;
    std::map<NodeId, Trs> locals;

    std::vector<NodeId> branch(NodeId root) {
        std::vector<NodeId> nodes;
        if (root)
            nodes.push_back(root);
        for (const NodeId child : children[root])
            std::ranges::copy(branch(child), std::back_inserter(nodes));
        return nodes;
    }
    std::optional<uint32_t> levels(NodeId node, NodeId ancestor) {
        for (uint32_t steps = 0; node; node = parents[node], ++steps)
            if (node == ancestor)
                return steps;
        return std::nullopt;
    }
    NodeId root(NodeId node) { return parents[node] ? root(parents[node]) : node; }
    /// Counted from below `stop`.
    Mat4 world(NodeId node, NodeId stop = {}, bool scaling = true) {
        if (node == stop)
            return Mat4(1);
        const Trs& local = locals[node];
        return world(parents[node], stop, scaling) *
               (scaling ? local : Trs{local.translation, local.rotation}).matrix();
    }
    void unlink(NodeId node) { std::erase(children[parents[node]], node); }
    void link(NodeId node, NodeId parent, NodeId before = {}) {
        unlink(node);
        parents[node] = parent;
        children[parent].insert(std::ranges::find(children[parent], before), node);
    }
};

NodeId neighbour(const std::vector<NodeId>& nodes, NodeId node, int step) {
    const auto place = std::ranges::find(nodes, node) - nodes.begin() + step;
    return place >= 0 && place < std::ssize(nodes) ? nodes[place] : NodeId();
}

NodeId randomOrNone(std::vector<NodeId> nodes) {
    nodes.emplace_back();
    return randomOf(nodes);
}

void addRandomNode(Scene& scene, Model& model) {
    const NodeId parent = randomOrNone(model.branch({}));
    const NodeId before = randomOrNone(model.children[parent]);
    const Trs local = randomTrs();
    const NodeId node = scene.nodes.add("node", Transform(local));
    scene.nodes.link(node, parent, before);
    model.link(node, parent, before);
    model.locals[node] = local;
}

void editRandomly(Scene& scene, Model& model) {
    const std::vector<NodeId> all = model.branch({});
    if (all.empty() || oneIn(2))
        return addRandomNode(scene, model);
    const NodeId node = randomOf(all);
    const NodeId parent = randomOrNone(all);
    if (oneIn(6)) {
        removeBranches(scene, std::array{node});
        model.unlink(node);
    } else if (oneIn(3) || model.levels(parent, node)) {
        model.locals[node] = randomTrs();
        scene.nodes.setLocal(node, Transform(model.locals[node]));
    } else {
        reparentBranches(scene, std::array{node}, parent, Keep::local);
        model.link(node, parent);
    }
}

void requireSameOrder(const Nodes& nodes, const Order& order, Model& model, NodeId node, NodeId other) {
    const std::vector<NodeId> hierarchy = model.branch(model.root(node));
    const std::vector<NodeId> branch = model.branch(node);
    require(order.next(node) == neighbour(hierarchy, node, 1), "next");
    require(order.previous(node) == neighbour(hierarchy, node, -1), "previous");
    require(order.last(node) == branch.back(), "last");
    require(order.after(node) == neighbour(hierarchy, branch.back(), 1), "after");
    require(nodes.previousSibling(node) == neighbour(model.children[model.parents[node]], node, -1), "sibling");
    require(order.levelsTo(node, other) == model.levels(node, other), "levels");
    for (const NodeId member : branch)
        require(order.next(member, node) == neighbour(branch, member, 1), "next within a branch");
}

void requireSameMatrices(const Pose& pose, Model& model, NodeId root) {
    const MatrixOptions options{oneIn(2), oneIn(2)};
    const BranchMatrices matrices(pose.scene().nodes, pose.order(), root, options);
    for (const NodeId node : model.branch(root)) {
        const NodeId stop = options.inheritFromAbove ? NodeId() : model.parents[root];
        const Mat4 expected = model.world(node, stop, options.scaling);
        require(matrices.world(node) == near(expected, 1e-9), "a branch's world matrix");
        require(matrices.normal(node) == near(glm::transpose(glm::inverse(Mat3(expected))), 1e-9), "normal matrix");
        require(pose.world(node) == near(model.world(node), 1e-9), "a pose's world matrix");
    }
}

void requireSameIndependents(const Order& order, Model& model, const std::vector<NodeId>& chosen) {
    std::vector<NodeId> expected = model.branch({});
    std::erase_if(expected, [&](NodeId node) {
        return std::ranges::count(chosen, node) == 0 ||
               std::ranges::any_of(chosen, [&](NodeId other) { return model.levels(node, other) > 0U; });
    });
    require(independentBranches(order, chosen) == expected, "independent branches");
}

void requireAgreement(const Scene& scene, Model& model) {
    require(brokenInvariants(scene).empty(), "invariants");
    const Pose pose(scene);
    const std::vector<NodeId> all = model.branch({});
    std::vector<NodeId> visited;
    traverse(pose, {}, [&](const Visit& visit) {
        visited.push_back(visit.node);
        return Directive::proceed;
    });
    require(visited == all && std::ranges::equal(pose.order().all(), all), "depth-first order");
    if (all.empty())
        return;
    const std::vector<NodeId> chosen{randomOf(all), randomOf(all), randomOf(all)};
    requireSameOrder(scene.nodes, pose.order(), model, chosen[0], chosen[1]);
    requireSameMatrices(pose, model, chosen[2]);
    requireSameIndependents(pose.order(), model, chosen);
}

bool isStale(const Pose& pose) {
    try {
        pose.scene();
        return false;
    } catch (const std::logic_error&) {
        return true;
    }
}

} // namespace

TEST_CASE("random edits agree with a naive model, and each one outdates what was derived before it") {
    checkProperty([] {
        Scene scene = emptyScene();
        Model model;
        for (size_t edits = randomBelow(40); edits > 0; --edits) {
            const Pose before(scene);
            require(!isStale(before), "a fresh pose answers");
            editRandomly(scene, model);
            require(isStale(before), "an old pose refuses");
            requireAgreement(scene, model);
        }
    });
}

TEST_CASE("links from a random parent array agree with a naive model") {
    checkProperty([] {
        std::vector<NodeId> parents(randomBelow(20));
        Scene scene = emptyScene();
        scene.nodes = Nodes(NodeColumns(parents.size()));
        Model model;
        // Parents have the higher ids here, which no depth-first file has.
        for (const NodeId node : scene.nodes.ids()) {
            const size_t parent = node.index + 1 + randomBelow(parents.size() - node.index);
            parents[node.index] = parent < parents.size() ? NodeId(parent) : NodeId();
            model.link(node, parents[node.index]);
        }
        linkFromParents(scene.nodes, parents);
        requireAgreement(scene, model);
    });
}
