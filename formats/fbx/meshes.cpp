#include "formats/fbx/conversion.h"
#include "formats/fbx/geometry.h"
#include "formats/fbx/layers.h"
#include "formats/fbx/materials.h"
#include "libscene/base/limits.h"
#include "libscene/base/parallel.h"

#include <algorithm>
#include <utility>

namespace scene::fbx {
namespace {

/// What a shape adds to each point.
std::vector<Vec3f> offsetsOf(const Shape& shape, std::string_view array, const Mat3& nodeFromFile, size_t pointCount) {
    const std::vector<int32_t> points = shape.geometry->record["Indexes"].value().integers();
    const std::vector<double> numbers = shape.geometry->record[array].value().numbers();
    // Blender lists here how far each vertex follows the shape, in percent.
    std::vector<double> shares = shape.channel->record["FullWeights"].value().numbers();
    if (shares.size() != points.size() || shape.channel->parts("Shape").size() > 1)
        shares.assign(points.size(), 100);
    std::vector<Vec3f> offsets(pointCount, Vec3f(0));
    for (size_t index = 0; index < std::min(points.size(), numbers.size() / 3); ++index) {
        const Vec3f offset(nodeFromFile * Vec3(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]) *
                           (shares[index] / 100));
        if (!std::isfinite(offset.x + offset.y + offset.z))
            throw Error("the blend shape '{}' is not finite", shape.channel->name());
        if (const auto point = static_cast<uint32_t>(points[index]); point < pointCount)
            offsets[point] += offset;
    }
    return offsets;
}

/// How a body's points move.
struct Deformation {
    std::vector<Influences> influences;
    /// For each shape. Its normals are empty if they stay as they are.
    std::vector<std::vector<Vec3f>> positions, normals;

    /// For each point, one that stands for all that move alike.
    std::vector<uint32_t> representatives(size_t pointCount) const {
        std::vector<VertexStream> streams = streamsOf(influences);
        streams.insert(streams.end(), positions.begin(), positions.end());
        return streams.empty() ? std::vector<uint32_t>() : firstEqualVertices(pointCount, std::move(streams));
    }

    std::vector<Displacement> targetsAt(const Corners& corners) const {
        std::vector<Displacement> targets;
        for (size_t shape = 0; shape < positions.size(); ++shape)
            targets.push_back({positions[shape], corners.normals.empty() ? std::vector<Vec3f>()
                                                                         : picked(normals[shape], corners.points)});
        return targets;
    }
};

/// A geometry under one transform. Bodies share it unless they are skinned, as each has a skin of its own.
struct Source {
    const Object* object;
    Mat4 nodeFromFile;
    bool skinned;
    std::optional<Geometry> geometry;
    /// One for each of the geometry's parts, once they are stored.
    std::vector<Primitive> primitives;
    std::map<std::vector<MaterialId>, MeshId> meshes;
};

class Converter {
public:
    explicit Converter(Conversion& conversion)
        : conversion_(conversion), scene_(conversion.scene), rig_(conversion.rig),
          materials_(conversion.document, scene_, conversion.locator, conversion.notes) {}

    void run() {
        const std::vector<size_t> sourceOfBody = findBodies();
        parallelFor(sources_.size(), 1, [&](size_t index) {
            Source& source = sources_[index];
            source.geometry.emplace(*source.object, source.nodeFromFile, !source.skinned);
        });
        for (size_t body = 0; body < sourceOfBody.size(); ++body)
            add(conversion_.bodies[body], sources_[sourceOfBody[body]]);
    }

private:
    std::vector<size_t> findBodies() {
        std::vector<size_t> sourceOfBody;
        std::map<std::pair<const Object*, std::string>, size_t> shared;
        for (size_t node = 0; node < rig_.size(); ++node)
            for (const Object* geometry : rig_.model(node).parts("Geometry")) {
                if (!geometry->is("Mesh") && !geometry->is("Line"))
                    continue;
                const Mat4 matrix = conversion_.frame.inner() * rig_.geometric(node);
                const bool skinned = !bindingsOf(*geometry).empty();
                const std::string key(asText(std::as_bytes(std::span(&matrix, 1))));
                const size_t source =
                    skinned ? sources_.size() : shared.try_emplace({geometry, key}, sources_.size()).first->second;
                if (source == sources_.size())
                    sources_.push_back({geometry, matrix, skinned});
                sourceOfBody.push_back(source);
                conversion_.bodies.push_back({node, geometry});
            }
        return sourceOfBody;
    }

    void add(Body& body, Source& source) {
        const Geometry& geometry = *source.geometry;
        if (geometry.parts.empty())
            return;
        body.node = conversion_.placed[body.owner].holder;
        if (scene_.nodes.mesh(body.node) || geometry.offset != Vec3(0)) {
            const NodeId child =
                scene_.nodes.add(scene_.nodes.name(body.node) + "_Shape", Transform(Trs{geometry.offset}));
            scene_.nodes.link(child, std::exchange(body.node, child));
        }
        body.shapes = shapesOf(*body.geometry);
        if (source.primitives.empty())
            store(body, source);
        const std::vector<MaterialId> materials = materialsOf(body, source);
        MeshId& mesh = source.meshes[materials];
        if (!mesh)
            mesh = addMesh(body, source, materials);
        scene_.nodes.setMesh(body.node, mesh);
    }

