#include "libscene/edit/vertex_data.h"

#include "libscene/mesh/weld.h"
#include "libscene/query/accessor.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstring>

namespace scene {
namespace {

template <class Integer>
Array<float> asFloats(const Stream& stream) {
    constexpr auto most = static_cast<float>(std::numeric_limits<Integer>::max());
    std::vector<float> values(stream.elements.size() / sizeof(Integer));
    for (size_t index = 0; index < values.size(); ++index) {
        Integer stored;
        std::memcpy(&stored, &stream.elements[index * sizeof(Integer)], sizeof(Integer));
        const auto value = static_cast<float>(stored);
        values[index] = stream.layout.normalized ? std::max(value / most, -1.0F) : value;
    }
    return Array<float>::owning(std::move(values));
}

/// Leaves only these vertices in the streams, in this order.
void keepVertices(VertexData& data, std::span<const uint32_t> vertices) {
    for (Stream& stream : data.streams) {
        const size_t size = stream.elementSize();
        const std::byte* from = stream.elements.data();
        std::vector<std::byte> kept(vertices.size() * size);
        for (size_t vertex = 0; vertex < vertices.size(); ++vertex)
            std::memcpy(&kept[vertex * size], from + vertices[vertex] * size, size);
        stream.elements = Bytes::owning(std::move(kept));
    }
    data.vertexCount = vertices.size();
}

/// Drops the unused vertices in a time that depends only on the number of indices.
void keepUsed(VertexData& data) {
    std::vector<uint32_t> used = data.indices;
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (uint32_t& index : data.indices)
        index = std::lower_bound(used.begin(), used.end(), index) - used.begin();
    keepVertices(data, used);
}

} // namespace

Array<float> Stream::floats() const {
    switch (layout.component) {
        case Component::i8: return asFloats<int8_t>(*this);
        case Component::u8: return asFloats<uint8_t>(*this);
        case Component::i16: return asFloats<int16_t>(*this);
        case Component::u16: return asFloats<uint16_t>(*this);
        case Component::u32: return asFloats<uint32_t>(*this);
        default: return elements.as<float>();
    }
}

const Stream* VertexData::find(std::string_view semantic) const {
    const auto found = std::find_if(streams.begin(), streams.end(), [&](const Stream& stream) {
        return !stream.target && stream.semantic == semantic;
    });
    return found == streams.end() ? nullptr : &*found;
}

std::vector<uint32_t> geometryKey(const Primitive& primitive) {
    std::vector<uint32_t> key{static_cast<uint32_t>(primitive.mode), primitive.indices.index};
    const auto add = [&](const Attributes& attributes) {
        key.push_back(attributes.size());
        for (const Attribute& attribute : attributes) {
            key.insert(key.end(), attribute.semantic.begin(), attribute.semantic.end());
            key.insert(key.end(), {0, attribute.accessor.index});
        }
    };
    add(primitive.attributes);
    std::for_each(primitive.targets.begin(), primitive.targets.end(), add);
    return key;
}

size_t DistinctParts::add(const Part& part) {
    const auto [place, isNew] = placeOf_.try_emplace(geometryKey(*part.primitive), parts_.size());
    if (isNew)
        parts_.push_back(&part);
    return place->second;
}

VertexData VertexReader::read(const Part& part) {
    const Shape& shape = *part.shape;
    VertexData data{shape.topology, shape.positions.size(), {}, {shape.indices.begin(), shape.indices.end()}};
    const auto addStreams = [&](const Attributes& attributes, std::optional<size_t> target) {
        for (const Attribute& attribute : attributes) {
            const AccessorId id = attribute.accessor;
            const Accessor& accessor = scene_.accessors[id];
            if (accessor.count != data.vertexCount)
                throw Error(At("/accessors/{}", id.index), "its count differs from that of the positions");
            if (accessor.type > ElementType::vec4)
                throw Error(At("/accessors/{}", id.index), "a matrix cannot be a vertex attribute here");
            const Bytes& elements = elements_.get(id, [&] {
                return accessor.component == Component::f32 ? readFloats(scene_, id).as<std::byte>()
                                                            : readElements(scene_, id);
            });
            data.streams.push_back(
                {attribute.semantic, target, {accessor.type, accessor.component, accessor.normalized}, elements});
        }
    };
    addStreams(part.primitive->attributes, {});
    for (size_t target = 0; target < part.primitive->targets.size(); ++target)
        addStreams(part.primitive->targets[target], target);
    std::sort(data.streams.begin(), data.streams.end(), [](const Stream& a, const Stream& b) {
        return std::tie(a.target, a.semantic) < std::tie(b.target, b.semantic);
    });
    if (data.indices.size() < data.vertexCount)
        keepUsed(data);
    return data;
}

void weld(VertexData& data) {
    std::vector<VertexStream> streams;
    for (const Stream& stream : data.streams)
        streams.emplace_back(stream.elements.data(), stream.elementSize());
    keepVertices(data, weld(data.indices, data.vertexCount, std::move(streams)));
}

void optimizeOrder(VertexData& data) {
    if (data.topology != Topology::triangles)
        return;
    std::vector<uint32_t>& indices = data.indices;
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), data.vertexCount);
    keepVertices(data, orderByFirstUse(indices, data.vertexCount));
}

PrimitiveMode listMode(Topology topology) {
    if (topology == Topology::triangles)
        return PrimitiveMode::triangles;
    return topology == Topology::lines ? PrimitiveMode::lines : PrimitiveMode::points;
}

Primitive addGeometry(Scene& scene, VertexData data) {
    Primitive primitive{.mode = listMode(data.topology)};
    for (Stream& stream : data.streams) {
        const Usage usage = stream.semantic == "POSITION" ? Usage::positions : Usage::attribute;
        if (stream.target)
            primitive.targets.resize(std::max(primitive.targets.size(), *stream.target + 1));
        setAttribute(stream.target ? primitive.targets[*stream.target] : primitive.attributes, stream.semantic,
                     addAccessor(scene, std::move(stream.elements), stream.layout, usage));
    }
    const bool isPlainCloud = data.topology == Topology::points && data.indices.size() == data.vertexCount &&
                              std::ranges::is_sorted(data.indices);
    if (!isPlainCloud)
        primitive.indices = addIndices(scene, std::move(data.indices));
    return primitive;
}

Primitive withGeometry(Primitive primitive, const Primitive& geometry) {
    const size_t targets = primitive.targets.size();
    primitive.attributes = geometry.attributes;
    primitive.indices = geometry.indices;
    primitive.mode = geometry.mode;
    primitive.targets = geometry.targets;
    primitive.targets.resize(targets);
    primitive.draco = geometry.draco;
    return primitive;
}

} // namespace scene
