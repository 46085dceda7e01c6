#include "libscene/edit/affine.h"
#include "libscene/edit/extract.h"
#include "libscene/edit/move.h"
#include "libscene/edit/remove.h"
#include "libscene/edit/reparent.h"
#include "libscene/query/geometry.h"
#include "tests/support/builders.h"
#include "tests/support/invariants.h"
#include "tests/support/near.h"
#include "tests/support/random.h"

#include <algorithm>
#include <map>

using namespace scene;
using namespace scene::test;

// Edits of random scenes with shear, mirrors, animation, skins, detail levels and a second stage.
namespace {

void animateRandomly(Scene& scene, NodeId node, Property property) {
    const auto interpolation = property == Property::scale ? Interpolation::step : Interpolation(randomBelow(3));
    std::vector<float> numbers;
    for (int key = interpolation == Interpolation::cubicSpline ? 6 : 2; key > 0; --key) {
        const auto [translation, q, scale] = randomTrs();
        const std::vector<double> value = property == Property::rotation
                                              ? numbersOf(Vec4(q.x, q.y, q.z, q.w))
                                              : numbersOf(property == Property::scale ? scale : translation);
        numbers.insert(numbers.end(), value.begin(), value.end());
    }
    animate(scene, node, property, {0, 1}, numbers, interpolation);
}

void skinRandomly(Scene& scene, NodeId node, NodeId skeleton) {
    const Order order(scene.nodes);
    const std::vector<NodeId> bones(order.branch(skeleton).begin(), order.branch(skeleton).end());
    std::vector<NodeId> joints{randomOf(bones), randomOf(bones)};
    joints.erase(std::unique(joints.begin(), joints.end()), joints.end());
    scene.nodes.setMesh(node, addTriangleMesh(scene));
    scene.skins.edit(addSkin(scene, node, joints)).skeleton = oneIn(2) ? skeleton : NodeId();
}

/// Nodes that draw have names of their own, which find them again in any stage.
Scene randomScene() {
    Scene scene = emptyScene();
    const MeshId mesh = addTriangleMesh(scene);
    std::vector<NodeId> nodes;
    for (size_t count = 2 + randomBelow(9); count > 0; --count) {
        const NodeId parent = nodes.empty() || oneIn(4) ? NodeId() : randomOf(nodes);
        nodes.push_back(addNode(scene, std::to_string(count), parent, randomTrs(), oneIn(2) ? mesh : MeshId()));
    }
    for (const NodeId node : nodes) {
        for (const Property property : {Property::translation, Property::rotation, Property::scale})
            if (oneIn(6))
                animateRandomly(scene, node, property);
        if (oneIn(5))
            skinRandomly(scene, node, randomOf(nodes));
        else if (!scene.nodes.firstChild(node) && oneIn(4))
            addLevel(scene, node, scene.nodes.name(node) + " far", randomTrs(), mesh);
    }
    addStage(scene, scene.nodes.roots().toVector());
    return scene;
}

std::vector<NodeId> randomBranches(const Scene& scene) {
    const Order order(scene.nodes);
    const std::vector<NodeId> staged(order.staged().begin(), order.staged().end());
    return independentBranches(order, std::vector{randomOf(staged), randomOf(staged)});
}

/// By node name: its vertices at rest and at several times.
using Drawing = std::map<std::string, std::vector<Vec3>>;

Drawing drawingOf(const Scene& scene, const std::vector<NodeId>& branches, size_t level = 0, bool overTime = true) {
    std::vector<std::optional<Moment>> moments{std::nullopt};
    if (overTime)
        moments.insert(moments.end(), {Moment{0.3}, Moment{0.8}, Moment{2}});
    Drawing drawing;
    for (const std::optional<Moment>& moment : moments) {
        const Pose pose(scene, moment);
        const Geometry geometry(pose);
        traverse(pose, branches, {.level = level}, [&](const Visit& visit) {
            const Drawn drawn = geometry.drawn(visit.node, visit.world);
            for (const Part& part : drawn.parts)
                for (const Vec3f& position : part.shape->positions)
                    drawing[scene.nodes.name(visit.node)].push_back(transformPoint(drawn.world, Vec3(position)));
            return Directive::proceed;
        });
    }
    return drawing;
}

Drawing drawingOf(const Scene& scene, size_t level = 0) {
    return drawingOf(scene, scene.nodes.roots().toVector(), level);
}

Drawing changed(Drawing drawing, const Mat4& change) {
    for (auto& [name, points] : drawing)
        for (Vec3& point : points)
            point = transformPoint(change, point);
    return drawing;
}

void requireSame(const Drawing& actual, const Drawing& expected) {
    require(std::ranges::equal(actual, expected,
                               [](const auto& one, const auto& other) {
                                   return one.first == other.first && one.second == near(other.second, 1e-3);
                               }),
            "the same geometry in the same place");
}

void requireSound(const Scene& scene) {
    for (const std::string& fault : brokenInvariants(scene))
        require(false, fault.c_str());
}

void requireOtherStageUnchanged(Scene scene, const Scene& before) {
    requireSound(scene);
    selectStage(scene, StageId(1));
    requireSound(scene);
    for (const size_t level : {0, 1})
        requireSame(drawingOf(scene, level), drawingOf(before, level));
}

/// A move is stated for the rest pose, so under an animated ancestor it holds only there.
bool areRoots(const Scene& scene, const std::vector<NodeId>& branches) {
    return std::ranges::none_of(branches, [&](NodeId node) { return bool(scene.nodes.parent(node)); });
}

} // namespace

