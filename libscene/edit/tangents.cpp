#include "libscene/edit/tangents.h"

#include "libscene/edit/build.h"
#include "libscene/mesh/normals.h"
#include "libscene/mesh/tangents.h"
#include "libscene/query/accessor.h"
#include "libscene/query/elements.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace scene {
namespace {

/// A normal and a tangent for each corner.
struct Frames {
    std::vector<Vec3f> normals;
    std::vector<Vec4f> tangents;
};

template <class Value>
std::vector<Value> gathered(std::span<const Value> values, std::span<const uint32_t> indices) {
    std::vector<Value> result(indices.size());
    std::ranges::transform(indices, result.begin(), [&](uint32_t index) { return values[index]; });
    return result;
}

/// With one morph target fully applied, which may be empty.
Frames framesOf(const Scene& scene, const Primitive& primitive, const Attributes& target,
                std::span<const Vec2f> texCoords, std::span<const uint32_t> indices) {
    const auto morphed = [&](std::string_view semantic) {
        std::vector<Vec3f> values(texCoords.size(), Vec3f(0));
        for (const Attributes* attributes : {&primitive.attributes, &target})
            if (const AccessorId accessor = findAttribute(*attributes, semantic))
                std::ranges::transform(values, readVec3(scene, accessor), values.begin(), std::plus());
        return values;
    };
    const std::vector<Vec3f> positions = morphed("POSITION");
    if (findAttribute(primitive.attributes, "NORMAL"))
        return {{}, cornerTangents({positions, morphed("NORMAL"), texCoords, indices})};
    const std::vector<Vec3f> corners = gathered<Vec3f>(positions, indices);
    std::vector<uint32_t> own(indices.size());
    std::iota(own.begin(), own.end(), 0);
    Frames frames{std::vector(indices.size(), Vec3f(0))};
    repairNormals(frames.normals, corners, own);
    frames.tangents = cornerTangents({corners, frames.normals, gathered(texCoords, indices), own});
    return frames;
}

/// Vertices with one frame each.
struct Split {
    /// The old vertex of each. The old ones keep their places.
    std::vector<uint32_t> sources;
    /// A corner of each, or the first of all for one that is unused.
    std::vector<uint32_t> corners;
    std::vector<uint32_t> indices;
};

/// Flat normals part under a morph, so then no two corners share a vertex.
Split splitByFrames(const Frames& frames, std::span<const uint32_t> indices, size_t count, bool isMorphed) {
    Split split{std::vector<uint32_t>(count), std::vector<uint32_t>(count), {indices.begin(), indices.end()}};
    std::iota(split.sources.begin(), split.sources.end(), 0);
    const auto frameOf = [&](uint32_t corner) {
        const Vec4f& t = frames.tangents[corner];
        const Vec3f n = frames.normals.empty() ? Vec3f(0) : frames.normals[corner];
        return std::pair(std::array{t.x, t.y, t.z, t.w, n.x, n.y, n.z}, isMorphed && n != Vec3f(0) ? corner : 0);
    };
    std::vector<bool> isTaken(count);
    std::map<std::pair<uint32_t, decltype(frameOf(0))>, uint32_t> copies;
    for (uint32_t corner = 0; corner < indices.size(); ++corner) {
        const uint32_t vertex = indices[corner];
        if (!isTaken[vertex]) {
            isTaken[vertex] = true;
            split.corners[vertex] = corner;
        } else if (frameOf(corner) != frameOf(split.corners[vertex])) {
            const auto [copy, isNew] = copies.try_emplace({vertex, frameOf(corner)}, split.sources.size());
            split.indices[corner] = copy->second;
            if (isNew) {
                split.sources.push_back(vertex);
                split.corners.push_back(corner);
            }
        }
    }
    return split;
}

void copyVertices(Scene& scene, Attributes& attributes, std::span<const uint32_t> sources) {
    for (Attribute& attribute : attributes) {
        const Accessor old = scene.accessors[attribute.accessor];
        const Bytes elements = readElements(scene, attribute.accessor);
        const size_t size = elementSize(old);
        std::vector<std::byte> copied;
        copied.reserve(sources.size() * size);
        for (const uint32_t source : sources)
            copied.insert(copied.end(), elements.data() + source * size, elements.data() + (source + 1) * size);
        attribute.accessor =
            addAccessor(scene, Bytes::owning(std::move(copied)), {old.type, old.component, old.normalized},
                        attribute.semantic == "POSITION" ? Usage::positions : Usage::attribute);
    }
}

template <class Value>
AccessorId addChange(Scene& scene, const std::vector<Value>& to, const std::vector<Value>& from, const Split& split) {
    std::vector<Vec3f> change(split.corners.size());
    std::ranges::transform(split.corners, change.begin(),
                           [&](uint32_t corner) { return Vec3f(to[corner] - from[corner]); });
    return addAccessor(scene, std::move(change), Usage::attribute);
}

void checkCounts(const Scene& scene, const Primitive& primitive, std::span<const uint32_t> indices, size_t count) {
    const auto check = [&](const Attributes& attributes) {
        for (const Attribute& attribute : attributes)
            if (scene.accessors[attribute.accessor].count != count)
                throw Error(At("/accessors/{}", attribute.accessor.index),
                            "its count differs from that of the other attributes");
    };
    check(primitive.attributes);
    std::ranges::for_each(primitive.targets, check);
    for (const uint32_t index : indices)
        if (index >= count)
            throw Error(At("/accessors/{}", primitive.indices.index), "index {} is past the {} vertices", index, count);
}

void addAnyTangents(Scene& scene, Primitive& primitive) {
    const AccessorId accessor = findAttribute(primitive.attributes, "NORMAL");
    if (!accessor)
        throw Error("the material needs tangents, which points and lines without normals cannot have");
    const Array<Vec3f> normals = readVec3(scene, accessor);
    std::vector<Vec4f> tangents(normals.size());
    std::ranges::transform(normals, tangents.begin(), [](const Vec3f& normal) { return Vec4f(anyTangent(normal), 1); });
    setAttribute(primitive.attributes, "TANGENT", addAccessor(scene, std::move(tangents), Usage::attribute));
}

} // namespace

