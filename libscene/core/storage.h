#pragma once

#include "libscene/base/bytes.h"
#include "libscene/core/id.h"

#include <optional>
#include <string>
#include <vector>

// Binary data and its layout, as in glTF.
//
// Every object in a scene has a `source`: the text that it was read from, which libscene carries and never reads.
// A writer changes in it only what differs from the object's fields, so a copy of an object keeps its extras and
// extensions, and a new object has none.
namespace scene {

/// Where the bytes of a buffer, an image or a sound come from.
struct Resource {
    /// As the file wrote it. Empty for bytes that have no file of their own; "data:" for any data URI.
    std::string uri;
    /// The file that `uri` led to, if it was found.
    std::string path;
    LazyBytes bytes;
};

struct Buffer {
    std::string name;
    std::string_view source;
    size_t size = 0;
    /// A buffer that only stands behind compressed views may have no bytes.
    Resource data;
    /// Whether it only holds the uncompressed form of compressed views.
    bool fallback = false;
};

enum class MeshoptMode : uint8_t { attributes, triangles, indices };
enum class MeshoptFilter : uint8_t { none, octahedral, quaternion, exponential, color };

/// The compressed form of a buffer view.
struct MeshoptStream {
    BufferId buffer;
    size_t offset = 0;
    size_t size = 0;
    size_t stride = 0;
    size_t count = 0;
    MeshoptMode mode = MeshoptMode::attributes;
    MeshoptFilter filter = MeshoptFilter::none;
    /// KHR_meshopt_compression rather than EXT_meshopt_compression.
    bool khronos = false;
};

enum class ViewTarget : uint16_t { none = 0, vertices = 34962, indices = 34963 };

struct BufferView {
    std::string name;
    std::string_view source;
    BufferId buffer;
    size_t offset = 0;
    size_t size = 0;
    /// Zero for tightly packed elements.
    size_t stride = 0;
    ViewTarget target = ViewTarget::none;
    std::optional<MeshoptStream> meshopt;
    /// Set when the view is compressed: its plain bytes.
    LazyBytes decoded;
};

enum class Component : uint16_t { i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126 };
enum class ElementType : uint8_t { scalar, vec2, vec3, vec4, mat2, mat3, mat4 };

/// Elements that replace some of an accessor's.
struct Sparse {
    size_t count = 0;
    ViewId indexView;
    size_t indexOffset = 0;
    Component indexComponent = Component::u32;
    ViewId valueView;
    size_t valueOffset = 0;
};

struct Accessor {
    std::string name;
    std::string_view source;
    /// None for zeros, or for Draco data.
    ViewId view;
    size_t offset = 0;
    size_t count = 0;
    Component component = Component::f32;
    ElementType type = ElementType::scalar;
    bool normalized = false;
    std::vector<double> min;
    std::vector<double> max;
    std::optional<Sparse> sparse;
    /// Set when the elements are Draco-compressed: tightly packed, in the accessor's own type.
    LazyBytes decoded;
};

size_t componentSize(Component component);
size_t componentCount(ElementType type);
/// One for a scalar or a vector.
size_t columnCount(ElementType type);
/// In bytes, with the padding that glTF puts after the columns of small matrices.
size_t elementSize(const Accessor& accessor);
/// The bytes from the start of an accessor's first element to the end of its last, in a view with this stride.
size_t extentInView(const Accessor& accessor, size_t viewStride);

} // namespace scene