TEST_CASE("any affine matrix, flat ones too, is the product of its shear-free factors") {
    checkProperty([] {
        const Mat4 flatten = Trs{.scale = Vec3{!oneIn(3), !oneIn(3), !oneIn(3)}}.matrix();
        const Mat4 matrix = randomTrs().matrix() * flatten * randomTrs().matrix();
        Mat4 product(1);
        for (const Trs& factor : shearFreeFactors(matrix))
            product *= factor.matrix();
        require(product == near(matrix), "the product");
    });
}

TEST_CASE("reparenting and grouping leave all geometry where it was, at all times") {
    checkProperty([] {
        const Scene before = randomScene();
        Scene scene = before;
        for (int round = 0; round < 2; ++round) {
            const std::vector<NodeId> branches = randomBranches(scene);
            const NodeId parent = randomBranches(scene).back();
            const Order order(scene.nodes);
            if (std::ranges::any_of(branches, [&](NodeId branch) { return order.contains(branch, parent); }))
                groupBranches(scene, branches, {"group"});
            else
                reparentBranches(scene, branches,
                                 oneIn(4) || !scene.nodes.traits(parent).levels.empty() ? NodeId() : parent);
        }
        for (const size_t level : {0, 1})
            requireSame(drawingOf(scene, level), drawingOf(before, level));
        requireOtherStageUnchanged(scene, before);
    });
}

TEST_CASE("extracting and removing part the geometry between them, at all times") {
    checkProperty([] {
        const Scene before = randomScene();
        const std::vector<NodeId> branches = randomBranches(before);
        const size_t level = randomBelow(2);
        Scene extracted = before;
        extractBranches(extracted, branches);
        requireSound(extracted);
        requireSame(drawingOf(extracted, level), drawingOf(before, branches, level));

        Scene rest = before;
        removeBranches(rest, branches);
        Drawing expected = drawingOf(before, level);
        for (const auto& [name, points] : drawingOf(before, branches, level))
            expected.erase(name);
        requireSame(drawingOf(rest, level), expected);
        requireOtherStageUnchanged(rest, before);
    });
}

TEST_CASE("the matrix from a local or centred extraction puts the branch back") {
    checkProperty([] {
        const Scene before = randomScene();
        const std::vector<NodeId> branch{randomBranches(before).front()};
        Scene scene = before;
        const Mat4 back = extractBranches(scene, branch, {oneIn(2), oneIn(2)});
        requireSound(scene);
        requireSame(changed(drawingOf(scene, branch, 0, false), back), drawingOf(before, branch, 0, false));
    });
}

TEST_CASE("each moved branch draws its geometry changed by its own matrix, on every level") {
    checkProperty([] {
        const Scene before = randomScene();
        Scene scene = before;
        const std::vector<NodeId> branches = randomBranches(before);
        std::vector<Move> moves;
        for (const NodeId branch : branches)
            moves.push_back({branch, randomTrs().matrix() * randomTrs().matrix()});
        moveBranches(scene, moves);

        const size_t level = randomBelow(2);
        const bool overTime = areRoots(before, branches);
        for (const auto& [branch, change] : moves)
            requireSame(drawingOf(scene, {branch}, level, overTime),
                        changed(drawingOf(before, {branch}, level, overTime), change));
        requireOtherStageUnchanged(scene, before);
    });
}