bool needsTangents(const Material& material) {
    return !material.normalTexture &&
           (material.clearcoatNormalTexture || std::ranges::count(material.extensions, "KHR_materials_anisotropy") > 0);
}

std::optional<uint32_t> tangentSetOf(const Material& material) {
    for (const TextureUse* use :
         {&material.normalTexture, &material.clearcoatNormalTexture, &material.anisotropyTexture})
        if (*use)
            return use->set();
    return {};
}

void addTangents(Scene& scene, Primitive& primitive, uint32_t set) {
    const Array<Vec2f> texCoords =
        readVec2(scene, findAttribute(primitive.attributes, fmt::format("TEXCOORD_{}", set)));
    const size_t count = texCoords.size();
    const Array<uint32_t> indices =
        listElements(primitive.indices ? readIntegers(scene, primitive.indices) : countUpTo(count), primitive.mode);
    checkCounts(scene, primitive, indices, count);
    if (topologyOf(primitive.mode) != Topology::triangles || indices.empty())
        return addAnyTangents(scene, primitive);

    const Primitive old = primitive;
    const Frames frames = framesOf(scene, old, {}, texCoords, indices);
    Split split = splitByFrames(frames, indices, count, !old.targets.empty());
    if (split.sources.size() > count) {
        copyVertices(scene, primitive.attributes, split.sources);
        for (Attributes& target : primitive.targets)
            copyVertices(scene, target, split.sources);
        primitive.indices = addIndices(scene, std::move(split.indices));
        primitive.mode = PrimitiveMode::triangles;
        primitive.draco.reset();
    }
    if (primitive.draco)
        std::erase_if(primitive.draco->attributes, [](const auto& slot) { return slot.semantic == "TANGENT"; });
    const auto add = [&](std::string_view semantic, auto values) {
        setAttribute(primitive.attributes, semantic, addAccessor(scene, std::move(values), Usage::attribute));
    };
    if (!frames.normals.empty())
        add("NORMAL", gathered<Vec3f>(frames.normals, split.corners));
    add("TANGENT", gathered<Vec4f>(frames.tangents, split.corners));
    for (size_t index = 0; index < old.targets.size(); ++index) {
        const Frames morphed = framesOf(scene, old, old.targets[index], texCoords, indices);
        Attributes& target = primitive.targets[index];
        if (!frames.normals.empty())
            setAttribute(target, "NORMAL", addChange(scene, morphed.normals, frames.normals, split));
        setAttribute(target, "TANGENT", addChange(scene, morphed.tangents, frames.tangents, split));
    }
}

} // namespace scene
