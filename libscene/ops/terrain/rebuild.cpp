#include "libscene/ops/terrain/rebuild.h"

#include "libscene/edit/tangents.h"
#include "libscene/edit/vertex_data.h"
#include "libscene/mesh/normals.h"
#include "libscene/query/accessor.h"

#include <algorithm>

namespace scene {
namespace {

/// Elements of `width` floats each.
std::vector<float> mix(const Array<float>& values, size_t width, std::span<const Interpolant> interpolants) {
    if (interpolants.empty())
        return {values.begin(), values.end()};
    std::vector<float> mixed;
    mixed.reserve(interpolants.size() * width);
    for (const Interpolant& interpolant : interpolants) {
        for (size_t part = 0; part < width; ++part) {
            const auto at = [&](size_t corner) { return values[interpolant.vertices[corner] * width + part]; };
            // Rounding must not take a colour out of its range.
            const auto [low, high] = std::minmax({at(0), at(1), at(2)});
            mixed.push_back(
                std::min(std::max(glm::dot(interpolant.barycentrics, Vec3f(at(0), at(1), at(2))), low), high));
        }
    }
    return mixed;
}

template <class Vector>
Array<Vector> mix(const Array<Vector>& values, std::span<const Interpolant> interpolants) {
    return Array<Vector>::owning(mix(values.template as<float>(), Vector::length(), interpolants));
}

/// For values that name something, and mean nothing when mixed: each vertex takes its nearest old one.
Bytes pick(const Bytes& elements, size_t size, std::span<const Interpolant> interpolants) {
    std::vector<std::byte> picked;
    picked.reserve(interpolants.size() * size);
    for (const Interpolant& interpolant : interpolants) {
        const float* barycentrics = &interpolant.barycentrics.x;
        const Bytes element = elements.slice(
            interpolant.vertices[std::max_element(barycentrics, barycentrics + 3) - barycentrics] * size, size);
        picked.insert(picked.end(), element.begin(), element.end());
    }
    return Bytes::owning(std::move(picked));
}

AccessorId follow(Scene& scene, const Attribute& attribute, std::span<const Interpolant> interpolants) {
    const Accessor old = scene.accessors[attribute.accessor];
    const Layout layout{old.type, old.component, old.normalized};
    const std::string& name = attribute.semantic;
    const Usage usage = name == "POSITION" ? Usage::positions : Usage::attribute;
    if (interpolants.empty())
        return old.decoded ? addAccessor(scene, readElements(scene, attribute.accessor), layout, usage)
                           : attribute.accessor;
    const bool isWhole = old.component != Component::f32 && !old.normalized;
    if (name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_") || name.starts_with("_FEATURE_ID") ||
        name == "_BATCHID" || (name.starts_with('_') && isWhole))
        return addAccessor(scene, pick(readElements(scene, attribute.accessor), elementSize(old), interpolants), layout,
                           usage);
    std::vector<float> mixed = mix(readFloats(scene, attribute.accessor), componentCount(old.type), interpolants);
    return addAccessor(scene, Bytes::owning(std::move(mixed)), {old.type}, usage);
}

/// The stored positions from which the default morph leads to the new ones.
std::vector<Vec3f> basePositions(const Scene& scene, const Primitive& primitive, const NewGeometry& geometry) {
    std::vector<Vec3f> positions = geometry.positions;
    if (primitive.targets.empty())
        return positions;
    const Array<Vec3f> stored =
        mix(readVec3(scene, findAttribute(primitive.attributes, "POSITION")), geometry.interpolants);
    const Array<Vec3f> drawn = mix(geometry.old.positions, geometry.interpolants);
    for (size_t vertex = 0; vertex < positions.size(); ++vertex)
        positions[vertex] -= drawn[vertex] - stored[vertex];
    return positions;
}

std::vector<Vec4f> orthogonalTangents(const std::vector<Vec3f>& normals, const Array<Vec4f>& old) {
    std::vector<Vec4f> tangents;
    tangents.reserve(normals.size());
    for (size_t vertex = 0; vertex < normals.size(); ++vertex) {
        const Vec3f& normal = normals[vertex];
        Vec3f side = glm::cross(normal, Vec3f(old[vertex]));
        if (!(glm::length(side) > 1e-3F))
            side = glm::cross(normal, std::abs(normal.x) < 0.5F ? Vec3f(1, 0, 0) : Vec3f(0, 1, 0));
        tangents.emplace_back(glm::normalize(glm::cross(side, normal)), old[vertex].w < 0 ? -1 : 1);
    }
    return tangents;
}

} // namespace

bool NewGeometry::changesNothing() const {
    const Vec3 extent = glm::max(glm::abs(old.bounds.min), glm::abs(old.bounds.max));
    const double rounding = 4 * std::numeric_limits<float>::epsilon() * glm::length(extent);
    const auto stays = [&](uint32_t now, uint32_t before) {
        return glm::distance(positions[now], old.positions[before]) <= rounding;
    };
    return std::equal(indices.begin(), indices.end(), old.indices.begin(), old.indices.end(), stays);
}

Primitive rebuildPrimitive(Scene& scene, Primitive primitive, const NewGeometry& geometry) {
    const bool hasArea = geometry.old.topology == Topology::triangles;
    const std::vector<Vec3f> normals =
        vertexNormals(geometry.positions, hasArea ? geometry.indices : std::span<const uint32_t>(), geometry.up);
    const std::vector<Vec3f> positions = basePositions(scene, primitive, geometry);
    for (Attribute& attribute : primitive.attributes) {
        if (attribute.semantic == "POSITION")
            attribute.accessor = addAccessor(scene, positions, Usage::positions);
        else if (attribute.semantic == "NORMAL")
            attribute.accessor = addAccessor(scene, normals, Usage::attribute);
        else if (attribute.semantic == "TANGENT")
            attribute.accessor = addAccessor(
                scene, orthogonalTangents(normals, mix(readVec4(scene, attribute.accessor), geometry.interpolants)),
                Usage::attribute);
        else
            attribute.accessor = follow(scene, attribute, geometry.interpolants);
    }
    for (Attributes& target : primitive.targets)
        for (Attribute& attribute : target)
            attribute.accessor = follow(scene, attribute, geometry.interpolants);

    const Array<uint32_t>& before = geometry.old.indices;
    if (primitive.draco || !geometry.interpolants.empty() ||
        !std::equal(before.begin(), before.end(), geometry.indices.begin(), geometry.indices.end())) {
        primitive.indices = addIndices(scene, geometry.indices);
        primitive.mode = listMode(geometry.old.topology);
    }
    primitive.draco.reset();
    // Without texture coordinates, the old tangents that were turned above are all that there is to go by.
    const uint32_t set = primitive.material ? tangentSetOf(scene.materials[primitive.material]).value_or(0) : 0;
    const auto has = [&](std::string_view semantic) { return bool{findAttribute(primitive.attributes, semantic)}; };
    if (hasArea && has("TANGENT") && has("NORMAL") && has(fmt::format("TEXCOORD_{}", set)))
        addTangents(scene, primitive, set);
    return primitive;
}

} // namespace scene