    void store(const Body& body, Source& source) {
        Geometry& geometry = *source.geometry;
        if (body.shapes.size() * geometry.pointCount * sizeof(Vec3f) > limits::decodedBytes)
            throw Error(Code::pastLimit, "the blend shapes of '{}' expand past the limit of {} bytes",
                        body.geometry->name(), limits::decodedBytes);
        Deformation deformation;
        if (source.skinned)
            deformation.influences = addSkin(body, geometry.pointCount);
        const Mat3 linear(source.nodeFromFile);
        const Mat3 turn = normalMatrix(source.nodeFromFile);
        for (const Shape& shape : body.shapes) {
            deformation.positions.push_back(offsetsOf(shape, "Vertices", linear, geometry.pointCount));
            std::vector<Vec3f> normals =
                offsetsOf(shape, "Normals", turn / std::max(1e-30, glm::length(turn[0])), geometry.pointCount);
            const bool turns = std::ranges::any_of(normals, [](const Vec3f& offset) { return offset != Vec3f(0); });
            deformation.normals.push_back(turns ? std::move(normals) : std::vector<Vec3f>());
        }
        const std::vector<uint32_t> representatives = deformation.representatives(geometry.pointCount);
        for (Geometry::Part& part : geometry.parts) {
            const std::vector<Displacement> targets = deformation.targetsAt(part.corners);
            if (!representatives.empty())
                for (uint32_t& point : part.corners.points)
                    point = representatives[point];
            source.primitives.push_back(addCorners(scene_, std::move(part.corners), deformation.influences, targets));
        }
    }

    /// A vertex that no bone moves follows the mesh's own node.
    std::vector<Influences> addSkin(const Body& body, size_t pointCount) {
        Joints joints;
        std::vector<JointWeight> jointWeights;
        for (const Binding& binding : bindingsOf(*body.geometry)) {
            const std::optional<size_t> bone = rig_.nodeOf(binding.bone);
            if (!bone) {
                conversion_.notes.add(Code::leftOut, "left out the bone '{}', which is no node", binding.bone->name());
                continue;
            }
            const uint16_t joint =
                joints.add(conversion_.placed[*bone].node, conversion_.frame.local(binding.inverseBind, false));
            const std::vector<int32_t> points = binding.cluster->record["Indexes"].value().integers();
            const std::vector<double> weights = binding.cluster->record["Weights"].value().numbers();
            for (size_t index = 0; index < std::min(points.size(), weights.size()); ++index)
                jointWeights.push_back(
                    {static_cast<uint32_t>(points[index]), joint, static_cast<float>(weights[index])});
        }
        std::vector<Influences> sets =
            influencesOf(std::move(jointWeights), pointCount, [&] { return joints.add(body.node, Mat4(1)); });
        scene_.nodes.editTraits(body.node).skin = joints.finish(scene_);
        return sets;
    }

    /// Each instance fills the geometry's slots with materials of its own.
    std::vector<MaterialId> materialsOf(const Body& body, const Source& source) {
        const std::vector<const Object*> slots = rig_.model(body.owner).parts("Material");
        const std::vector<std::string_view> names = texCoordNames(*body.geometry);
        const bool colored = static_cast<bool>(findAttribute(source.primitives.front().attributes, "COLOR_0"));
        std::vector<MaterialId> materials;
        for (const Geometry::Part& part : source.geometry->parts)
            materials.push_back(slots.empty()
                                    ? materials_.plain(colored)
                                    : materials_.of(*slots[part.slot < std::ssize(slots) ? part.slot : 0], names));
        return materials;
    }

    MeshId addMesh(const Body& body, Source& source, std::span<const MaterialId> materials) {
        Mesh mesh{.name = body.geometry->name(), .primitives = source.primitives};
        if (mesh.name.empty())
            mesh.name = rig_.model(body.owner).name();
        for (size_t index = 0; index < materials.size(); ++index)
            setMaterial(scene_, mesh.primitives[index], materials[index]);
        std::vector<std::string> names;
        for (const Shape& shape : body.shapes) {
            mesh.weights.push_back(shape.weightAt({}, 0));
            names.push_back(shape.channel->name());
        }
        if (!names.empty())
            nameTargets(scene_, names, mesh);
        return scene_.meshes.add(std::move(mesh));
    }

    Conversion& conversion_;
    Scene& scene_;
    const Rig& rig_;
    Materials materials_;
    std::vector<Source> sources_;
};

} // namespace

void convertMeshes(Conversion& conversion) {
    Converter(conversion).run();
}

} // namespace scene::fbx
