#include "libscene/query/accessor.h"

#include "libscene/base/limits.h"
#include "libscene/query/stored_value.h"

#include <algorithm>
#include <cstring>

namespace scene {
namespace {

Bytes partOfView(const Scene& scene, AccessorId accessor, ViewId view, size_t offset, size_t size) {
    const Bytes bytes = bytesOf(scene, view);
    if (offset + size > bytes.size())
        throw Error(At("/accessors/{}", accessor.index), "its data runs past the end of /bufferViews/{}", view.index);
    return bytes.slice(offset, size);
}

/// The elements before any sparse replacement.
Bytes readDense(const Scene& scene, AccessorId id) {
    const Accessor& accessor = scene.accessors[id];
    const size_t size = elementSize(accessor);
    if (accessor.decoded) {
        if (accessor.decoded.get().size() != accessor.count * size)
            throw Error(At("/accessors/{}", id.index), "its count differs from that of its compressed data");
        return accessor.decoded.get();
    }
    if (!accessor.view)
        return Bytes::owning(std::vector<std::byte>(accessor.count * size));

    const size_t stride = scene.views[accessor.view].stride != 0 ? scene.views[accessor.view].stride : size;
    Bytes stored = partOfView(scene, id, accessor.view, accessor.offset, extentInView(accessor, stride));
    if (stride == size && stored.size() == accessor.count * size &&
        reinterpret_cast<uintptr_t>(stored.data()) % componentSize(accessor.component) == 0)
        return stored;
    std::vector<std::byte> packed(accessor.count * size);
    for (size_t element = 0; element < accessor.count; ++element)
        std::memcpy(&packed[element * size], &stored[element * stride],
                    std::min(size, stored.size() - element * stride));
    return Bytes::owning(std::move(packed));
}

template <class T>
Array<T> readVectors(const Scene& scene, AccessorId id) {
    const size_t count = componentCount(scene.accessors[id].type);
    if (count * sizeof(float) != sizeof(T))
        throw Error(At("/accessors/{}", id.index), "has {} components where {} are needed", count,
                    sizeof(T) / sizeof(float));
    return readFloats(scene, id).as<T>();
}

} // namespace

Bytes readElements(const Scene& scene, AccessorId accessor) {
    const Accessor& row = scene.accessors[accessor];
    const size_t size = elementSize(row);
    if (row.count > limits::decodedBytes / (componentCount(row.type) * sizeof(float)))
        throw Error(Code::pastLimit, At("/accessors/{}", accessor.index), "expands past the limit of {} bytes",
                    limits::decodedBytes);
    Bytes dense = readDense(scene, accessor);
    if (!row.sparse)
        return dense;

    const Sparse& sparse = *row.sparse;
    const size_t indexSize = componentSize(sparse.indexComponent);
    const Bytes indices = partOfView(scene, accessor, sparse.indexView, sparse.indexOffset, sparse.count * indexSize);
    const Bytes values = partOfView(scene, accessor, sparse.valueView, sparse.valueOffset, sparse.count * size);
    std::vector<std::byte> elements(dense.begin(), dense.end());
    for (size_t i = 0; i < sparse.count; ++i) {
        size_t element = 0;
        std::memcpy(&element, &indices[i * indexSize], indexSize);
        if (element >= row.count)
            throw Error(At("/accessors/{}", accessor.index), "sparse index {} is past its {} elements", element,
                        row.count);
        std::memcpy(&elements[element * size], &values[i * size], size);
    }
    return Bytes::owning(std::move(elements));
}

Array<float> readFloats(const Scene& scene, AccessorId accessor) {
    const Accessor& row = scene.accessors[accessor];
    const Bytes elements = readElements(scene, accessor);
    if (row.component == Component::f32)
        return elements.as<float>();
    // The columns of small matrices are padded.
    const size_t columns = columnCount(row.type);
    const size_t height = componentCount(row.type) / columns;
    const size_t columnSize = elementSize(row) / columns;
    std::vector<float> values(row.count * columns * height);
    withComponentType(row.component, [&]<class T>(T) {
        const float range = row.normalized ? static_cast<float>(std::numeric_limits<T>::max()) : 1;
        const float lowest = row.normalized ? -1 : std::numeric_limits<float>::lowest();
        for (size_t column = 0; column < row.count * columns; ++column)
            for (size_t i = 0; i < height; ++i)
                values[column * height + i] = std::max(
                    static_cast<float>(valueAt<T>(&elements[column * columnSize + i * sizeof(T)])) / range, lowest);
    });
    return Array<float>::owning(std::move(values));
}

Array<uint32_t> readIntegers(const Scene& scene, AccessorId accessor) {
    const Bytes elements = readElements(scene, accessor);
    const auto widen = [](const auto& narrow) {
        return Array<uint32_t>::owning(std::vector<uint32_t>(narrow.begin(), narrow.end()));
    };
    switch (scene.accessors[accessor].component) {
        case Component::u8: return widen(elements.as<uint8_t>());
        case Component::u16: return widen(elements.as<uint16_t>());
        case Component::u32: return elements.as<uint32_t>();
        default: throw Error(At("/accessors/{}", accessor.index), "must hold unsigned integers");
    }
}

Array<Vec2f> readVec2(const Scene& scene, AccessorId accessor) {
    return readVectors<Vec2f>(scene, accessor);
}

Array<Vec3f> readVec3(const Scene& scene, AccessorId accessor) {
    return readVectors<Vec3f>(scene, accessor);
}

Array<Vec4f> readVec4(const Scene& scene, AccessorId accessor) {
    if (scene.accessors[accessor].type != ElementType::vec3)
        return readVectors<Vec4f>(scene, accessor);
    const Array<Vec3f> narrow = readVec3(scene, accessor);
    std::vector<Vec4f> wide(narrow.size());
    std::transform(narrow.begin(), narrow.end(), wide.begin(), [](const Vec3f& value) { return Vec4f(value, 1); });
    return Array<Vec4f>::owning(std::move(wide));
}

std::vector<Mat4> readMatrices(const Scene& scene, AccessorId accessor) {
    const Array<glm::mat4> stored = readVectors<glm::mat4>(scene, accessor);
    return {stored.begin(), stored.end()};
}

} // namespace scene
