#include "libscene/base/parallel.h"
#include "libscene/edit/move.h"
#include "libscene/edit/placer.h"
#include "libscene/edit/remove.h"
#include "libscene/edit/unshare.h"
#include "libscene/mesh/morton.h"
#include "libscene/ops/terrain.h"
#include "libscene/ops/terrain/align.h"
#include "libscene/ops/terrain/objects.h"
#include "libscene/query/bounds.h"

#include <algorithm>
#include <unordered_map>

namespace scene {
namespace {

/// The rotation in a world matrix, true to its Y axis.
Mat3 axesOf(const Mat4& world) {
    const Vec3 z = glm::cross(Vec3(world[0]), Vec3(world[1]));
    if (!std::isnormal(glm::length(z)))
        return Mat3(1);
    const Vec3 top = glm::normalize(Vec3(world[1]));
    return {glm::cross(top, glm::normalize(z)), top, glm::normalize(z)};
}

/// The same rotation for a node whose top is along its Z axis.
Mat3 standingOnZ(const Mat3& axes, double sign) {
    return {axes[0], axes[2] * sign, -axes[1] * sign};
}

bool areSiblings(const Nodes& nodes, std::span<const NodeId> branches) {
    return std::all_of(branches.begin(), branches.end(),
                       [&](NodeId node) { return nodes.parent(node) == nodes.parent(branches[0]); });
}

/// Measures the objects, and then finds the motion of each.
class MotionSolver {
public:
    MotionSolver(const Scene& scene, const Terrain& terrain, const TerrainObjects& objects, const PlaceOptions& options)
        : pose_(scene), terrain_(terrain), objects_(objects), options_(options),
          up_(-glm::normalize(options.align.down)), groups_(rigidGroupsOf(scene, objects)), bodies_(objects.size()) {
        for (size_t object = 0; object < objects.size(); ++object)
            if (const size_t group = groups_[object]; group != object)
                std::ranges::copy(objects[object], std::back_inserter(members_[group]));
        for (auto& [group, branches] : members_)
            std::ranges::copy(objects[group], std::back_inserter(branches));

        std::vector<Vec3> feet(objects.size());
        parallelFor(objects.size(), grain, [&](size_t object) {
            const Mat4 frame = frameOf(objects[object]);
            bodies_[object] = bodyOf(branchesOf(object), frame[3], ownAxes(axesOf(frame)));
            feet[object] = footOf(bodies_[object], options.align.contact);
        });
        order_ = mortonOrder(feet);
    }

    std::vector<std::optional<Mat4>> motions() const {
        std::vector<std::optional<Mat4>> motions(objects_.size());
        parallelFor(order_.size(), grain, [&](size_t rank) {
            if (const size_t object = order_[rank]; groups_[object] == object)
                motions[object] = motionOf(branchesOf(object), bodies_[object]);
        });
        for (size_t object = 0; object < motions.size(); ++object)
            if (groups_[object] != object)
                motions[object] = motions[groups_[object]];
        return motions;
    }

private:
    static constexpr size_t grain = 256;

    std::span<const NodeId> branchesOf(size_t object) const {
        const auto members = members_.find(object);
        return members == members_.end() ? objects_[object] : members->second;
    }

    Mat3 ownAxes(const Mat3& axes) const {
        if (options_.align.mode == AlignMode::translate)
            return uprightAxes(axes, up_);
        return options_.objectUp == ObjectUp::z ? standingOnZ(axes, 1) : axes;
    }

    std::optional<Mat4> motionOf(std::span<const NodeId> object, const Body& body) const {
        const std::optional<Mat4> onY = alignment(terrain_, body, options_.align);
        const double riseOfZ = body.axes[2].y;
        if (options_.objectUp != ObjectUp::automatic || up_ != Vec3(0, 1, 0) || std::abs(riseOfZ) < 0.1 ||
            onY == Mat4(1))
            return onY;
        // On a steep slope, a node that an earlier run has stood on its Z is known by not having to move.
        const Body turned = bodyOf(object, body.origin, standingOnZ(body.axes, riseOfZ > 0 ? 1 : -1));
        const std::optional<Mat4> onZ = alignment(terrain_, turned, options_.align);
        constexpr double cosineOf30Degrees = 0.866;
        return onZ == Mat4(1) || std::abs(riseOfZ) > cosineOf30Degrees ? onZ : onY;
    }

