#include "libscene/query/bounds.h"

#include <algorithm>

namespace scene {
namespace {

/// x, y and z in one vector register, on any processor.
using Lanes = float __attribute__((vector_size(16)));

Lanes lanesOf(const Vec4& column) {
    return Lanes{static_cast<float>(column.x), static_cast<float>(column.y), static_cast<float>(column.z), 0};
}

/// Calls `work(shape, matrix)` for each copy of each part.
template <class Work>
void forEachPlacedShape(const Drawn& drawn, const Work& work) {
    for (size_t copy = 0; copy < drawn.copies() && !drawn.parts.empty(); ++copy) {
        const Mat4 worldFromShape = drawn.worldFromShape(copy);
        for (const Part& part : drawn.parts)
            work(*part.shape, worldFromShape);
    }
}

/// Whether a matrix only scales, swaps and moves axes, so that it takes a tight box to a tight box.
bool keepsAxes(const Mat4& matrix) {
    for (int row = 0; row < 3; ++row)
        if (int{matrix[0][row] != 0} + int{matrix[1][row] != 0} + int{matrix[2][row] != 0} > 1)
            return false;
    return true;
}

} // namespace

Box boundsOf(std::span<const Vec3f> points, const Mat4& matrix) {
    if (points.empty())
        return {};
    // Only offsets from the first point are transformed as floats, so large coordinates cost no precision.
    const bool identity = Mat3(matrix) == Mat3(1);
    const Vec3f pivot = identity ? Vec3f(0) : points.front();
    const Lanes x = lanesOf(matrix[0]);
    const Lanes y = lanesOf(matrix[1]);
    const Lanes z = lanesOf(matrix[2]);
    const Lanes start{pivot.x, pivot.y, pivot.z, 0};
    Lanes low = Lanes{} + std::numeric_limits<float>::infinity();
    Lanes high = -low;
    for (const Vec3f& point : points) {
        const Lanes offset = Lanes{point.x, point.y, point.z, 0} - start;
        const Lanes placed = x * offset[0] + y * offset[1] + z * offset[2];
        low = placed < low ? placed : low;
        high = placed > high ? placed : high;
    }
    const Vec3 origin = transformPoint(matrix, pivot);
    return {origin + Vec3(low[0], low[1], low[2]), origin + Vec3(high[0], high[1], high[2])};
}

void addBounds(Box& box, const Drawn& drawn, const Mat4& spaceFromWorld) {
    const bool inWorld = spaceFromWorld == Mat4(1);
    forEachPlacedShape(drawn, [&](const Shape& shape, const Mat4& worldFromShape) {
        const Mat4 matrix = inWorld ? worldFromShape : spaceFromWorld * worldFromShape;
        const Box corners = transformBox(matrix, shape.bounds);
        if (!box.contains(corners))
            box.add(keepsAxes(matrix) ? corners : boundsOf(shape.points, matrix));
    });
}

Box drawnBounds(const Geometry& geometry, std::span<const NodeId> branches, const Display& display) {
    Box box;
    traverse(geometry.pose(), branches, display, [&](const Visit& visit) {
        addBounds(box, geometry.drawn(visit.node, visit.world));
        return Directive::proceed;
    });
    return box;
}

std::vector<Box> looseBranchBounds(const Geometry& geometry) {
    const Pose& pose = geometry.pose();
    const Nodes& nodes = pose.scene().nodes;
    geometry.prepare(nodes.roots().toVector());
    std::vector<Box> boxes(nodes.size());

    // A level may be shared, and its box is then carried from where the pose has it to where this user stands.
    const auto levelBox = [&](NodeId user, NodeId level) {
        const Mat4 here = pose.worldAbove(user);
        const Mat4 there = pose.worldAbove(level);
        return here == there ? boxes[level.index] : transformBox(here * glm::inverse(there), boxes[level.index]);
    };

    // Children and levels are finished before the nodes that use them.
    enum class Progress : uint8_t { unseen, opened, finished };
    std::vector<Progress> progress(nodes.size());
    std::vector<NodeId> pending = nodes.roots().toVector();
    while (!pending.empty()) {
        const NodeId node = pending.back();
        const std::vector<NodeId>& levels = nodes.traits(node).levels;
        if (progress[node.index] == Progress::unseen) {
            progress[node.index] = Progress::opened;
            for (const NodeId child : nodes.children(node))
                pending.push_back(child);
            pending.insert(pending.end(), levels.begin(), levels.end());
            continue;
        }
        pending.pop_back();
        if (std::exchange(progress[node.index], Progress::finished) == Progress::finished)
            continue;
        Box& box = boxes[node.index];
        forEachPlacedShape(geometry.drawn(node), [&](const Shape& shape, const Mat4& worldFromShape) {
            box.add(transformBox(worldFromShape, shape.bounds));
        });
        for (const NodeId child : nodes.children(node))
            box.add(boxes[child.index]);
        for (const NodeId level : levels)
            box.add(levelBox(node, level));
    }
    return boxes;
}

} // namespace scene
