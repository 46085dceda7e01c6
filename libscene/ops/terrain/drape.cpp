#include "libscene/base/concatenated.h"
#include "libscene/base/parallel.h"
#include "libscene/ops/terrain.h"
#include "libscene/ops/terrain/clearance.h"
#include "libscene/ops/terrain/patches.h"
#include "libscene/ops/terrain/reshape.h"
#include "libscene/query/bounds.h"
#include "libscene/query/collect.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace scene {
namespace {

struct Vertex {
    Vec3 position{0};
    Interpolant interpolant;
};

/// Drapes the elements of one shape. Each function appends a plain list of vertices, and returns whether all of its
/// element lies on the terrain.
class Draper {
public:
    Draper(const Terrain& terrain, const Shape& shape, const std::vector<Vec3>& points, const Vec3& down, double lift,
           OnMiss onMiss)
        : terrain_(terrain), shape_(shape), points_(points), down_(down), lift_(lift), onMiss_(onMiss) {}

    bool addElement(size_t element, std::vector<Vertex>& out) const {
        const auto count = static_cast<size_t>(shape_.topology);
        const std::span<const uint32_t> corners(shape_.indices.data() + element * count, count);
        const size_t start = out.size();
        const bool landed = count == 3   ? addTriangle({corners[0], corners[1], corners[2]}, out)
                            : count == 2 ? addLine(corners[0], corners[1], out)
                                         : addPoint(corners[0], out);
        if (!landed && onMiss_ == OnMiss::keep) {
            out.resize(start);
            addAsItIs(corners, out);
        }
        return landed;
    }

private:
    void addAsItIs(std::span<const uint32_t> corners, std::vector<Vertex>& out) const {
        for (const uint32_t corner : corners)
            out.push_back({points_[corner], {{corner, corner, corner}}});
    }

    /// Whether a triangle lies on its patches already. Cutting it again would only shave off its floats' rounding.
    bool isDraped(const std::vector<Patch>& patches, const LinearFunction& depth) const {
        constexpr double rounding = 1e-4;
        return std::all_of(patches.begin(), patches.end(), [&](const Patch& patch) {
            return std::all_of(patch.outline.begin(), patch.outline.end(), [&](const Vec2& flat) {
                return std::abs(patch.depth(flat) - lift_ - depth(flat)) <= rounding;
            });
        });
    }

    bool addPoint(uint32_t point, std::vector<Vertex>& out) const {
        const std::optional<Ground> ground = groundAt(terrain_, points_[point], down_);
        if (ground)
            out.push_back({ground->point - down_ * lift_, {{point, point, point}}});
        return ground.has_value();
    }

    /// The parameters at which the segment from the projection's origin to `end` crosses an edge, with 0 and 1.
    std::vector<double> cutsAlong(const OrthoProjection& projection, const Vec2& end) const {
        std::vector<double> cuts{0, 1};
        terrain_.visitTriangles(projection.prism({Vec2(0), end}), [&](const Triangle& corners) {
            for (size_t corner = 0; corner < 3; ++corner) {
                const Vec2 from = projection.project(corners[corner]);
                const Vec2 edge = projection.project(corners[(corner + 1) % 3]) - from;
                const double alongLine = cross(from, edge) / cross(end, edge);
                const double alongEdge = cross(from, end) / cross(end, edge);
                if (alongLine > 0 && alongLine < 1 && std::abs(alongEdge - 0.5) <= 0.5 + sliverWidth)
                    cuts.push_back(alongLine);
            }
        });
        std::sort(cuts.begin(), cuts.end());
        const auto coincide = [&](double a, double b) { return (b - a) * glm::length(end) < sliverWidth; };
        cuts.erase(std::unique(cuts.begin(), cuts.end(), coincide), cuts.end());
        return cuts;
    }

    bool addLine(uint32_t from, uint32_t to, std::vector<Vertex>& out) const {
        const OrthoProjection projection(points_[from], down_);
        const Vec2 end = projection.project(points_[to]);
        const std::vector<double> cuts = cutsAlong(projection, end);
        bool landed = true;
        for (size_t cut = 1; cut < cuts.size(); ++cut) {
            const Vec3 middle = glm::mix(points_[from], points_[to], (cuts[cut - 1] + cuts[cut]) / 2);
            const std::optional<Ground> ground = groundAt(terrain_, middle, down_);
            landed &= ground.has_value();
            if (!ground)
                continue;
            const LinearFunction depth = projection.depthOf(ground->point, ground->normal);
            for (const double t : {cuts[cut - 1], cuts[cut]})
                out.push_back({projection.unproject(end * t, depth(end * t) - lift_), {{from, to, to}, {1 - t, t, 0}}});
        }
        return landed;
    }

