#pragma once

#include "libscene/base/once.h"
#include "libscene/edit/build.h"
#include "libscene/query/geometry.h"

#include <map>

// A primitive's vertices and elements, taken out of their accessors to be reordered, thinned or joined.
namespace scene {

/// One attribute's values, tightly packed.
struct Stream {
    std::string semantic;
    /// The morph target that it belongs to, if any.
    std::optional<size_t> target;
    Layout layout;
    Bytes elements;

    size_t elementSize() const { return componentCount(layout.type) * componentSize(layout.component); }
    bool isSpatial() const { return semantic == "POSITION" || semantic == "NORMAL" || semantic == "TANGENT"; }
    bool hasLayout(const Layout& other) const {
        return layout.type == other.type && layout.component == other.component &&
               layout.normalized == other.normalized;
    }
    /// Normalised integers come out in [0, 1] or [-1, 1].
    Array<float> floats() const;
};

struct VertexData {
    Topology topology = Topology::triangles;
    size_t vertexCount = 0;
    std::vector<Stream> streams;
    std::vector<uint32_t> indices;

    /// Null if there is none outside the morph targets.
    const Stream* find(std::string_view semantic) const;
    Array<Vec3f> positions() const { return find("POSITION")->floats().as<Vec3f>(); }
};

/// Equal for the primitives that draw the same elements from the same accessors.
std::vector<uint32_t> geometryKey(const Primitive& primitive);

/// The first part with each such key.
class DistinctParts {
public:
    /// Returns the place of the part's geometry. The part must outlive this.
    size_t add(const Part& part);
    size_t size() const { return parts_.size(); }
    const Part& operator[](size_t place) const { return *parts_[place]; }

private:
    std::map<std::vector<uint32_t>, size_t> placeOf_;
    std::vector<const Part*> parts_;
};

/// Decodes each accessor once. Safe to use from several threads.
class VertexReader {
public:
    explicit VertexReader(const Scene& scene) : scene_(scene) {}

    /// The vertices as stored, before morphs and skins, with the streams in the order of their names. A small piece of
    /// large accessors costs only its own size. Throws Error if the attributes' counts differ.
    VertexData read(const Part& part);

private:
    const Scene& scene_;
    Memo<AccessorId, Bytes> elements_;
};

/// Joins the vertices that are equal in every byte, and drops the unused ones.
void weld(VertexData& data);

/// Orders triangles for the vertex cache, and the used vertices by first use.
void optimizeOrder(VertexData& data);

/// The mode of a plain list of such elements.
PrimitiveMode listMode(Topology topology);

/// Stores data without unused vertices, and returns a primitive that holds nothing else.
Primitive addGeometry(Scene& scene, VertexData data);

/// A copy of `primitive`, with its material and all that it carries, that draws the elements of `geometry`.
Primitive withGeometry(Primitive primitive, const Primitive& geometry);

} // namespace scene
