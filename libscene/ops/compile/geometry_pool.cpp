#include "libscene/ops/compile/geometry_pool.h"

#include "libscene/base/hash.h"
#include "libscene/base/parallel.h"
#include "libscene/query/bounds.h"

#include <algorithm>

namespace scene::compile {
namespace {

/// A mesh that draws this many vertices several times over keeps sharing them, rather than merge them.
constexpr size_t verticesWorthSharing = 1024;

uint64_t hashOf(const VertexData& data) {
    uint64_t hash = hashBytes(std::as_bytes(std::span(data.indices)));
    for (const Stream& stream : data.streams)
        hash = hashBytes(stream.elements, hash);
    return hash;
}

bool sameStream(const Stream& a, const Stream& b) {
    return a.semantic == b.semantic && a.target == b.target && a.hasLayout(b.layout) &&
           asText(a.elements) == asText(b.elements);
}

bool sameData(const VertexData& a, const VertexData& b) {
    return a.topology == b.topology && a.indices == b.indices &&
           std::equal(a.streams.begin(), a.streams.end(), b.streams.begin(), b.streams.end(), sameStream);
}

bool mayReadTangents(const Scene& scene, const Primitive& primitive) {
    if (!primitive.variants.empty() || !primitive.material)
        return !primitive.variants.empty();
    const Material& material = scene.materials[primitive.material];
    return material.normalTexture || material.clearcoatNormalTexture ||
           std::count(material.extensions.begin(), material.extensions.end(), "KHR_materials_anisotropy") > 0;
}

/// Equal for primitives that can be drawn in one call. Only those with the same `apart` can.
std::string batchKey(const Scene& scene, const Primitive& primitive, const VertexData& data, size_t apart) {
    std::string key = fmt::format("{} {} {} {} {}", primitive.material.index, primitive.inherits,
                                  primitive.targets.size(), static_cast<int>(data.topology), apart);
    for (const VariantMapping& mapping : primitive.variants)
        for (const VariantId variant : mapping.variants)
            key += fmt::format(" {}:{}", variant.index, mapping.material.index);
    for (const Stream& stream : data.streams) {
        if (stream.semantic == "NORMAL" || (stream.semantic == "TANGENT" && mayReadTangents(scene, primitive)))
            key += ' ' + stream.semantic;
        else if (stream.semantic != "POSITION" && !defaultValueOf(stream.semantic))
            key += fmt::format(" {}:{}:{}:{}", stream.semantic, static_cast<int>(stream.layout.type),
                               static_cast<int>(stream.layout.component), stream.layout.normalized);
    }
    return key;
}

} // namespace

std::optional<Vec4f> defaultValueOf(std::string_view semantic) {
    if (semantic.starts_with("TEXCOORD_"))
        return Vec4f(0);
    if (semantic.starts_with("COLOR_"))
        return Vec4f(1);
    return semantic == "TANGENT" ? std::optional(Vec4f(1, 0, 0, 1)) : std::nullopt;
}

GeometryPool::GeometryPool(const Geometry& geometry, std::span<const NodeId> users) {
    const Scene& scene = geometry.pose().scene();
    std::vector<const Part*> parts;
    for (const NodeId user : users)
        for (const Part& part : geometry.drawn(user).parts)
            parts.push_back(&part);
    const std::vector<size_t> geometryOf = addGeometries(scene, parts);

    uniqueMeshOf_.resize(scene.meshes.size());
    std::unordered_map<std::string, size_t> batchOf;
    std::map<std::vector<Submesh>, size_t> knownMeshes;
    size_t next = 0;
    for (const NodeId user : users) {
        UniqueMesh unique;
        std::map<size_t, size_t> repeats;
        for (const Part& part : geometry.drawn(user).parts) {
            const size_t index = geometryOf[next++];
            const VertexData& data = geometries[index];
            const size_t apart = !part.primitive->targets.empty()           ? part.primitiveIndex
                                 : data.vertexCount >= verticesWorthSharing ? repeats[index]++
                                                                            : 0;
            const auto batch = batchOf.try_emplace(batchKey(scene, *part.primitive, data, apart), batches.size());
            if (batch.second)
                batches.push_back(*part.primitive);
            unique.submeshes.push_back({index, batch.first->second});
            unique.vertices += data.vertexCount;
        }
        const auto known = knownMeshes.try_emplace(unique.submeshes, uniqueMeshes.size());
        if (known.second)
            uniqueMeshes.push_back(std::move(unique));
        uniqueMeshOf_[scene.nodes.mesh(user).index] = known.first->second;
    }
}

/// Returns the geometry of each part.
std::vector<size_t> GeometryPool::addGeometries(const Scene& scene, std::span<const Part* const> parts) {
    DistinctParts sources;
    std::vector<size_t> geometryOf;
    for (const Part* part : parts)
        geometryOf.push_back(sources.add(*part));
    size_t indices = 0;
    for (size_t source = 0; source < sources.size(); ++source)
        indices += sources[source].shape->indices.size();

    constexpr size_t indicesPerTask = 20'000;
    VertexReader reader(scene);
    std::vector<VertexData> read(sources.size());
    std::vector<uint64_t> hashes(sources.size());
    parallelFor(sources.size(), 1 + sources.size() * indicesPerTask / (indices + 1), [&](size_t source) {
        read[source] = reader.read(sources[source]);
        weld(read[source]);
        optimizeOrder(read[source]);
        hashes[source] = hashOf(read[source]);
    });

    std::unordered_map<uint64_t, size_t> byHash;
    std::vector<size_t> distinct(sources.size());
    for (size_t source = 0; source < sources.size(); ++source) {
        const auto [twin, isNew] = byHash.try_emplace(hashes[source], geometries.size());
        distinct[source] =
            !isNew && sameData(geometries[twin->second], read[source]) ? twin->second : geometries.size();
        if (distinct[source] == geometries.size()) {
            bounds.push_back(boundsOf(read[source].positions(), Mat4(1)));
            geometries.push_back(std::move(read[source]));
        }
    }
    for (size_t& index : geometryOf)
        index = distinct[index];
    return geometryOf;
}

} // namespace scene::compile
