#include "libscene/base/parallel.h"
#include "libscene/base/text.h"
#include "libscene/ops/check/checker.h"
#include "libscene/query/accessor.h"

#include <algorithm>
#include <map>

namespace scene::check {
namespace {

using gltf::Kind;

double greatest(const Vec3& vector) {
    return std::max({vector.x, vector.y, vector.z});
}

std::string primitivePointer(MeshId mesh, size_t primitive) {
    return fmt::format("{}/primitives/{}", gltf::pointerOf({Kind::mesh, mesh.index}), primitive);
}

Vec2 rangeOf(const Array<float>& values) {
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    return values.empty() ? Vec2(infinity, -infinity) : Vec2(*least, *most);
}

} // namespace

void Checker::dimensions(const Vec3& limit, double sign) {
    const Box& bounds = stats().bounds;
    const Vec3 size = bounds.empty() ? Vec3(0) : bounds.size();
    // Vertices are floats, so a size that was modelled to the limit may miss it by a rounding error.
    if (const double excess = greatest(sign * (size - limit)); excess > 1e-6 * greatest(size))
        report("",
               fmt::format("it measures {} m, and the {} allowed is {}", vectorText(size), sign > 0 ? "most" : "least",
                           vectorText(limit)),
               excess);
}

void Checker::origin(OriginPlace place) {
    constexpr double shareOfSize = 0.01;
    const Box& bounds = stats().bounds;
    if (bounds.empty())
        return;
    Vec3 wanted = place == OriginPlace::inside ? glm::clamp(Vec3(0), bounds.min, bounds.max) : bounds.center();
    if (place == OriginPlace::bottom)
        wanted.y = bounds.min.y;
    if (glm::length(wanted) > shareOfSize * greatest(bounds.size()))
        report("",
               fmt::format("the {} of its box is at {}, not at the origin",
                           place == OriginPlace::inside ? "nearest point"
                                                        : originPlaceNames.at(static_cast<size_t>(place)),
                           vectorText(wanted)),
               glm::length(wanted));
}

void Checker::roots() {
    constexpr double slack = 1e-6;
    for (const NodeId root : branches_) {
        const Mat4 difference = scene_.nodes.local(root).matrix() - Mat4(1);
        const auto differs = [&](int column) { return glm::length(difference[column]) > slack; };
        const bool turned = differs(0) || differs(1) || differs(2);
        if (turned || differs(3))
            report(gltf::pointerOf({Kind::node, root.index}),
                   fmt::format("root {} is {}", scene_.nodes.describe(root), turned ? "turned or scaled" : "moved"));
    }
}

void Checker::surfaces(size_t SurfaceFaults::* fault, std::string_view noun, std::string_view what) {
    const Geometry geometry(pose());
    std::map<MeshId, Drawn> meshes;
    std::vector<const Shape*> shapes;
    for (const NodeId node : nodes())
        if (const MeshId mesh = scene_.nodes.mesh(node); mesh && !meshes.contains(mesh))
            for (const Part& part : (meshes[mesh] = geometry.drawn(node)).parts)
                shapes.push_back(part.shape);
    std::ranges::sort(shapes);
    shapes.erase(std::unique(shapes.begin(), shapes.end()), shapes.end());
    std::vector<size_t> counts(shapes.size());
    parallelFor(shapes.size(), 1, [&](size_t index) { counts[index] = surfaceFaults(*shapes[index]).*fault; });

    for (const auto& [mesh, drawn] : meshes)
        for (const Part& part : drawn.parts)
            if (const size_t count = counts[std::ranges::lower_bound(shapes, part.shape) - shapes.begin()]; count > 0)
                report(primitivePointer(mesh, part.primitiveIndex),
                       fmt::format("mesh '{}' has {} {}", scene_.meshes[mesh].name, counted(count, noun), what),
                       static_cast<double>(count));
}

void Checker::uvRange(const Vec2& limit) {
    constexpr double slack = 1e-6;
    std::map<AccessorId, Vec2> ranges;
    for (const Used<MeshId>& used : objects().meshes) {
        const Mesh& mesh = scene_.meshes[used.id];
        for (size_t primitive = 0; primitive < mesh.primitives.size(); ++primitive) {
            for (const auto& [semantic, accessor] : mesh.primitives[primitive].attributes) {
                if (!semantic.starts_with("TEXCOORD_"))
                    continue;
                if (!ranges.contains(accessor))
                    ranges[accessor] = rangeOf(readFloats(scene_, accessor));
                const Vec2 range = ranges[accessor];
                if (const double excess = std::max(limit[0] - range[0], range[1] - limit[1]); excess > slack)
                    report(fmt::format("{}/attributes/{}", primitivePointer(used.id, primitive), semantic),
                           fmt::format("mesh '{}' has UVs from {:.6g} to {:.6g}, outside {} to {}", mesh.name, range[0],
                                       range[1], limit[0], limit[1]),
                           excess);
            }
        }
    }
}

} // namespace scene::check
