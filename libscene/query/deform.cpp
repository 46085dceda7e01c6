#include "libscene/query/deform.h"

#include "libscene/base/limits.h"
#include "libscene/query/accessor.h"
#include "libscene/query/finite.h"

namespace scene {
namespace {

void requireCount(AccessorId accessor, size_t count, size_t expected) {
    if (count != expected)
        throw Error(At("/accessors/{}", accessor.index), "has {} values where {} are needed", count, expected);
}

/// Four joints and their weights for each vertex.
struct Influences {
    AccessorId accessor;
    Array<uint32_t> joints;
    Array<float> weights;
};

std::vector<Influences> readInfluences(const Scene& scene, const Primitive& primitive, size_t vertexCount) {
    std::vector<Influences> sets;
    for (;;) {
        const AccessorId joints = findAttribute(primitive.attributes, fmt::format("JOINTS_{}", sets.size()));
        const AccessorId weights = findAttribute(primitive.attributes, fmt::format("WEIGHTS_{}", sets.size()));
        if (!joints || !weights)
            return sets;
        sets.push_back({joints, readIntegers(scene, joints), readFloats(scene, weights)});
        requireCount(joints, sets.back().joints.size(), 4 * vertexCount);
        requireCount(weights, sets.back().weights.size(), 4 * vertexCount);
    }
}

Mat4 blendJoints(const Skeleton& skeleton, std::span<const Influences> sets, size_t vertex) {
    Mat4 blend(0);
    double total = 0;
    for (const auto& [accessor, joints, weights] : sets) {
        for (size_t slot = 4 * vertex; slot < 4 * vertex + 4; ++slot) {
            if (weights[slot] == 0)
                continue;
            if (joints[slot] >= skeleton.joints.size())
                throw Error(At("/accessors/{}", accessor.index), "joint {} is past its skin's {} joints", joints[slot],
                            skeleton.joints.size());
            blend += skeleton.joints[joints[slot]] * static_cast<double>(weights[slot]);
            total += weights[slot];
        }
    }
    return total > 0 ? blend / total : skeleton.joints.front();
}

} // namespace

Skeleton poseSkeleton(const Pose& pose, SkinId skin) {
    const Skin& row = pose.scene().skins[skin];
    if (row.joints.empty())
        throw Error(At("/skins/{}", skin.index), "has no joints");
    Skeleton skeleton{.origin = Vec3(pose.world(row.joints.front())[3])};
    skeleton.joints = row.inverseBindMatrices ? readMatrices(pose.scene(), row.inverseBindMatrices)
                                              : std::vector(row.joints.size(), Mat4(1));
    if (skeleton.joints.size() < row.joints.size())
        throw Error(At("/skins/{}", skin.index), "has fewer inverse bind matrices than joints");
    skeleton.joints.resize(row.joints.size());
    for (size_t i = 0; i < row.joints.size(); ++i)
        skeleton.joints[i] = translationMatrix(-skeleton.origin) * pose.world(row.joints[i]) * skeleton.joints[i];
    return skeleton;
}

template <class Vector>
void morph(const Scene& scene, const Primitive& primitive, std::span<const double> weights, std::string_view semantic,
           Array<Vector>& base) {
    if (base.empty())
        return;
    std::vector<Vector> values(base.begin(), base.end());
    for (size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
        const AccessorId accessor = findAttribute(primitive.targets[target], semantic);
        if (!accessor || weights[target] == 0)
            continue;
        const Array<float> offsets = readFloats(scene, accessor);
        requireCount(accessor, scene.accessors[accessor].count, values.size());
        const size_t width = offsets.size() / values.size();
        // A tangent's fourth number is its handedness.
        const size_t axes = std::min<size_t>(width, semantic == "TANGENT" ? 3 : Vector::length());
        for (size_t vertex = 0; vertex < values.size(); ++vertex)
            for (size_t axis = 0; axis < axes; ++axis)
                values[vertex][axis] += static_cast<float>(weights[target]) * offsets[vertex * width + axis];
    }
    base = Array<Vector>::owning(std::move(values));
}

template void morph(const Scene&, const Primitive&, std::span<const double>, std::string_view, Array<Vec2f>&);
template void morph(const Scene&, const Primitive&, std::span<const double>, std::string_view, Array<Vec4f>&);

void applyMorphs(const Scene& scene, const Primitive& primitive, std::span<const double> weights, Shape& shape) {
    morph(scene, primitive, weights, "POSITION", shape.positions);
    morph(scene, primitive, weights, "NORMAL", shape.normals);
    morph(scene, primitive, weights, "TANGENT", shape.tangents);
}

void applySkin(const Scene& scene, const Primitive& primitive, const Skeleton& skeleton, Shape& shape) {
    const std::vector<Influences> sets = readInfluences(scene, primitive, shape.positions.size());
    std::vector<Vec3f> positions(shape.positions.size());
    std::vector<Vec3f> normals(shape.normals.size());
    std::vector<Vec4f> tangents(shape.tangents.size());
    for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
        const Mat4 blend = blendJoints(skeleton, sets, vertex);
        positions[vertex] = transformPoint(blend, shape.positions[vertex]);
        if (!normals.empty())
            normals[vertex] = normalMatrix(blend) * Vec3(shape.normals[vertex]);
        if (!tangents.empty())
            tangents[vertex] = Vec4f(transformVector(blend, Vec3(shape.tangents[vertex])), shape.tangents[vertex].w);
    }
    shape.positions = Array<Vec3f>::owning(std::move(positions));
    shape.normals = Array<Vec3f>::owning(std::move(normals));
    shape.tangents = Array<Vec4f>::owning(std::move(tangents));
}

std::vector<Mat4> instanceMatrices(const Scene& scene, const Attributes& instances) {
    const size_t count = scene.accessors[instances.front().accessor].count;
    for (const Attribute& attribute : instances)
        requireCount(attribute.accessor, scene.accessors[attribute.accessor].count, count);
    if (count > limits::decodedBytes / sizeof(Mat4))
        throw Error(Code::pastLimit, At("/accessors/{}", instances.front().accessor.index),
                    "{} instances are past the limit", count);
    const auto read = [&](std::string_view semantic, auto reader) {
        const AccessorId accessor = findAttribute(instances, semantic);
        return accessor ? reader(scene, accessor) : decltype(reader(scene, accessor))();
    };
    const Array<Vec3f> translations = read("TRANSLATION", readVec3);
    const Array<Vec4f> rotations = read("ROTATION", readVec4);
    const Array<Vec3f> scales = read("SCALE", readVec3);
    std::vector<Mat4> matrices(count);
    for (size_t copy = 0; copy < count; ++copy) {
        Trs parts;
        if (!translations.empty())
            parts.translation = translations[copy];
        if (!rotations.empty())
            parts.rotation = Quat(rotations[copy].w, rotations[copy].x, rotations[copy].y, rotations[copy].z);
        if (!scales.empty())
            parts.scale = scales[copy];
        matrices[copy] = parts.matrix();
        if (!fitsFloats(matrices[copy]))
            throw Error(At("/accessors/{}", instances.front().accessor.index),
                        "the transform of instance {} is not finite", copy);
    }
    return matrices;
}

} // namespace scene
