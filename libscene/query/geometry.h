#pragma once

#include "libscene/query/pose.h"

namespace scene {

/// Its value is the number of indices for each element.
enum class Topology : uint8_t { points = 1, lines = 2, triangles = 3 };

/// One primitive's geometry after morphing and skinning, as a plain list of elements. Primitives with the same
/// geometry share one shape, so its address is a key for whatever is derived from it.
struct Shape {
    Topology topology = Topology::triangles;
    /// In the order of the primitive's attributes, so that `indices` serve those too.
    Array<Vec3f> positions;
    /// With `Detail::shading`, where the primitive has them: one for each position, not necessarily of unit length.
    Array<Vec3f> normals;
    Array<Vec4f> tangents;
    /// All in range. Strips, fans and loops are written out.
    Array<uint32_t> indices;
    /// The positions that `indices` use, all finite, and their box.
    Array<Vec3f> points;
    Box bounds;

    size_t elementCount() const { return indices.size() / static_cast<size_t>(topology); }
    size_t triangleCount() const { return topology == Topology::triangles ? elementCount() : 0; }
};

struct Part {
    const Primitive* primitive;
    /// The primitive's place in its mesh.
    uint32_t primitiveIndex;
    const Shape* shape;
};

/// What one node draws: each part, once for each copy. Primitives that draw nothing are left out.
struct Drawn {
    std::span<const Part> parts;
    /// The node's world matrix. A skinned mesh ignores that, and has here only a translation that keeps its floats
    /// small.
    Mat4 world{1};
    /// Node-from-mesh matrices of an instanced node; otherwise empty.
    std::span<const Mat4> instances;

    size_t copies() const { return instances.empty() ? 1 : instances.size(); }
    Mat4 worldFromShape(size_t copy) const { return instances.empty() ? world : world * instances[copy]; }
};

enum class Detail : uint8_t { positions, shading };

/// The geometry of a pose as it is drawn. Each accessor is decoded once, when first needed, and kept for as long as
/// this lives. Safe to use from several threads.
class Geometry {
public:
    explicit Geometry(const Pose& pose, Detail detail = Detail::positions);
    Geometry(const Geometry&) = delete;
    Geometry& operator=(const Geometry&) = delete;
    ~Geometry();

    const Pose& pose() const { return pose_; }

    /// Throws Error, naming the place, on indices out of range, non-finite positions or corrupt compression.
    Drawn drawn(NodeId node, const Mat4& world) const;
    Drawn drawn(NodeId node) const { return drawn(node, pose_.world(node)); }

    /// Decodes what `branches` draw on all cores, so that `drawn` only has to look it up.
    void prepare(std::span<const NodeId> branches) const;

private:
    class Cache;
    const Pose& pose_;
    std::unique_ptr<Cache> cache_;
};

} // namespace scene
