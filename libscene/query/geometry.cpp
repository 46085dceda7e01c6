#include "libscene/query/geometry.h"

#include "libscene/base/once.h"
#include "libscene/base/parallel.h"
#include "libscene/query/accessor.h"
#include "libscene/query/bounds.h"
#include "libscene/query/deform.h"
#include "libscene/query/elements.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace scene {

Topology topologyOf(PrimitiveMode mode) {
    return mode == PrimitiveMode::points     ? Topology::points
           : mode < PrimitiveMode::triangles ? Topology::lines
                                             : Topology::triangles;
}

Array<uint32_t> listElements(const Array<uint32_t>& run, PrimitiveMode mode) {
    const auto corners = static_cast<size_t>(topologyOf(mode));
    if (mode == PrimitiveMode::points || mode == PrimitiveMode::lines || mode == PrimitiveMode::triangles)
        return run.slice(0, run.size() / corners * corners);
    std::vector<uint32_t> list;
    for (size_t i = 0; i + corners <= run.size(); ++i) {
        if (mode == PrimitiveMode::triangleStrip)
            list.insert(list.end(), {run[i], run[i + 1 + i % 2], run[i + 2 - i % 2]});
        else if (mode == PrimitiveMode::triangleFan)
            list.insert(list.end(), {run[i + 1], run[i + 2], run[0]});
        else
            list.insert(list.end(), {run[i], run[i + 1]});
    }
    if (mode == PrimitiveMode::lineLoop && run.size() > 1)
        list.insert(list.end(), {run[run.size() - 1], run[0]});
    return Array<uint32_t>::owning(std::move(list));
}

Array<uint32_t> countUpTo(size_t count) {
    std::vector<uint32_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    return Array<uint32_t>::owning(std::move(indices));
}

namespace {

/// The positions that the indices use. Throws if one is out of range.
Array<Vec3f> usedPositions(const Shape& shape, AccessorId indexAccessor) {
    const size_t count = shape.positions.size();
    const auto checked = [&](uint32_t index) {
        if (index >= count)
            throw Error(At("/accessors/{}", indexAccessor.index), "index {} is past the {} vertices", index, count);
        return index;
    };
    std::vector<Vec3f> points;
    if (shape.indices.size() < count / 8) {
        // A small piece of a large shared accessor must not cost the whole of it.
        for (const uint32_t index : shape.indices)
            points.push_back(shape.positions[checked(index)]);
        return Array<Vec3f>::owning(std::move(points));
    }
    // Unlike a char, an enum cannot alias the loop's own variables, so they stay in registers.
    enum class Use : uint8_t { no, yes };
    std::vector<Use> uses(count);
    for (const uint32_t index : shape.indices)
        uses[checked(index)] = Use::yes;
    if (std::find(uses.begin(), uses.end(), Use::no) == uses.end())
        return shape.positions;
    for (size_t vertex = 0; vertex < count; ++vertex)
        if (uses[vertex] == Use::yes)
            points.push_back(shape.positions[vertex]);
    return Array<Vec3f>::owning(std::move(points));
}

bool allFinite(const Array<float>& values) {
    // Testing the exponent's bits without a branch lets this vectorise.
    constexpr uint32_t exponent = 0x7f800000;
    uint32_t found = 0;
    for (const float value : values)
        found |= static_cast<uint32_t>((std::bit_cast<uint32_t>(value) & exponent) == exponent);
    return found == 0;
}

/// What moves a mesh's vertices on one node.
struct Deformation {
    SkinId skin;
    /// Empty if all are zero.
    std::vector<double> weights;

    bool any() const { return skin || !weights.empty(); }
    bool operator<(const Deformation& other) const {
        return std::tie(skin, weights) < std::tie(other.skin, other.weights);
    }
};

} // namespace

class Geometry::Cache {
public:
    Cache(const Pose& pose, Detail detail)
        : pose_(pose), scene_(pose.scene()), detail_(detail), rigidMeshes_(scene_.meshes.size()) {}

    const std::vector<Part>& parts(MeshId mesh, const Deformation& deformation) {
        const auto make = [&] { return makeParts(mesh, deformation); };
        return deformation.any() ? deformedMeshes_.get({mesh, deformation}, make)
                                 : rigidMeshes_.at(mesh.index).get(make);
    }

    const Skeleton& skeleton(SkinId skin) {
        return skeletons_.get(skin, [&] { return poseSkeleton(pose_, skin); });
    }

    const std::vector<Mat4>& instances(NodeId node) {
        return instances_.get(node, [&] { return instanceMatrices(scene_, scene_.nodes.traits(node).instances); });
    }

private:
    std::vector<Part> makeParts(MeshId mesh, const Deformation& deformation) {
        const std::vector<Primitive>& primitives = scene_.meshes[mesh].primitives;
        std::vector<Part> parts(primitives.size());
        parallelFor(parts.size(), 8, [&](size_t index) {
            parts[index] = {&primitives[index], static_cast<uint32_t>(index), shape(primitives[index], deformation)};
        });
        std::erase_if(parts, [](const Part& part) { return part.shape == nullptr || part.shape->indices.empty(); });
        return parts;
    }

