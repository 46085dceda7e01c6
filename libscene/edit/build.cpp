#include "libscene/edit/build.h"

#include "libscene/query/accessor.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace scene {
namespace {

/// glTF wants each vertex of an attribute to start on a multiple of four bytes.
Bytes padElements(const Bytes& elements, size_t size, size_t stride) {
    const size_t count = elements.size() / size;
    std::vector<std::byte> padded(count * stride);
    for (size_t element = 0; element < count; ++element)
        std::memcpy(&padded[element * stride], &elements[element * size], size);
    return Bytes::owning(std::move(padded));
}

/// The range is of the stored numbers, so it is measured before the accessor is marked as normalised.
void stateRange(Scene& scene, AccessorId id) {
    const Array<float> values = readFloats(scene, id);
    Accessor& accessor = scene.accessors.edit(id);
    const size_t width = componentCount(accessor.type);
    // Whole scalars and vectors fit this many numbers, which the compiler then compares as vectors.
    constexpr size_t lanes = 48;
    std::array<float, lanes> low{};
    low.fill(std::numeric_limits<float>::infinity());
    std::array<float, lanes> high{};
    high.fill(-std::numeric_limits<float>::infinity());
    for (size_t first = 0; first < values.size(); first += lanes) {
        for (size_t lane = 0; lane < std::min(lanes, values.size() - first); ++lane) {
            low[lane] = std::min(low[lane], values[first + lane]);
            high[lane] = std::max(high[lane], values[first + lane]);
        }
    }
    for (size_t lane = width; lane < lanes; ++lane) {
        low[lane % width] = std::min(low[lane % width], low[lane]);
        high[lane % width] = std::max(high[lane % width], high[lane]);
    }
    if (!values.empty()) {
        accessor.min.assign(low.begin(), low.begin() + width);
        accessor.max.assign(high.begin(), high.begin() + width);
    }
}

} // namespace

ViewId addView(Scene& scene, Bytes bytes, ViewTarget target, size_t stride) {
    const size_t size = bytes.size();
    const BufferId buffer = scene.buffers.add({.size = size, .data = {.bytes = std::move(bytes)}});
    return scene.views.add({.buffer = buffer, .size = size, .stride = stride, .target = target});
}

AccessorId addAccessor(Scene& scene, Bytes elements, const Layout& layout, Usage usage) {
    Accessor accessor{.component = layout.component, .type = layout.type};
    const size_t size = elementSize(accessor);
    accessor.count = elements.size() / size;
    if (usage != Usage::positions && usage != Usage::attribute) {
        const ViewTarget target = usage == Usage::indices ? ViewTarget::indices : ViewTarget::none;
        accessor.view = addView(scene, std::move(elements), target);
    } else if (size % 4 == 0) {
        accessor.view = addView(scene, std::move(elements), ViewTarget::vertices);
    } else {
        const size_t stride = (size + 3) / 4 * 4;
        accessor.view = addView(scene, padElements(elements, size, stride), ViewTarget::vertices, stride);
    }
    const AccessorId id = scene.accessors.add(std::move(accessor));
    if (usage == Usage::positions || usage == Usage::times)
        stateRange(scene, id);
    scene.accessors.edit(id).normalized = layout.normalized;
    return id;
}

AccessorId addAccessor(Scene& scene, std::vector<float> values, Usage usage) {
    return addAccessor(scene, Bytes::owning(std::move(values)), {ElementType::scalar}, usage);
}

AccessorId addAccessor(Scene& scene, std::vector<Vec2f> values, Usage usage) {
    return addAccessor(scene, Bytes::owning(std::move(values)), {ElementType::vec2}, usage);
}

AccessorId addAccessor(Scene& scene, std::vector<Vec3f> values, Usage usage) {
    return addAccessor(scene, Bytes::owning(std::move(values)), {ElementType::vec3}, usage);
}

AccessorId addAccessor(Scene& scene, std::vector<Vec4f> values, Usage usage) {
    return addAccessor(scene, Bytes::owning(std::move(values)), {ElementType::vec4}, usage);
}

AccessorId addIndices(Scene& scene, std::vector<uint32_t> indices) {
    // The largest value of each type is reserved for restarting a strip.
    if (std::any_of(indices.begin(), indices.end(), [](uint32_t index) { return index >= UINT16_MAX; }))
        return addAccessor(scene, Bytes::owning(std::move(indices)), {.component = Component::u32}, Usage::indices);
    return addAccessor(scene, Bytes::owning(std::vector<uint16_t>(indices.begin(), indices.end())),
                       {.component = Component::u16}, Usage::indices);
}

Primitive addPrimitive(Scene& scene, Vertices vertices, MaterialId material) {
    Primitive primitive{.material = material};
    const auto add = [&](std::string_view semantic, auto& values, Usage usage) {
        if (!values.empty())
            setAttribute(primitive.attributes, semantic, addAccessor(scene, std::move(values), usage));
    };
    add("POSITION", vertices.positions, Usage::positions);
    add("NORMAL", vertices.normals, Usage::attribute);
    add("TEXCOORD_0", vertices.texCoords, Usage::attribute);
    add("COLOR_0", vertices.colors, Usage::attribute);
    if (!vertices.indices.empty())
        primitive.indices = addIndices(scene, std::move(vertices.indices));
    return primitive;
}

} // namespace scene
