#include "libscene/edit/tangents.h"

#include "libscene/edit/build.h"
#include "libscene/query/accessor.h"

#include <algorithm>

namespace scene {
namespace {

/// Where u and v grow, summed over the triangles at a vertex.
struct Axes {
    Vec3 u{0};
    Vec3 v{0};
};

std::vector<Axes> textureAxes(const Scene& scene, const Primitive& primitive, size_t count) {
    const Array<Vec3f> positions = readVec3(scene, findAttribute(primitive.attributes, "POSITION"));
    const Array<Vec2f> texCoords = readVec2(scene, findAttribute(primitive.attributes, "TEXCOORD_0"));
    const Array<uint32_t> indices = primitive.indices ? readIntegers(scene, primitive.indices) : Array<uint32_t>();
    const size_t corners = primitive.indices ? indices.size() : count;
    const auto vertex = [&](size_t corner) -> size_t { return primitive.indices ? indices[corner] : corner; };
    std::vector<Axes> axes(count);
    for (size_t first = 0; primitive.mode == PrimitiveMode::triangles && first + 2 < corners; first += 3) {
        const std::array face{vertex(first), vertex(first + 1), vertex(first + 2)};
        if (std::ranges::max(face) >= std::min({count, positions.size(), texCoords.size()}))
            continue;
        const Vec3 edge1 = positions[face[1]] - positions[face[0]];
        const Vec3 edge2 = positions[face[2]] - positions[face[0]];
        const Vec2 step1 = texCoords[face[1]] - texCoords[face[0]];
        const Vec2 step2 = texCoords[face[2]] - texCoords[face[0]];
        const double side = glm::sign(step1.x * step2.y - step2.x * step1.y);
        for (const size_t corner : face) {
            axes[corner].u += (edge1 * step2.y - edge2 * step1.y) * side;
            axes[corner].v += (edge2 * step1.x - edge1 * step2.x) * side;
        }
    }
    return axes;
}

Vec4f tangentOf(const Vec3& normal, const Axes& axes) {
    for (const Vec3& wanted : {axes.u, Vec3(1, 0, 0), Vec3(0, 1, 0)}) {
        const Vec3 across = glm::cross(glm::cross(normal, wanted), normal);
        // The bitangent points up the picture, and v runs down it.
        if (glm::length(across) > 1e-3 * glm::length(wanted) * glm::dot(normal, normal))
            return {glm::normalize(across), glm::dot(glm::cross(normal, across), axes.v) > 0 ? -1 : 1};
    }
    return {1, 0, 0, 1};
}

} // namespace

bool needsTangents(const Material& material) {
    return !material.normalTexture &&
           (material.clearcoatNormalTexture || std::ranges::count(material.extensions, "KHR_materials_anisotropy") > 0);
}

void addTangents(Scene& scene, Primitive& primitive) {
    const Array<Vec3f> normals = readVec3(scene, findAttribute(primitive.attributes, "NORMAL"));
    const std::vector<Axes> axes = textureAxes(scene, primitive, normals.size());
    std::vector<Vec4f> tangents(normals.size());
    std::ranges::transform(normals, axes, tangents.begin(), tangentOf);
    setAttribute(primitive.attributes, "TANGENT", addAccessor(scene, std::move(tangents), Usage::attribute));
}

} // namespace scene
