#include "formats/threemf/cut.h"

#include "formats/conventions/corners.h"
#include "libscene/mesh/boolean.h"
#include "libscene/mesh/box_hierarchy.h"
#include "libscene/mesh/triangulate.h"
#include "libscene/query/accessor.h"

#include <algorithm>

namespace scene::threemf {
namespace {

/// In metres. No printer resolves it, and floats do across any printer's bed.
constexpr double tolerance = 1e-6;

/// A primitive's arrays.
struct Source {
    Source(const Scene& scene, const Primitive& primitive)
        : indices(readIntegers(scene, primitive.indices)),
          positions(readVec3(scene, findAttribute(primitive.attributes, "POSITION"))) {
        if (const AccessorId accessor = findAttribute(primitive.attributes, "COLOR_0"))
            colors = readVec4(scene, accessor);
        if (const AccessorId accessor = findAttribute(primitive.attributes, "TEXCOORD_0"))
            texCoords = readVec2(scene, accessor);
    }

    csg::Loop corners(size_t triangle) const {
        return {positions[indices[3 * triangle]], positions[indices[3 * triangle + 1]],
                positions[indices[3 * triangle + 2]]};
    }

    /// Adds a vertex with the attributes that the triangle has there. A point outside it gets a mix of its corners.
    void addVertex(Vertices& into, size_t triangle, const Vec3& point) const {
        into.positions.emplace_back(point);
        if (colors.empty() && texCoords.empty())
            return;
        const csg::Loop at = corners(triangle);
        Vec3 areas(0);
        for (int corner = 0; corner < 3; ++corner)
            areas[corner] = glm::length(glm::cross(at[(corner + 1) % 3] - point, at[(corner + 2) % 3] - point));
        const double whole = areas.x + areas.y + areas.z;
        const Vec3f weights(whole > 0 ? areas / whole : Vec3(1, 0, 0));
        const auto mix = [&](const auto& values, auto& mixed) {
            if (!values.empty())
                mixed.push_back(values[indices[3 * triangle]] * weights.x +
                                values[indices[3 * triangle + 1]] * weights.y +
                                values[indices[3 * triangle + 2]] * weights.z);
        };
        mix(texCoords, into.texCoords);
        mix(colors, into.colors);
        if (!colors.empty())
            into.colors.back() = glm::min(into.colors.back(), 1.0F);
    }

    Array<uint32_t> indices;
    Array<Vec3f> positions;
    Array<Vec4f> colors;
    Array<Vec2f> texCoords;
};

} // namespace

csg::Solid solidOf(const Scene& scene, MeshId mesh) {
    csg::Solid solid;
    const std::vector<Primitive>& primitives = scene.meshes[mesh].primitives;
    for (size_t primitive = 0; primitive < primitives.size(); ++primitive) {
        const Source source(scene, primitives[primitive]);
        for (size_t triangle = 0; triangle < source.indices.size() / 3; ++triangle)
            solid.push_back({source.corners(triangle), false, {primitive, triangle}});
    }
    return solid;
}

MeshId cut(Scene& scene, MeshId mesh, std::span<const csg::Solid> cutters) {
    const csg::Solid whole = solidOf(scene, mesh);
    const Box box = boxOf(whole);
    if (std::ranges::none_of(cutters, [&](const csg::Solid& cutter) { return csg::overlap(box, boxOf(cutter)); }))
        return mesh;
    const Mesh before = scene.meshes[mesh];
    std::vector<Source> sources;
    for (const Primitive& primitive : before.primitives)
        sources.emplace_back(scene, primitive);
    std::vector<Vertices> batches(sources.size());
    std::vector<uint32_t> corners;
    for (const csg::Face& face : difference(whole, cutters, tolerance)) {
        corners.clear();
        triangulate(face.corners, corners);
        for (const uint32_t corner : corners)
            sources[face.style.record].addVertex(batches[face.style.record], face.style.colour, face.corners[corner]);
    }
    Mesh after{.name = before.name};
    for (size_t index = 0; index < batches.size(); ++index)
        if (!batches[index].positions.empty())
            after.primitives.push_back(addPrimitive(scene, welded(batches[index]), before.primitives[index].material));
    return after.primitives.empty() ? MeshId() : scene.meshes.add(std::move(after));
}

} // namespace scene::threemf
