#include "libscene/edit/world_transform.h"

#include "libscene/edit/move.h"
#include "libscene/query/ancestors.h"

#include <algorithm>
#include <cmath>

namespace scene {
namespace {

/// Right angles come out exact.
Mat3 rotationAbout(int axis, double degrees) {
    const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
    const Vec2 rough(std::cos(radians), std::sin(radians));
    const Vec2 turn = std::fmod(degrees, 90) == 0 ? glm::round(rough) : rough;
    const int from = (axis + 1) % 3;
    const int to = (axis + 2) % 3;
    Mat3 rotation(1);
    rotation[from][from] = rotation[to][to] = turn.x;
    rotation[from][to] = turn.y;
    rotation[to][from] = -turn.y;
    return rotation;
}

} // namespace

std::optional<Mat4> transformBranches(Scene& scene, std::span<const NodeId> branches, const WorldTransform& transform) {
    Mat3 linear(Trs{.scale = transform.scale}.matrix());
    for (int axis = 0; axis < 3; ++axis)
        linear = rotationAbout(axis, transform.rotation[axis]) * linear;

    Lineage<Mat4> worlds = restWorlds(scene.nodes);
    std::vector<Move> moves;
    for (const NodeId branch : branches) {
        const Vec3 pivot = transform.pivot
                               ? *transform.pivot
                               : transformPoint(worlds.above(branch), scene.nodes.local(branch).translation());
        moves.push_back({branch, translationMatrix(transform.translation + (pivot - linear * pivot)) * Mat4(linear)});
    }
    moveBranches(scene, moves);
    const Mat4 first = moves.empty() ? Mat4(1) : moves.front().change;
    const bool shared = std::ranges::all_of(moves, [&](const Move& move) { return move.change == first; });
    return shared ? std::optional(first) : std::nullopt;
}

} // namespace scene
