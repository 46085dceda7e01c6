#pragma once

#include "libscene/core/scene.h"

// Adding binary data to a scene.
namespace scene {

/// What an accessor will be used for, which decides its alignment and whether it states its range.
enum class Usage : uint8_t { positions, attribute, indices, times, other };

ViewId addView(Scene& scene, Bytes bytes, ViewTarget target = ViewTarget::none, size_t stride = 0);

struct Layout {
    ElementType type = ElementType::scalar;
    Component component = Component::f32;
    bool normalized = false;
};

/// `elements` are tightly packed, and there is at least one.
AccessorId addAccessor(Scene& scene, Bytes elements, const Layout& layout, Usage usage);

AccessorId addAccessor(Scene& scene, std::vector<float> values, Usage usage);
AccessorId addAccessor(Scene& scene, std::vector<Vec2f> values, Usage usage);
AccessorId addAccessor(Scene& scene, std::vector<Vec3f> values, Usage usage);
AccessorId addAccessor(Scene& scene, std::vector<Vec4f> values, Usage usage);

/// Stored in 16 bits where they fit.
AccessorId addIndices(Scene& scene, std::vector<uint32_t> indices);

/// Plain vertex arrays. All but the positions may be empty.
struct Vertices {
    std::vector<Vec3f> positions;
    std::vector<Vec3f> normals;
    std::vector<Vec2f> texCoords;
    std::vector<Vec4f> colors;
    std::vector<uint32_t> indices;
};

/// Stores the arrays, and returns a triangle primitive that uses them.
Primitive addPrimitive(Scene& scene, Vertices vertices, MaterialId material = {});

} // namespace scene
