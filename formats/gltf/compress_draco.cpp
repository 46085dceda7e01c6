#include "formats/gltf/compress.h"
#include "formats/gltf/compression.h"
#include "formats/image/image.h"
#include "libscene/base/parallel.h"
#include "libscene/ops/compile/precision.h"
#include "libscene/query/bounds.h"
#include "libscene/query/collect.h"

#include <draco/compression/expert_encode.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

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

draco::GeometryAttribute::Type roleOf(const Stream& stream) {
    if (stream.semantic == "POSITION")
        return draco::GeometryAttribute::POSITION;
    if (stream.layout.component != Component::f32)
        return draco::GeometryAttribute::GENERIC;
    if (stream.semantic == "NORMAL")
        return draco::GeometryAttribute::NORMAL;
    if (stream.semantic.starts_with("TEXCOORD_"))
        return draco::GeometryAttribute::TEX_COORD;
    return stream.semantic.starts_with("COLOR_") ? draco::GeometryAttribute::COLOR : draco::GeometryAttribute::GENERIC;
}

/// Draco rounds in floats, which is exact up to here.
constexpr int mostBits = 23;

/// The power of two that is nearest to `usual`, but no wider than `widest`.
double stepNear(double usual, double widest) {
    const double step = std::min(usual * std::numbers::sqrt2, widest);
    return step > 0 ? std::ldexp(1, std::ilogb(step)) : 0;
}

/// The widest step for each attribute that is rounded, and for normals the number of bits.
using Precision = std::map<std::string, double>;

Precision precisionFor(const Primitive& primitive, const compile::Tolerance& tolerance, compile::TexelSizes& texels) {
    Precision precision{{"POSITION", stepNear(tolerance.usualStep(), tolerance.step)},
                        {"NORMAL", 12 + std::min(std::floor(std::log2(tolerance.stretch)), 8.0)},
                        {"TANGENT", 0x1p-13}};
    for (const Attribute& attribute : primitive.attributes)
        if (attribute.semantic.starts_with("TEXCOORD_"))
            precision[attribute.semantic] = texels.stepFor(primitive, attribute.semantic);
        else if (attribute.semantic.starts_with("COLOR_"))
            precision[attribute.semantic] = 0x1p-12;
    return precision;
}

/// Rounds an attribute of floats to multiples of a power of two, no wider than `step`, and has Draco store just those.
/// Equal values thus stay equal in all primitives, whatever their bounds. Where that takes too many bits, Draco keeps
/// the floats themselves.
void roundToStep(draco::ExpertEncoder& encoder, draco::Mesh& mesh, int id, double step) {
    draco::PointAttribute& attribute = *mesh.attribute(id);
    const size_t width = attribute.num_components();
    const std::span values(reinterpret_cast<float*>(attribute.buffer()->data()), attribute.size() * width);
    if (step == 0 || !std::ranges::all_of(values, [](float value) { return std::abs(value) < 1e30F; }))
        return;
    if (const auto [least, most] = std::ranges::minmax(values);
        attribute.attribute_type() == draco::GeometryAttribute::TEX_COORD)
        step = stepNear(most > least ? (double{most} - least) / UINT16_MAX : infinity, step);
    std::vector<float> low(width, std::numeric_limits<float>::max());
    for (size_t index = 0; index < values.size(); ++index) {
        values[index] = static_cast<float>(std::round(values[index] / step) * step);
        low[index % width] = std::min(low[index % width], values[index]);
    }
    double steps = 1;
    for (size_t index = 0; index < values.size(); ++index)
        steps = std::max(steps, (double{values[index]} - low[index % width]) / step);
    const int bits = std::ilogb(steps) + 1;
    if (bits > mostBits || step < 1e-30)
        return;
    // SetAttributeExplicitQuantization would cut these to six decimals.
    draco::Options options;
    options.SetInt("quantization_bits", bits);
    options.SetString("quantization_origin", fmt::format("{}", fmt::join(low, " ")));
    options.SetString("quantization_range", fmt::format("{}", (std::ldexp(1, bits) - 1) * step));
    encoder.options().SetAttributeOptions(id, options);
}

void fill(draco::Mesh& mesh, const VertexData& data) {
    mesh.set_num_points(data.vertexCount);
    for (size_t corner = 0; corner < data.indices.size(); corner += 3)
        mesh.AddFace({draco::PointIndex(data.indices[corner]), draco::PointIndex(data.indices[corner + 1]),
                      draco::PointIndex(data.indices[corner + 2])});
    for (const Stream& stream : data.streams) {
        draco::GeometryAttribute layout;
        layout.Init(roleOf(stream), nullptr, componentCount(stream.layout.type), typeOf(stream.layout.component),
                    stream.layout.normalized, stream.elementSize(), 0);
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

Encoded encode(VertexData data, const Precision& precision) {
    draco::Mesh mesh;
    fill(mesh, data);
    draco::ExpertEncoder encoder(mesh);
    encoder.SetTrackEncodedProperties(true);
    for (int id = 0; id < std::ssize(data.streams); ++id) {
        const auto found = precision.find(data.streams[id].semantic);
        if (found == precision.end() || data.streams[id].layout.component != Component::f32)
            continue;
        if (found->first == "NORMAL")
            encoder.SetAttributeQuantization(id, static_cast<int>(found->second));
        else
            roundToStep(encoder, mesh, id, found->second);
    }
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
    std::map<MeshId, NodeId> users;
    for (const NodeId node : collectNodes(scene.nodes, branches))
        if (const MeshId mesh = scene.nodes.mesh(node);
            mesh && !scene.meshes[mesh].pin.holds(Dependency::vertexOrder | Dependency::vertexData))
            users.try_emplace(mesh, node);
    const auto isEncoded = [&](MeshId mesh, const Primitive& primitive) {
        return users.contains(mesh) && primitive.mode >= PrimitiveMode::triangles && !primitive.foreign &&
               !primitive.draco && primitive.targets.empty();
    };
    const std::vector<compile::Tolerance> tolerances =
        compile::tolerancesOf(geometry, branches, [&](MeshId mesh, const Primitive& primitive) {
            return isEncoded(mesh, primitive) &&
                   scene.accessors[findAttribute(primitive.attributes, "POSITION")].component == Component::f32;
        });

    compile::TexelSizes texels(scene, imageSize);
    DistinctParts sources;
    std::vector<Precision> precisions;
    std::vector<Use> uses;
    for (const auto& [mesh, node] : users)
        for (const Part& part : geometry.drawn(node).parts) {
            if (!isEncoded(mesh, *part.primitive))
                continue;
            const size_t source = uses.emplace_back(Use{mesh, part.primitiveIndex, sources.add(part)}).source;
            precisions.resize(sources.size());
            for (const auto& [semantic, value] : precisionFor(*part.primitive, tolerances[mesh.index], texels)) {
                double& shared = precisions[source].try_emplace(semantic, value).first->second;
                shared = std::min(shared, value);
            }
        }

    VertexReader reader(scene);
    std::vector<Encoded> encoded(sources.size());
    parallelFor(sources.size(), 1,
                [&](size_t source) { encoded[source] = encode(reader.read(sources[source]), precisions[source]); });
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