    bool addTriangle(const std::array<uint32_t, 3>& corners, std::vector<Vertex>& out) const {
        const Mat3 positions(points_[corners[0]], points_[corners[1]], points_[corners[2]]);
        const OrthoProjection projection(positions[0], down_);
        const Vec2 second = projection.project(positions[1]);
        const Vec2 third = projection.project(positions[2]);
        const double area = cross(second, third);
        const Polygon outline = area > 0 ? Polygon{Vec2(0), second, third} : Polygon{Vec2(0), third, second};
        if (isSliver(outline, sliverWidth))
            return std::ranges::any_of(
                corners, [&](uint32_t corner) { return groundAt(terrain_, points_[corner], down_).has_value(); });
        const auto barycentricsAt = [&](const Vec2& flat) {
            const Vec2 uv = Vec2(cross(flat, third), cross(second, flat)) / area;
            return Vec3(1 - uv.x - uv.y, uv);
        };

        std::vector<Patch> patches = patchesThrough(terrain_, projection, outline);
        keepOneLayer(patches, outline, [&](const Vec2& flat) {
            const Vec3 point = positions * barycentricsAt(flat);
            return projection.depth(groundAt(terrain_, point, down_).value_or(Ground{point}).point);
        });
        const bool landed = fill(patches, outline);
        const Vec3 normal = areaNormal({positions[0], positions[1], positions[2]});
        if (landed && isDraped(patches, projection.depthOf(positions[0], normal))) {
            addAsItIs(corners, out);
            return true;
        }
        for (const Patch& patch : patches) {
            for (size_t next = 2; next < patch.outline.size(); ++next) {
                for (const size_t corner : {size_t{0}, area > 0 ? next - 1 : next, area > 0 ? next : next - 1}) {
                    const Vec2& flat = patch.outline[corner];
                    out.push_back(
                        {projection.unproject(flat, patch.depth(flat) - lift_), {corners, barycentricsAt(flat)}});
                }
            }
        }
        return landed;
    }

    const Terrain& terrain_;
    const Shape& shape_;
    const std::vector<Vec3>& points_;
    Vec3 down_;
    double lift_;
    OnMiss onMiss_;
};

/// Equal for vertices at one place that mix the same old ones, so that seams in the texture stay open.
struct WeldKey {
    std::array<int64_t, 3> micrometres{};
    std::array<uint32_t, 4> sources{};

    WeldKey(const Vertex& vertex, const Vec3& origin) {
        for (int axis = 0; axis < 3; ++axis) {
            micrometres[axis] = std::llround((vertex.position[axis] - origin[axis]) * 1e6);
            sources[axis] = vertex.interpolant.barycentrics[axis] > 1e-6F ? vertex.interpolant.vertices[axis] + 1 : 0;
        }
        std::sort(sources.begin(), sources.end());
    }
};

Reshaped weld(const std::vector<Vertex>& vertices) {
    std::vector<WeldKey> keys;
    keys.reserve(vertices.size());
    for (const Vertex& vertex : vertices)
        keys.emplace_back(vertex, vertices.front().position);
    Reshaped result;
    result.indices.resize(vertices.size());
    meshopt_generateVertexRemap(result.indices.data(), nullptr, keys.size(), keys.data(), keys.size(), sizeof(WeldKey));
    for (size_t index = 0; index < vertices.size(); ++index) {
        if (result.indices[index] == result.interpolants.size()) {
            result.worldPositions.push_back(vertices[index].position);
            result.interpolants.push_back(vertices[index].interpolant);
        }
    }
    return result;
}

Reshaped drapeShape(const Draper& draper, size_t elements) {
    constexpr size_t grain = 64;
    std::vector<std::vector<Vertex>> runs((elements + grain - 1) / grain);
    enum class Outcome : uint8_t { draped, upright, missed };
    std::vector<Outcome> outcomes(elements);
    parallelFor(elements, grain, [&](size_t element) {
        std::vector<Vertex>& run = runs[element / grain];
        const size_t before = run.size();
        if (!draper.addElement(element, run))
            outcomes[element] = Outcome::missed;
        else if (run.size() == before)
            outcomes[element] = Outcome::upright;
    });
    Reshaped result = weld(concatenated(std::move(runs)));
    result.missed = std::ranges::find(outcomes, Outcome::missed) != outcomes.end();
    result.upright = std::ranges::count(outcomes, Outcome::upright);
    return result;
}

/// One for all the branches, so that the pieces of a road still meet.
double defaultLift(const Scene& scene, const Terrain& terrain, std::span<const NodeId> branches, const Vec3& down) {
    const Clearance clearance(terrain, down);
    if (!clearance.varies())
        return Clearance::least;
    const Pose pose(scene);
    const Geometry geometry(pose);
    Box box;
    for (const NodeId node : collectNodes(scene.nodes, branches))
        addBounds(box, geometry.drawn(node));
    return clearance.of(box);
}

} // namespace

TerrainReport drapeOnTerrain(Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                             const DrapeOptions& options) {
    const Vec3 down = unitDirection(options.down, "the direction down");
    const double lift = options.lift ? *options.lift : defaultLift(scene, terrain, objects.branches, down);
    return reshapeMeshes(scene, terrain, objects.branches, -down, options.onMiss,
                         [&](const Shape& shape, const std::vector<Vec3>& points) {
                             return drapeShape(Draper(terrain, shape, points, down, lift, options.onMiss),
                                               shape.elementCount());
                         });
}

} // namespace scene
