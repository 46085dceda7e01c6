#include "libscene/ops/boxlod/plan.h"

#include "libscene/base/parallel.h"
#include "libscene/edit/affine.h"
#include "libscene/ops/boxlod/box_error.h"

#include <algorithm>
#include <numbers>

namespace scene::boxlod {
namespace {

/// Distances to compute for a level: shared among all objects, and the least for each.
constexpr size_t totalEffort = 6'000'000;
constexpr size_t leastEffort = 4'000;
/// Each threshold is at most this fraction of the one before, so that every level has a turn.
constexpr double thresholdStep = 0.9;
/// With this many boxes to a draw call, every flat or smooth level fits 16-bit indices.
constexpr size_t boxesPerDrawCall = 8191;

bool saves(const Level& level, const Level& before) {
    return level.triangles <= before.triangles && level.drawCalls <= before.drawCalls &&
           (level.triangles < before.triangles || level.drawCalls < before.drawCalls);
}

Level boxLevel(size_t boxes, const Level& before) {
    const size_t drawCalls = std::min((boxes + boxesPerDrawCall - 1) / boxesPerDrawCall, before.drawCalls);
    return {
        .boxes = boxes, .triangles = boxes * BoxBatch::trianglesPerBox, .drawCalls = std::max<size_t>(drawCalls, 1)};
}

/// At most `slots` heights whose levels are cheaper than `before`. Where there are more, the numbers of boxes fall by
/// an even factor from the first to the last.
std::vector<size_t> chooseHeights(std::span<const size_t> counts, const Level& before, size_t slots) {
    std::vector<size_t> heights;
    for (size_t height = 0; height < counts.size(); ++height)
        if (saves(boxLevel(counts[height], before), before) && (height == 0 || counts[height] < counts[height - 1]))
            heights.push_back(height);
    if (heights.size() <= slots)
        return heights;

    std::vector<size_t> chosen;
    auto next = heights.begin();
    double wanted = std::log(counts[heights.front()]);
    for (size_t left = slots; left > 1; --left) {
        next = std::min_element(next, heights.end() - (left - 1), [&](size_t a, size_t b) {
            return std::abs(std::log(counts[a]) - wanted) < std::abs(std::log(counts[b]) - wanted);
        });
        chosen.push_back(*next);
        wanted = std::log(counts[*next++]) * (left - 2) / (left - 1);
    }
    if (slots > 0)
        chosen.push_back(heights.back());
    return chosen;
}

/// Boxes share the pivot of a single root, as engines expect of levels, unless floats would lose them from there.
Transform localFor(const Pose& pose, std::span<const NodeId> roots, const Box& bounds, const Mat4& aboveFromWorld) {
    constexpr double farthestPivot = 64;
    const Transform own = roots.size() == 1 ? pose.scene().nodes.local(roots.front()) : Transform();
    const Mat4 world = pose.worldAbove(roots.front()) * own.matrix();
    if (inverseOf(world) &&
        glm::distance(Vec3(world[3]), bounds.center()) <= farthestPivot * glm::length(bounds.size()))
        return own;
    return Transform(Trs{.translation = transformPoint(aboveFromWorld, bounds.center())});
}

void fillBoxes(PlannedLevel& planned, const Clusters::Cut& cut, const Mat4& worldFromMesh, const BoxError& boxError,
               const BoxLodOptions& options) {
    constexpr double floatRounding = 2.5e-7;
    const Mat4 meshFromWorld = glm::inverse(worldFromMesh);
    planned.boxes = BoxBatch(cut.size(), options.shading, !options.color);
    std::vector<double> diagonals(cut.size());
    parallelFor(cut.size(), options.oriented ? 16 : 4096, [&](size_t group) {
        const OrientedBox fit = boxError.fitter.fit(cut[group]);
        diagonals[group] = glm::length(fit.box.size());
        const double reach = glm::distance(fit.worldFromBox * fit.box.center(), Vec3(worldFromMesh[3]));
        const double margin = floatRounding * (reach + diagonals[group]);
        planned.boxes.set(group, {fit.box.min - margin, fit.box.max + margin}, meshFromWorld * Mat4(fit.worldFromBox),
                          cut[group].appearance().average().color);
    });
    planned.level.error = boxError.upperBound(cut, diagonals);
}

void setThresholds(std::span<PlannedLevel> levels, double diameter, const BoxLodOptions& options) {
    for (size_t index = 1; index < levels.size(); ++index) {
        Level& level = levels[index].level;
        const Level& before = levels[index - 1].level;
        // Boxes hold the original, but a simplified copy may have moved the other way.
        level.error =
            before.boxes == 0 && level.boxes > 0 ? level.error + before.error : std::max(level.error, before.error);
        // A length l spans l / diameter of the coverage.
        const double byError = options.pixelError / options.screenHeight * diameter / level.error;
        const double byExtent = std::numbers::sqrt3 / 2 / index;
        level.threshold = options.ranges == LevelRanges::extent
                              ? byExtent
                              : std::fmin(byError, std::min(1.0, thresholdStep * before.threshold));
    }
}

Plan planOne(const Planner& planner, const BoxError& boxError, const Object& object) {
    const BoxLodOptions& options = planner.options;
    const Pose& pose = planner.geometry.pose();
    Plan plan{.roots = object.roots};
    plan.levels.push_back({{.triangles = object.triangles, .drawCalls = object.drawCalls}});
    const Clusters clusters(object.leaves);
    const std::vector<size_t> counts = clusters.counts();
    const Clusters::Cut whole = clusters.cut(counts.size());
    const Box bounds = whole[0].bounds();
    const Mat4 above = pose.worldAbove(object.roots.front());
    const std::optional<Mat4> aboveFromWorld = inverseOf(above);
    if (!aboveFromWorld || !std::isnormal(static_cast<float>(glm::length(bounds.size()))))
        return plan;
    plan.local = localFor(pose, object.roots, bounds, *aboveFromWorld);
    plan.worldFromBoxes = above * plan.local.matrix();
    plan.appearance = whole[0].appearance().average();
    for (const NodeId node : object.lights)
        plan.lights.push_back({pose.scene().nodes.traits(node).light, pose.world(node)});

    for (size_t ratio = 0; ratio < options.simplify.size(); ++ratio) {
        const Level level = planner.simplified.levelOf(planner.geometry, object, ratio);
        const bool coarser = saves(level, plan.levels.back().level);
        plan.stalls |= !coarser;
        if (coarser || options.everyRatio)
            plan.levels.push_back({level, ratio});
    }

    const size_t first = plan.levels.size();
    const std::vector<size_t> heights = chooseHeights(counts, plan.levels.back().level, options.maxLevels - first);
    for (const size_t height : heights)
        plan.levels.push_back({boxLevel(counts[height], plan.levels.back().level)});
    parallelFor(heights.size(), 1, [&](size_t index) {
        fillBoxes(plan.levels[first + index], clusters.cut(heights[index]), plan.worldFromBoxes, boxError, options);
    });
    setThresholds(plan.levels, glm::length(bounds.size()), options);
    return plan;
}

} // namespace

std::vector<Plan> Planner::plan(std::span<const Object> objects) const {
    const Fitter fitter(geometry, options.oriented);
    const BoxError boxError{geometry, surfaces, fitter,
                            leastEffort + totalEffort / std::max<size_t>(objects.size(), 1)};
    std::vector<Plan> plans(objects.size());
    parallelFor(objects.size(), 1, [&](size_t index) { plans[index] = planOne(*this, boxError, objects[index]); });
    return plans;
}

} // namespace scene::boxlod
