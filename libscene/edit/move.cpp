#include "libscene/edit/move.h"

#include "libscene/edit/affine.h"
#include "libscene/edit/placer.h"
#include "libscene/edit/skeletons.h"
#include "libscene/edit/unshare.h"
#include "libscene/query/ancestors.h"

#include <algorithm>

namespace scene {
namespace {

/// Restates each change in the space of its branch's parent.
void toParentSpaces(const Nodes& nodes, std::span<Move> moves) {
    Lineage<Mat4> worlds = restWorlds(nodes);
    for (auto& [branch, change] : moves) {
        const Mat4& worldFromParent = worlds.above(branch);
        const std::optional<Mat4> parentFromWorld = inverseOf(worldFromParent);
        if (!parentFromWorld)
            throw Error("node {} cannot be moved, since a node above it has a scale of zero", nodes.describe(branch));
        change = changeInSpace(change, worldFromParent, *parentFromWorld);
        if (!isAffine(change))
            throw Error("node {} cannot be moved that far: its transform would not be finite", nodes.describe(branch));
    }
}

} // namespace

void moveBranches(Scene& scene, std::span<const Move> moves) {
    std::vector<Move> steps;
    steps.reserve(moves.size());
    std::ranges::copy_if(moves, std::back_inserter(steps), [](const Move& move) { return move.change != Mat4(1); });
    const SkeletonPlan skeletons = planSkeletons(scene, steps);
    std::ranges::copy(skeletons.moves, std::back_inserter(steps));
    toParentSpaces(scene.nodes, steps);

    std::vector<NodeId> edited(steps.size());
    std::ranges::transform(steps, edited.begin(), &Move::branch);
    unshare(scene, edited);

    NodeChannels channels(scene);
    for (const Rebinding& rebinding : skeletons.rebindings)
        for (const NodeId root : copySkeletons(scene, channels, rebinding.skinned))
            steps.push_back({root, rebinding.change});

    Placer placer(scene.nodes, channels);
    // Taking earlier helpers in keeps repeated moves from piling them up.
    for (const auto& [branch, change] : steps)
        placer.prepend(branch, placer.takeHelpers(branch) * change);
}

} // namespace scene
