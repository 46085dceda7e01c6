#include "libscene/base/parallel.h"
#include "libscene/query/accessor.h"
#include "libscene/query/surface.h"
#include "tools/common/text.h"
#include "tools/scene-validate/checks.h"

#include <algorithm>
#include <map>

namespace scene::validate {
namespace {

using gltf::Kind;

double greatest(const Vec3& vector) {
    return std::max({vector.x, vector.y, vector.z});
}

/// `sign` is 1 for a greatest size, and -1 for a least.
void checkDimensions(const Check& check, double sign) {
    const Box& bounds = check.asset.stats().bounds;
    const Vec3 size = bounds.empty() ? Vec3(0) : bounds.size();
    const Vec3 limit(check.limit.numbers[0], check.limit.numbers[1], check.limit.numbers[2]);
    // Vertices are floats, so a size that was modelled to the limit may miss it by a rounding error.
    if (const double excess = greatest(sign * (size - limit)); excess > 1e-6 * greatest(size))
        check.report("",
                     fmt::format("it measures {} m, and the {} allowed is {}", vectorText(size),
                                 sign > 0 ? "most" : "least", vectorText(limit)),
                     excess);
}

std::string primitivePointer(MeshId mesh, size_t primitive) {
    return fmt::format("{}/primitives/{}", pointerTo(Kind::mesh, mesh), primitive);
}

/// Reports each primitive that has some of one kind of fault, as the first node that holds its mesh draws it.
void checkSurfaces(const Check& check, size_t SurfaceFaults::* fault, std::string_view noun, std::string_view what) {
    const Scene& scene = check.asset.scene;
    const Geometry geometry(check.asset.pose());
    std::map<MeshId, Drawn> meshes;
    std::vector<const Shape*> shapes;
    for (const NodeId node : check.asset.nodes())
        if (const MeshId mesh = scene.nodes.mesh(node); mesh && !meshes.contains(mesh))
            for (const Part& part : (meshes[mesh] = geometry.drawn(node)).parts)
                shapes.push_back(part.shape);
    std::ranges::sort(shapes);
    shapes.erase(std::unique(shapes.begin(), shapes.end()), shapes.end());
    std::vector<size_t> counts(shapes.size());
    parallelFor(shapes.size(), 1, [&](size_t index) { counts[index] = surfaceFaults(*shapes[index]).*fault; });

    for (const auto& [mesh, drawn] : meshes)
        for (const Part& part : drawn.parts)
            if (const size_t count = counts[std::ranges::lower_bound(shapes, part.shape) - shapes.begin()]; count > 0)
                check.report(primitivePointer(mesh, part.primitiveIndex),
                             fmt::format("mesh '{}' has {} {}", scene.meshes[mesh].name, counted(count, noun), what),
                             static_cast<double>(count));
}

Vec2 rangeOf(const Array<float>& values) {
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    return values.empty() ? Vec2(infinity, -infinity) : Vec2(*least, *most);
}

} // namespace

void checkMaxDimensions(const Check& check) {
    checkDimensions(check, 1);
}

void checkMinDimensions(const Check& check) {
    checkDimensions(check, -1);
}

void checkOrigin(const Check& check) {
    constexpr double shareOfSize = 0.01;
    const Box& bounds = check.asset.stats().bounds;
    if (bounds.empty())
        return;
    const std::string& place = check.limit.texts[0];
    Vec3 wanted = place == "inside" ? glm::clamp(Vec3(0), bounds.min, bounds.max) : bounds.center();
    if (place == "bottom")
        wanted.y = bounds.min.y;
    if (glm::length(wanted) > shareOfSize * greatest(bounds.size()))
        check.report("",
                     fmt::format("the {} of its box is at {}, not at the origin",
                                 place == "inside" ? "nearest point" : place, vectorText(wanted)),
                     glm::length(wanted));
}

void checkRoots(const Check& check) {
    constexpr double slack = 1e-6;
    const Nodes& nodes = check.asset.scene.nodes;
    for (const NodeId root : check.asset.branches) {
        const Mat4 difference = nodes.local(root).matrix() - Mat4(1);
        const auto differs = [&](int column) { return glm::length(difference[column]) > slack; };
        const bool turned = differs(0) || differs(1) || differs(2);
        if (turned || differs(3))
            check.report(pointerTo(Kind::node, root),
                         fmt::format("root {} is {}", nodes.describe(root), turned ? "turned or scaled" : "moved"), 0);
    }
}

void checkDegenerate(const Check& check) {
    checkSurfaces(check, &SurfaceFaults::degenerateTriangles, "triangle", "without area");
}

void checkManifold(const Check& check) {
    checkSurfaces(check, &SurfaceFaults::nonManifoldEdges, "edge", "between more than two triangles");
}

void checkUvRange(const Check& check) {
    constexpr double slack = 1e-6;
    const Scene& scene = check.asset.scene;
    const std::vector<double>& limit = check.limit.numbers;
    std::map<AccessorId, Vec2> ranges;
    for (const Used<MeshId>& used : check.asset.objects().meshes) {
        const Mesh& mesh = scene.meshes[used.id];
        for (size_t primitive = 0; primitive < mesh.primitives.size(); ++primitive) {
            for (const auto& [semantic, accessor] : mesh.primitives[primitive].attributes) {
                if (!semantic.starts_with("TEXCOORD_"))
                    continue;
                if (!ranges.contains(accessor))
                    ranges[accessor] = rangeOf(readFloats(scene, accessor));
                const Vec2 range = ranges[accessor];
                if (const double excess = std::max(limit[0] - range[0], range[1] - limit[1]); excess > slack)
                    check.report(fmt::format("{}/attributes/{}", primitivePointer(used.id, primitive), semantic),
                                 fmt::format("mesh '{}' has UVs from {:.6g} to {:.6g}, outside {} to {}", mesh.name,
                                             range[0], range[1], limit[0], limit[1]),
                                 excess);
            }
        }
    }
}

} // namespace scene::validate
