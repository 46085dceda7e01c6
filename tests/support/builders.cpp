#include "tests/support/builders.h"

#include "libscene/edit/build.h"
#include "libscene/query/geometry.h"

#include <cmath>

namespace scene::test {
namespace {

MeshId addMesh(Scene& scene, Vertices vertices, MaterialId material) {
    Mesh mesh;
    mesh.primitives.push_back(addPrimitive(scene, std::move(vertices), material));
    return scene.meshes.add(std::move(mesh));
}

void addPoints(std::vector<Vec3>& points, const Drawn& drawn) {
    for (size_t copy = 0; copy < drawn.copies(); ++copy)
        for (const Part& part : drawn.parts)
            for (const Vec3f& position : part.shape->positions)
                points.push_back(transformPoint(drawn.worldFromShape(copy), Vec3(position)));
}

ElementType elementTypeOf(Property property) {
    if (property == Property::rotation)
        return ElementType::vec4;
    return property == Property::translation || property == Property::scale ? ElementType::vec3 : ElementType::scalar;
}

} // namespace

Trs at(double x, double y, double z) {
    return {.translation = {x, y, z}};
}

Quat turn(double degrees, const Vec3& axis) {
    const double half = degrees * std::numbers::pi / 360;
    return {std::cos(half), glm::normalize(axis) * std::sin(half)};
}

NodeId addNode(Scene& scene, std::string name, NodeId parent, const Trs& local, MeshId mesh) {
    const NodeId node = scene.nodes.add(std::move(name), Transform(local), mesh);
    scene.nodes.link(node, parent);
    return node;
}

NodeId addLevel(Scene& scene, NodeId owner, std::string name, const Trs& local, MeshId mesh) {
    const NodeId level = scene.nodes.add(std::move(name), Transform(local), mesh);
    scene.nodes.editTraits(owner).levels.push_back(level);
    return level;
}

StageId addStage(Scene& scene, std::vector<NodeId> roots) {
    return scene.stages.add({.roots = std::move(roots)});
}

MaterialId addMaterial(Scene& scene, std::string name, const Vec4& color) {
    return scene.materials.add({.name = std::move(name), .baseColor = color});
}

MeshId addTriangleMesh(Scene& scene, std::vector<Vec3f> positions, MaterialId material) {
    Vertices vertices{.positions = std::move(positions)};
    for (uint32_t index = 0; index < vertices.positions.size(); ++index)
        vertices.indices.push_back(index);
    return addMesh(scene, std::move(vertices), material);
}

MeshId addTriangleMesh(Scene& scene, MaterialId material) {
    return addTriangleMesh(scene, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, material);
}

MeshId addBoxMesh(Scene& scene, const Box& box, MaterialId material) {
    Vertices vertices{.indices = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                  2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6}};
    for (unsigned corner = 0; corner < 8; ++corner)
        vertices.positions.emplace_back(box.corner(corner));
    return addMesh(scene, std::move(vertices), material);
}

void animate(Scene& scene, NodeId node, Property property, std::vector<float> times, std::vector<float> values,
             Interpolation interpolation) {
    const Curve curve{.times = addAccessor(scene, std::move(times), Usage::times),
                      .values =
                          addAccessor(scene, Bytes::owning(std::move(values)), {elementTypeOf(property)}, Usage::other),
                      .interpolation = interpolation};
    if (scene.animations.empty())
        scene.animations.add({});
    Animation& animation = scene.animations.edit(AnimationId(0));
    animation.channels.push_back(
        {.curve = static_cast<uint32_t>(animation.curves.size()), .node = node, .property = property});
    animation.curves.push_back(curve);
}

SkinId addSkin(Scene& scene, NodeId node, std::vector<NodeId> joints) {
    for (Primitive& primitive : scene.meshes.edit(scene.nodes.mesh(node)).primitives) {
        const size_t count = scene.accessors[findAttribute(primitive.attributes, "POSITION")].count;
        std::vector<uint16_t> slots(4 * count);
        for (size_t vertex = 0; vertex < count; ++vertex)
            slots[4 * vertex] = static_cast<uint16_t>(vertex % joints.size());
        const Layout layout{ElementType::vec4, Component::u16};
        setAttribute(primitive.attributes, "JOINTS_0",
                     addAccessor(scene, Bytes::owning(std::move(slots)), layout, Usage::attribute));
        setAttribute(primitive.attributes, "WEIGHTS_0",
                     addAccessor(scene, std::vector(count, Vec4f(1, 0, 0, 0)), Usage::attribute));
    }
    const SkinId skin = scene.skins.add({.joints = std::move(joints)});
    scene.nodes.editTraits(node).skin = skin;
    return skin;
}

std::vector<Vec3> drawnPoints(const Scene& scene, std::optional<Moment> moment, const Display& display) {
    const Pose pose(scene, moment);
    const Geometry geometry(pose);
    std::vector<Vec3> points;
    traverse(pose, display, [&](const Visit& visit) {
        addPoints(points, geometry.drawn(visit.node, visit.world));
        return Directive::proceed;
    });
    return points;
}

std::vector<Vec3> drawnPoints(const Scene& scene, NodeId node, std::optional<Moment> moment) {
    const Pose pose(scene, moment);
    const Geometry geometry(pose);
    std::vector<Vec3> points;
    addPoints(points, geometry.drawn(node));
    return points;
}

Vec3 worldPosition(const Scene& scene, NodeId node, std::optional<Moment> moment) {
    return Vec3(Pose(scene, moment).world(node)[3]);
}

} // namespace scene::test
