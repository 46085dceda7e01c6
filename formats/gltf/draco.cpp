#include "formats/gltf/compression.h"
#include "libscene/base/limits.h"
#include "libscene/base/once.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstring>

namespace scene::gltf {
namespace {

/// The larger of the counts of points and faces that a stream starts with. Draco allocates for them before it reads on.
/// Nothing if the header is corrupt, or older than the version 2.2 that glTF asks for.
std::optional<size_t> claimedElements(draco::DecoderBuffer buffer) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        std::pair(header.version_major, header.version_minor) < std::pair<uint8_t, uint8_t>(2, 2))
        return std::nullopt;
    if (draco::GeometryMetadata skipped;
        (header.flags & METADATA_FLAG_MASK) != 0 && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &skipped))
        return std::nullopt;
    uint32_t first = 0;
    uint32_t second = 0;
    if (header.encoder_type == draco::POINT_CLOUD)
        return buffer.Decode(&first) ? std::optional(first) : std::nullopt;
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING)
        buffer.Advance(1);
    if (!draco::DecodeVarint(&first, &buffer) || !draco::DecodeVarint(&second, &buffer))
        return std::nullopt;
    return std::max(first, second);
}

/// One compressed primitive, decoded for the first of its accessors that is read.
class DracoMesh {
public:
    DracoMesh(ViewId view, LazyBytes compressed) : view_(view), compressed_(std::move(compressed)) {}

    Bytes indices(const Accessor& accessor) {
        const auto* mesh = dynamic_cast<const draco::Mesh*>(&decoded());
        if (mesh == nullptr)
            throw Error(At("/bufferViews/{}", view_.index), "its Draco data has no triangles");
        const size_t size = componentSize(accessor.component);
        std::vector<std::byte> bytes(size_t{mesh->num_faces()} * 3 * size);
        for (size_t corner = 0; corner < bytes.size() / size; ++corner) {
            const uint32_t index = mesh->face(draco::FaceIndex(corner / 3))[corner % 3].value();
            std::memcpy(&bytes[corner * size], &index, size);
        }
        return Bytes::owning(std::move(bytes));
    }

    Bytes attribute(uint32_t id, const Accessor& accessor) {
        const draco::PointAttribute* values = decoded().GetAttributeByUniqueId(id);
        if (values == nullptr)
            throw Error(At("/bufferViews/{}", view_.index), "its Draco data has no attribute {}", id);
        switch (accessor.component) {
            case Component::i8: return convert<int8_t>(*values, accessor);
            case Component::u8: return convert<uint8_t>(*values, accessor);
            case Component::i16: return convert<int16_t>(*values, accessor);
            case Component::u16: return convert<uint16_t>(*values, accessor);
            case Component::u32: return convert<uint32_t>(*values, accessor);
            default: return convert<float>(*values, accessor);
        }
    }

private:
    void checkHeader(const draco::DecoderBuffer& buffer) const {
        constexpr size_t bytesWhileDecoding = 64;
        const std::optional<size_t> elements = claimedElements(buffer);
        if (!elements)
            throw Error(At("/bufferViews/{}", view_.index), "its Draco data is corrupt, or older than version 2.2");
        if (*elements * bytesWhileDecoding > limits::expansionOf(buffer.remaining_size()))
            throw Error(Code::pastLimit, At("/bufferViews/{}", view_.index),
                        "its Draco data claims {} points or faces, which is past the limit for {} bytes", *elements,
                        buffer.remaining_size());
    }

    const draco::PointCloud& decoded() {
        return *mesh_.get([&] {
            const std::string_view bytes = asText(compressed_.get());
            draco::DecoderBuffer buffer;
            buffer.Init(bytes.data(), bytes.size());
            checkHeader(buffer);
            auto result = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
            if (!result.ok())
                throw Error(At("/bufferViews/{}", view_.index), "its Draco data is corrupt: {}",
                            result.status().error_msg());
            return std::move(result).value();
        });
    }

    template <class T>
    Bytes convert(const draco::PointAttribute& values, const Accessor& accessor) {
        const size_t width = componentCount(accessor.type);
        std::vector<T> elements(decoded().num_points() * width);
        for (size_t point = 0; point < elements.size() / width; ++point)
            if (!values.ConvertValue(values.mapped_index(draco::PointIndex(point)), static_cast<int8_t>(width),
                                     &elements[point * width]))
                throw Error(At("/bufferViews/{}", view_.index), "its Draco data does not fit its accessor's type");
        return Bytes::owning(std::move(elements));
    }

    ViewId view_;
    LazyBytes compressed_;
    Once<std::unique_ptr<draco::PointCloud>> mesh_;
};

} // namespace

void attachDraco(std::span<const Mesh> meshes, std::span<Accessor> accessors,
                 const std::function<LazyBytes(ViewId)>& viewBytes) {
    // An accessor with a view of its own holds the uncompressed fallback, which is quicker to read.
    const auto waiting = [&](AccessorId id) {
        return id && !accessors[id.index].view && !accessors[id.index].decoded ? &accessors[id.index] : nullptr;
    };
    for (const Mesh& mesh : meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            if (!primitive.draco)
                continue;
            const auto source = std::make_shared<DracoMesh>(primitive.draco->view, viewBytes(primitive.draco->view));
            if (Accessor* accessor = waiting(primitive.indices))
                accessor->decoded = LazyBytes([source, layout = *accessor] { return source->indices(layout); });
            for (const DracoStream::Slot& slot : primitive.draco->attributes)
                if (Accessor* accessor = waiting(findAttribute(primitive.attributes, slot.semantic)))
                    accessor->decoded =
                        LazyBytes([source, id = slot.id, layout = *accessor] { return source->attribute(id, layout); });
        }
    }
}

} // namespace scene::gltf