    Mat4 frameOf(std::span<const NodeId> object) const {
        if (object.size() == 1)
            return pose_.world(behindHelpers(pose_.scene().nodes, object[0]));
        return areSiblings(pose_.scene().nodes, object) ? pose_.worldAbove(object[0]) : Mat4(1);
    }

    Body bodyOf(std::span<const NodeId> object, const Vec3& origin, const Mat3& axes) const {
        const Mat4 bodyFromWorld = Mat4(glm::transpose(axes)) * translationMatrix(-origin);
        Box box;
        const Visitor grow = [&](const Visit& visit) {
            addBounds(box, geometry_.drawn(visit.node, visit.world), bodyFromWorld);
            return Directive::proceed;
        };
        traverse(pose_, object, {}, grow);
        if (box.empty())
            traverse(pose_, object, {.showHidden = true}, grow);
        return box.empty() ? Body{origin, axes} : Body{origin, axes, box};
    }

    Pose pose_;
    Geometry geometry_{pose_};
    const Terrain& terrain_;
    const TerrainObjects& objects_;
    const PlaceOptions& options_;
    Vec3 up_;
    std::vector<size_t> groups_;
    /// The branches of each rigid group of several objects.
    std::unordered_map<size_t, std::vector<NodeId>> members_;
    std::vector<Body> bodies_;
    std::vector<uint32_t> order_;
};

std::vector<std::optional<Mat4>> motionsOf(const Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                                           const PlaceOptions& options) {
    std::unique_ptr<MotionSolver> solver;
    whilePreparing(terrain, [&] { solver = std::make_unique<MotionSolver>(scene, terrain, objects, options); });
    return solver->motions();
}

/// The branches to move for an object.
std::vector<NodeId> handlesOf(Scene& scene, std::span<const NodeId> object, const AlignOptions& options) {
    const bool hasFrame = options.mode != AlignMode::translate || options.contact == Contact::origin;
    if (!hasFrame || !areSiblings(scene.nodes, object))
        return {object.begin(), object.end()};
    unshare(scene, object);
    const NodeId group = scene.nodes.add("placed");
    scene.nodes.link(group, scene.nodes.parent(object[0]), object[0]);
    for (const NodeId branch : object)
        scene.nodes.link(branch, group);
    return {group};
}

} // namespace

TerrainReport placeOnTerrain(Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                             const PlaceOptions& options) {
    checkOptions(options.align);
    const std::vector<std::optional<Mat4>> motions = motionsOf(scene, terrain, objects, options);
    std::vector<size_t> missed;
    for (size_t object = 0; object < objects.size(); ++object)
        if (!motions[object])
            missed.push_back(object);
    TerrainReport report{.objects = objects.size()};
    const std::vector<NodeId> unwanted = recordMisses(scene, terrain, objects, missed, options.onMiss, report);

    std::vector<Move> moves;
    moves.reserve(objects.branches.size());
    for (size_t object = 0; object < objects.size(); ++object) {
        const Mat4 motion = motions[object].value_or(Mat4(1));
        if (motion == Mat4(1))
            continue;
        ++report.changed;
        if (objects[object].size() == 1)
            moves.push_back({objects[object][0], motion});
        else
            for (const NodeId handle : handlesOf(scene, objects[object], options.align))
                moves.push_back({handle, motion});
    }
    moveBranches(scene, moves);
    if (!unwanted.empty())
        report.notes = removeBranches(scene, unwanted).notes;
    return report;
}

} // namespace scene