    const Shape* shape(const Primitive& primitive, const Deformation& deformation) {
        const AccessorId positions = findAttribute(primitive.attributes, "POSITION");
        if (!positions)
            return nullptr;
        const Shape& loose = vertices(primitive, deformation);
        return &shapes_.get({&loose, primitive.indices, primitive.mode}, [&] {
            Shape shape = loose;
            shape.topology = topologyOf(primitive.mode);
            shape.indices = listElements(
                primitive.indices ? indices(primitive.indices) : countUpTo(shape.positions.size()), primitive.mode);
            shape.points = usedPositions(shape, primitive.indices);
            if (!allFinite(shape.points.as<float>()))
                throw Error(At("/accessors/{}", positions.index), "a position is not a finite number");
            shape.bounds = boundsOf(shape.points, Mat4(1));
            return shape;
        });
    }

    const Array<uint32_t>& indices(AccessorId accessor) {
        return indices_.get(accessor, [&] { return readIntegers(scene_, accessor); });
    }

    /// A shape without elements yet, shared by all primitives that take their vertices from the same accessors.
    const Shape& vertices(const Primitive& primitive, const Deformation& deformation) {
        const bool shading = detail_ == Detail::shading;
        const AccessorId positions = findAttribute(primitive.attributes, "POSITION");
        const AccessorId normals = shading ? findAttribute(primitive.attributes, "NORMAL") : AccessorId();
        const AccessorId tangents = shading ? findAttribute(primitive.attributes, "TANGENT") : AccessorId();
        std::vector<AccessorId> sources{positions, normals, tangents};
        if (deformation.any()) {
            for (const Attribute& attribute : primitive.attributes)
                sources.push_back(attribute.accessor);
            for (const Attributes& target : primitive.targets)
                for (const char* semantic : {"POSITION", "NORMAL", "TANGENT"})
                    sources.push_back(findAttribute(target, semantic));
        }
        return vertices_.get({std::move(sources), deformation}, [&] {
            for (const AccessorId other : {normals, tangents})
                if (other && scene_.accessors[other].count != scene_.accessors[positions].count)
                    throw Error(At("/accessors/{}", other.index), "its count differs from that of the positions");
            Shape shape{.positions = readVec3(scene_, positions),
                        .normals = normals ? readVec3(scene_, normals) : Array<Vec3f>(),
                        .tangents = tangents ? readVec4(scene_, tangents) : Array<Vec4f>()};
            if (!deformation.weights.empty())
                applyMorphs(scene_, primitive, deformation.weights, shape);
            if (deformation.skin)
                applySkin(scene_, primitive, skeleton(deformation.skin), shape);
            return shape;
        });
    }

    const Pose& pose_;
    const Scene& scene_;
    Detail detail_;
    std::vector<Once<std::vector<Part>>> rigidMeshes_;
    Memo<std::pair<MeshId, Deformation>, std::vector<Part>> deformedMeshes_;
    Memo<std::tuple<const Shape*, AccessorId, PrimitiveMode>, Shape> shapes_;
    Memo<std::pair<std::vector<AccessorId>, Deformation>, Shape> vertices_;
    Memo<AccessorId, Array<uint32_t>> indices_;
    Memo<SkinId, Skeleton> skeletons_;
    Memo<NodeId, std::vector<Mat4>> instances_;
};

Geometry::Geometry(const Pose& pose, Detail detail) : pose_(pose), cache_(std::make_unique<Cache>(pose, detail)) {}

Geometry::~Geometry() = default;

Drawn Geometry::drawn(NodeId node, const Mat4& world) const {
    const Nodes& nodes = pose_.scene().nodes;
    if (!nodes.mesh(node))
        return {.world = world};
    const NodeTraits& traits = nodes.traits(node);
    Deformation deformation{.skin = traits.skin};
    const std::span<const double> weights = pose_.weights(node);
    if (std::any_of(weights.begin(), weights.end(), [](double weight) { return weight != 0; }))
        deformation.weights.assign(weights.begin(), weights.end());

    Drawn result{.parts = cache_->parts(nodes.mesh(node), deformation), .world = world};
    if (traits.skin)
        result.world = translationMatrix(cache_->skeleton(traits.skin).origin);
    if (!traits.instances.empty())
        result.instances = cache_->instances(node);
    return result;
}

void Geometry::prepare(std::span<const NodeId> branches) const {
    const Scene& scene = pose_.scene();
    std::vector<bool> seen(scene.meshes.size());
    std::vector<NodeId> users;
    size_t vertices = 0;
    for (const NodeId branch : branches) {
        for (const NodeId node : pose_.order().branch(branch)) {
            const MeshId mesh = scene.nodes.mesh(node);
            if (!mesh || (seen[mesh.index] && !scene.nodes.hasTraits(node)))
                continue;
            seen[mesh.index] = true;
            users.push_back(node);
            for (const Primitive& primitive : scene.meshes[mesh].primitives)
                if (const AccessorId positions = findAttribute(primitive.attributes, "POSITION"))
                    vertices += scene.accessors[positions].count;
        }
    }
    // Below this, starting threads costs more than they save.
    constexpr size_t verticesForThreads = 30'000;
    parallelFor(users.size(), vertices < verticesForThreads ? users.size() : 1, [&](size_t i) { drawn(users[i]); });
}

} // namespace scene
