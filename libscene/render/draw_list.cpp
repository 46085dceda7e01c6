#include "libscene/render/draw_list.h"

#include "libscene/render/projection.h"

namespace scene::render {
namespace {

/// Scaled so that floats can hold the squares of its results.
Mat3 unitSized(const Mat3& matrix) {
    const Vec3 sums = glm::abs(matrix[0]) + glm::abs(matrix[1]) + glm::abs(matrix[2]);
    return matrix * (1 / (sums.x + sums.y + sums.z));
}

enum class Overlap : uint8_t { outside, partly, inside };

/// The space that a view sees, as planes around the eye that face inwards.
class Frustum {
public:
    explicit Frustum(const View& view) : eye_(view.eye()) {
        // A point just outside still reaches into the picture.
        const double margin = 2.0 * pointRadius(view.size) / view.size.height * view.halfExtent.y;
        const auto add = [&](const Vec3& normal, double offset) {
            planes_.emplace_back(transformVector(view.worldFromEye, normal), offset);
        };
        for (const int axis : {0, 1}) {
            for (const double sign : {-1.0, 1.0}) {
                const double reach = view.halfExtent[axis] + margin;
                Vec3 normal(0, 0, view.orthographic ? 0 : -reach);
                normal[axis] = sign;
                add(normal, view.orthographic ? reach : 0);
            }
        }
        add({0, 0, -1}, -view.zNear);
        add({0, 0, 1}, view.zFar);
    }

    Overlap overlap(const Box& box) const {
        const Vec3 centre = box.center() - eye_;
        const Vec3 half = box.size() * 0.5;
        Overlap result = Overlap::inside;
        for (const Vec4& plane : planes_) {
            const double distance = glm::dot(Vec3(plane), centre) + plane.w;
            const double reach = glm::dot(glm::abs(Vec3(plane)), half);
            if (distance < -reach)
                return Overlap::outside;
            if (distance < reach)
                result = Overlap::partly;
        }
        return result;
    }

private:
    Vec3 eye_;
    std::vector<Vec4> planes_;
};

class Collector {
public:
    Collector(const Shot& shot, std::span<const Box> branchBounds, MaterialCache& materials, DrawStats& stats)
        : shot_(shot), branchBounds_(branchBounds), materials_(materials), stats_(stats), frustum_(shot.view),
          eyeFromWorld_(shot.view.eyeFromWorld()) {}

    Directive visit(const Visit& visit) {
        const Pose& pose = shot_.geometry.pose();
        if (branchBounds_[visit.node.index].empty())
            return Directive::prune;
        // Below a branch that is wholly in view, nothing needs testing.
        const bool parentInside = visit.depth > 0 && overlaps_[visit.depth - 1] == Overlap::inside;
        overlaps_.resize(visit.depth);
        overlaps_.push_back(parentInside ? Overlap::inside
                                         : frustum_.overlap(visitedBounds(branchBounds_, pose, visit)));
        if (overlaps_.back() == Overlap::outside) {
            ++stats_.culledBranches;
            stats_.culledNodes += pose.order().branch(visit.node).size();
            return Directive::prune;
        }
        add(visit.node, shot_.geometry.drawn(visit.node, visit.world), overlaps_.back() == Overlap::inside);
        return Directive::proceed;
    }

    std::vector<Draw> draws;

private:
    void add(NodeId node, const Drawn& drawn, bool inside) {
        const size_t before = draws.size();
        for (const Part& part : drawn.parts) {
            for (size_t copy = 0; copy < drawn.copies(); ++copy) {
                const Mat4 world = drawn.worldFromShape(copy);
                if (!inside && frustum_.overlap(transformBox(world, part.shape->bounds)) == Overlap::outside) {
                    ++stats_.culledPrimitives;
                    continue;
                }
                draws.emplace_back(node, *part.shape, materials_.bind(part, shot_.geometry.pose().weights(node)),
                                   eyeFromWorld_ * world);
                count(*part.shape);
            }
        }
        stats_.drawnNodes += draws.size() > before ? 1 : 0;
    }

    void count(const Shape& shape) {
        ++stats_.primitives;
        stats_.triangles += shape.triangleCount();
        stats_.lines += shape.topology == Topology::lines ? shape.elementCount() : 0;
        stats_.points += shape.topology == Topology::points ? shape.elementCount() : 0;
    }

    const Shot& shot_;
    std::span<const Box> branchBounds_;
    MaterialCache& materials_;
    DrawStats& stats_;
    Frustum frustum_;
    Mat4 eyeFromWorld_;
    /// By depth.
    std::vector<Overlap> overlaps_;
};

} // namespace

Draw::Draw(NodeId drawnNode, const Shape& drawnShape, const MaterialBinding& drawnBinding, const Mat4& eyeFromShape)
    : shape(&drawnShape), binding(&drawnBinding), node(drawnNode), linear(Mat3(eyeFromShape)),
      normalMatrix(unitSized(scene::normalMatrix(eyeFromShape))),
      handedness(glm::determinant(Mat3(eyeFromShape)) < 0 ? -1 : 1) {
    // Shapes that keep the same origin also keep their common edges free of cracks.
    const Vec3 centre = shape->bounds.center();
    if (glm::dot(centre, centre) > 1e4 * glm::dot(shape->bounds.size(), shape->bounds.size()))
        origin = centre;
    offset = transformPoint(eyeFromShape, origin);
}

std::vector<Draw> collectDraws(const Shot& shot, std::span<const Box> branchBounds, MaterialCache& materials,
                               DrawStats& stats) {
    Collector collector(shot, branchBounds, materials, stats);
    traverse(shot.geometry.pose(), shot.branches, shot.display,
             [&](const Visit& visit) { return collector.visit(visit); });
    return std::move(collector.draws);
}

} // namespace scene::render
