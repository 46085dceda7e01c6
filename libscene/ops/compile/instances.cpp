#include "libscene/ops/compile/instances.h"

#include "libscene/base/parallel.h"
#include "libscene/ops/compile/batcher.h"

#include <algorithm>

namespace scene::compile {

bool canInstance(const Mat4& matrix) {
    return glm::determinant(Mat3(matrix)) > 0 && !hasShear(matrix);
}

Instances instancesOf(std::span<const MeshUse> uses, std::span<const uint32_t> places, const Trs& own) {
    std::vector<Trs> copies(places.size());
    parallelFor(places.size(), usesPerTask, [&](size_t copy) {
        const Mat4 matrix = uses[places[copy]].anchorFromMesh();
        copies[copy] = *decompose(matrix);
        copies[copy].translation = transformPoint(matrix, own.translation);
        copies[copy].scale *= own.scale;
    });
    if (copies.size() == 1)
        return {copies.front()};

    Box spread;
    for (const Trs& copy : copies)
        spread.add(copy.translation);
    Instances instances{{pivotFor(spread)}};
    const auto reserveAll = [&](auto&... columns) { (columns.reserve(copies.size()), ...); };
    reserveAll(instances.translations, instances.rotations, instances.scales);
    for (const auto& [translation, rotation, scale] : copies) {
        instances.translations.emplace_back(translation - instances.placement.translation);
        instances.rotations.emplace_back(rotation.x, rotation.y, rotation.z, rotation.w);
        instances.scales.emplace_back(scale);
    }
    return instances;
}

Attributes addInstances(Scene& scene, Instances instances) {
    Attributes attributes;
    if (instances.translations.empty())
        return attributes;
    const auto addUnless = [&](std::string_view semantic, auto& values, const auto& identity) {
        if (std::ranges::any_of(values, [&](const auto& value) { return value != identity; }))
            setAttribute(attributes, semantic, addAccessor(scene, std::move(values), Usage::other));
    };
    setAttribute(attributes, "TRANSLATION", addAccessor(scene, std::move(instances.translations), Usage::other));
    addUnless("ROTATION", instances.rotations, Vec4f(0, 0, 0, 1));
    addUnless("SCALE", instances.scales, Vec3f(1));
    requireExtension(scene, "EXT_mesh_gpu_instancing");
    return attributes;
}

} // namespace scene::compile
