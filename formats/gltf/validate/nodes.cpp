#include "formats/gltf/validate/checks.h"
#include "formats/gltf/validate/values.h"

#include <glm/gtc/quaternion.hpp>

namespace scene::gltf::rules {
namespace {

bool isSheared(const Mat4& matrix) {
    // The cosine between two axes that rounding in an exporter may leave.
    constexpr double slack = 1e-2;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 one(matrix[axis]);
        const Vec3 next(matrix[(axis + 1) % 3]);
        if (matrix[axis].w != 0 || std::abs(glm::dot(one, next)) >= slack * glm::length(one) * glm::length(next))
            return true;
    }
    return static_cast<float>(matrix[3].w) != 1;
}

/// The greatest sum of the sizes in one column.
double normOf(const Mat4& matrix) {
    double norm = 0;
    for (int column = 0; column < 4; ++column)
        norm = std::max(norm, glm::dot(glm::abs(matrix[column]), Vec4(1)));
    return norm;
}

/// Whether taking the matrix apart and putting it together again keeps its norm, which is the Khronos validator's
/// measure of too few digits. What rounding to floats alone can cause is let pass.
bool survivesDecomposing(const Mat4& matrix) {
    Mat3 axes(matrix);
    Vec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
    const double slack = 5e-5 + 2e-7 * std::max({scale.x, scale.y, scale.z});
    scale.x = std::copysign(scale.x, glm::determinant(axes));
    for (int axis = 0; axis < 3; ++axis)
        axes[axis] /= scale[axis];
    const Trs parts{Vec3(matrix[3]), glm::quat_cast(axes), scale};
    return std::abs(normOf(parts.matrix()) - normOf(matrix)) <= slack;
}

/// Returns whether the node has a transform other than the identity.
bool checkTransform(const Cursor& node) {
    Vec3 translation(0);
    Vec4 rotation(0, 0, 0, 1);
    Vec3 scale(1);
    readNumbers(*node["translation"], {&translation.x, 3});
    readNumbers(*node["scale"], {&scale.x, 3});
    if (readNumbers(*node["rotation"], {&rotation.x, 4}) && std::abs(glm::length(rotation) - 1) > rotationTolerance)
        node["rotation"].report("ROTATION_NON_UNIT", glm::length(rotation));

    Mat4 matrix(1);
    if (const Cursor at = node["matrix"]; readNumbers(*at, {&matrix[0].x, 16})) {
        if (node["translation"] || node["rotation"] || node["scale"])
            at.report("NODE_MATRIX_TRS");
        if (matrix == Mat4(1))
            at.report("NODE_MATRIX_DEFAULT");
        else if (isSheared(matrix) || !survivesDecomposing(matrix))
            at.report("NODE_MATRIX_NON_TRS");
    }
    return translation != Vec3(0) || rotation != Vec4(0, 0, 0, 1) || scale != Vec3(1) || matrix != Mat4(1);
}

void checkInstances(const Storage& storage, const Cursor& attributes) {
    size_t count = 0;
    attributes.forEachMember([&](const Cursor& attribute) {
        const AccessorId id = storage.accessor(*attribute);
        if (!id)
            return;
        if (isAmong(attribute.key(), "TRANSLATION ROTATION SCALE"))
            storage.checkFormat(
                attribute, id, attribute.key() == "ROTATION" ? Formats{"VEC4", "f32 i8n i16n"} : Formats{"VEC3", "f32"},
                "MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_INVALID_FORMAT");
        count = count == 0 ? storage[id].count : count;
        if (storage[id].count != count)
            attribute.report("MESH_PRIMITIVE_UNEQUAL_ACCESSOR_COUNT", storage[id].count, count);
    });
}

void checkMeshUse(const Cursor& node, const NodeFacts& facts, bool hasJoints, size_t targets) {
    if (const Cursor weights = node["weights"]; lengthOf(*weights) > 0 && weights->size() != targets)
        weights.report("NODE_WEIGHTS_INVALID", weights->size(), targets);
    if (facts.skin && !hasJoints)
        node.report("NODE_SKIN_WITH_NON_SKINNED_MESH");
    if (!node["skin"] && hasJoints)
        node.report("NODE_SKINNED_MESH_WITHOUT_SKIN");
    if (facts.skin && facts.transforms)
        node.report("NODE_SKINNED_MESH_LOCAL_TRANSFORMS");
}

NodeFacts checkNode(const Document& document, const Cursor& node) {
    NodeFacts facts{.hasMatrix = static_cast<bool>(node["matrix"]), .transforms = checkTransform(node)};
    facts.mesh = MeshId(document.resolve(Kind::mesh, *node["mesh"]).value_or(MeshId::none));
    facts.skin = SkinId(document.resolve(Kind::skin, *node["skin"]).value_or(SkinId::none));
    facts.empty = node->isObject() &&
                  !(node["mesh"] || node["children"] || node["camera"] || node["extensions"] || node["extras"]);
    return facts;
}

} // namespace

NodeTable checkNodes(const Storage& storage) {
    const Document& document = storage.document();
    NodeTable table{std::vector<NodeFacts>(document.count(Kind::node)),
                    Links(document.count(Kind::node) / Document::batchSize + 1)};
    std::vector<bool> hasJoints(document.count(Kind::mesh));
    table.targetCounts.resize(hasJoints.size());
    document.forEach(Kind::mesh, [&](const Cursor& mesh) {
        mesh["primitives"].forEachElement([&](const Cursor& primitive) {
            if (primitive["attributes"]["JOINTS_0"])
                hasJoints[mesh.index()] = true;
            if (primitive.index() == 0)
                table.targetCounts[mesh.index()] = lengthOf(*primitive["targets"]);
        });
    });

    const Schema& schema = *schemaOf(Kind::node);
    const bool instancing = document.declares("EXT_mesh_gpu_instancing");
    document.forEachInParallel(Kind::node, [&](const Cursor& node) {
        checkSchema(document, node, schema);
        const NodeFacts& facts = table.facts[node.index()] = checkNode(document, node);
        if (facts.mesh)
            checkMeshUse(node, facts, hasJoints[facts.mesh.index], table.targetCounts[facts.mesh.index]);
        if (instancing)
            checkInstances(storage, node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]);
        node["children"].forEachElement([&](const Cursor& child) {
            if (const auto index = document.resolve(Kind::node, *child))
                table.links[node.index() / Document::batchSize].push_back({node.index(), child.index(), *index});
        });
    });
    return table;
}

} // namespace scene::gltf::rules
