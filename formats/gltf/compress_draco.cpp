#include "formats/gltf/compress.h"
#include "formats/gltf/compression.h"
#include "libscene/core/parallel.h"
#include "libscene/ops/vertex_data.h"
#include "libscene/query/bounds.h"
#include "libscene/query/collect.h"

#include <draco/compression/expert_encode.h>

#include <algorithm>

namespace scene::gltf {
namespace {

draco::DataType typeOf(Component component) {
    switch (component) {
        case Component::i8: return draco::DT_INT8;
        case Component::u8: return draco::DT_UINT8;
        case Component::i16: return draco::DT_INT16;
        case Component::u16: return draco::DT_UINT16;
        case Component::u32: return draco::DT_UINT32;
        default: return draco::DT_FLOAT32;
    }
}

struct Treatment {
    draco::GeometryAttribute::Type role = draco::GeometryAttribute::GENERIC;
    /// For floats. Zero keeps them exactly.
    int bits = 0;
};

Treatment treatmentOf(const Stream& stream) {
    if (stream.semantic == "POSITION")
        return {draco::GeometryAttribute::POSITION, 16};
    if (stream.layout.component != Component::f32)
        return {};
    if (stream.semantic == "NORMAL")
        return {draco::GeometryAttribute::NORMAL, 12};
    if (stream.semantic.starts_with("TEXCOORD_"))
        return {draco::GeometryAttribute::TEX_COORD, 16};
    if (stream.semantic.starts_with("COLOR_"))
        return {draco::GeometryAttribute::COLOR, 12};
    return {.bits = stream.semantic == "TANGENT" ? 14 : 0};
}

/// More than usual where the triangles are small for the mesh, as those of merged objects that stand far apart are.
int positionBits(const VertexData& data, int usual) {
    constexpr double stepsInAnEdge = 64;
    constexpr double bitsOfAFloat = 24;
    const Array<Vec3f> positions = data.positions();
    double edges = 0;
    for (size_t first = 0; first < data.indices.size(); first += 3)
        edges += glm::distance(positions[data.indices[first]], positions[data.indices[first + 1]]);
    const Vec3 size = boundsOf(positions, Mat4(1)).size();
    const double steps = stepsInAnEdge * std::max({size.x, size.y, size.z}) / (3 * edges / data.indices.size());
    return static_cast<int>(std::fmin(std::fmax(std::ceil(std::log2(steps)), usual), bitsOfAFloat));
}

void fill(draco::Mesh& mesh, const VertexData& data) {
    mesh.set_num_points(data.vertexCount);
    for (size_t corner = 0; corner < data.indices.size(); corner += 3)
        mesh.AddFace({draco::PointIndex(data.indices[corner]), draco::PointIndex(data.indices[corner + 1]),
                      draco::PointIndex(data.indices[corner + 2])});
    for (const Stream& stream : data.streams) {
        draco::GeometryAttribute layout;
        layout.Init(treatmentOf(stream).role, nullptr, componentCount(stream.layout.type),
                    typeOf(stream.layout.component), stream.layout.normalized, stream.elementSize(), 0);
        const int id = mesh.AddAttribute(layout, true, data.vertexCount);
        mesh.attribute(id)->buffer()->Write(0, stream.elements.data(), stream.elements.size());
    }
    // Draco only follows the surface across seams whose two sides share their position values.
    mesh.DeduplicateAttributeValues();
    mesh.DeduplicatePointIds();
}

struct Encoded {
    VertexData data;
    /// Empty if Draco cannot hold the data, such as triangles that all have no area.
    Bytes bytes;
    size_t vertices = 0;
    size_t triangles = 0;
};

Encoded encode(VertexData data) {
    draco::Mesh mesh;
    fill(mesh, data);
    draco::ExpertEncoder encoder(mesh);
    encoder.SetTrackEncodedProperties(true);
    for (size_t index = 0; index < data.streams.size(); ++index)
        if (const Stream& stream = data.streams[index]; stream.layout.component == Component::f32)
            if (const int bits = treatmentOf(stream).bits; bits > 0)
                encoder.SetAttributeQuantization(index,
                                                 stream.semantic == "POSITION" ? positionBits(data, bits) : bits);
    draco::EncoderBuffer buffer;
    if (!encoder.EncodeToBuffer(&buffer).ok() || encoder.num_encoded_faces() == 0)
        return {};
    return {std::move(data), Bytes::owning(std::move(*buffer.buffer())), encoder.num_encoded_points(),
            encoder.num_encoded_faces()};
}

/// The range is of the stored numbers, as they come back from the codec.
void stateBounds(Accessor& positions) {
    const Stream stream{.layout = {positions.type, positions.component}, .elements = positions.decoded.get()};
    const Box box = boundsOf(stream.floats().as<Vec3f>(), Mat4(1));
    positions.min = {box.min.x, box.min.y, box.min.z};
    positions.max = {box.max.x, box.max.y, box.max.z};
}

/// A primitive with nothing but the compressed geometry.
Primitive addEncoded(Scene& scene, const Encoded& encoded) {
    Primitive primitive{.indices = AccessorId(0), .draco = DracoStream{addView(scene, encoded.bytes)}};
    std::vector<Accessor> accessors{
        {.count = 3 * encoded.triangles, .component = encoded.vertices < UINT16_MAX ? Component::u16 : Component::u32}};
    for (const Stream& stream : encoded.data.streams) {
        primitive.draco->attributes.push_back({stream.semantic, static_cast<uint32_t>(primitive.attributes.size())});
        primitive.attributes.push_back({stream.semantic, AccessorId(accessors.size())});
        const auto [type, component, normalized] = stream.layout;
        accessors.push_back(
            {.count = encoded.vertices, .component = component, .type = type, .normalized = normalized});
    }
    attachDraco(std::array{Mesh{.primitives = {primitive}}}, accessors, [&](ViewId) { return encoded.bytes; });

    primitive.indices = scene.accessors.add(std::move(accessors.front()));
    for (Attribute& attribute : primitive.attributes) {
        attribute.accessor = scene.accessors.add(std::move(accessors[attribute.accessor.index]));
        if (attribute.semantic == "POSITION")
            stateBounds(scene.accessors.edit(attribute.accessor));
    }
    return primitive;
}

} // namespace

void compressWithDraco(Scene& scene, std::span<const NodeId> branches) {
    struct Use {
        MeshId mesh;
        uint32_t primitive;
        size_t source;
    };
    const Pose pose(scene);
    const Geometry geometry(pose);
    std::vector<bool> seen(scene.meshes.size());
    DistinctParts sources;
    std::vector<Use> uses;
    for (const NodeId node : collectNodes(scene.nodes, branches)) {
        const MeshId mesh = scene.nodes.mesh(node);
        if (!mesh || seen[mesh.index] || scene.meshes[mesh].pin.holds(Dependency::vertexOrder | Dependency::vertexData))
            continue;
        seen[mesh.index] = true;
        for (const Part& part : geometry.drawn(node).parts) {
            const Primitive& primitive = *part.primitive;
            if (part.shape->triangleCount() > 0 && !primitive.foreign && !primitive.draco && primitive.targets.empty())
                uses.push_back({mesh, part.primitiveIndex, sources.add(part)});
        }
    }

    VertexReader reader(scene);
    std::vector<Encoded> encoded(sources.size());
    parallelFor(sources.size(), 1, [&](size_t source) { encoded[source] = encode(reader.read(sources[source])); });
    std::vector<Primitive> stored;
    stored.reserve(encoded.size());
    for (const Encoded& one : encoded)
        stored.push_back(one.bytes.empty() ? Primitive() : addEncoded(scene, one));
    for (const Use& use : uses) {
        if (stored[use.source].draco) {
            Primitive& primitive = scene.meshes.edit(use.mesh).primitives[use.primitive];
            primitive = withGeometry(primitive, stored[use.source]);
            requireExtension(scene, "KHR_draco_mesh_compression");
        }
    }
}

} // namespace scene::gltf
