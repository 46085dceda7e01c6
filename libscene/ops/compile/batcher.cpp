#include "libscene/ops/compile/batcher.h"

#include "libscene/base/hash.h"
#include "libscene/base/parallel.h"
#include "libscene/ops/compile/quantize.h"

#include <algorithm>
#include <atomic>

namespace scene::compile {

Vec3 pivotFor(const Box& bounds) {
    // Within a kilometre, floats hold a tenth of a millimetre.
    constexpr double nearby = 1000;
    const bool far = glm::length(bounds.center()) > std::max(nearby, glm::length(bounds.size()));
    return far ? bounds.center() : Vec3(0);
}

Box Batcher::boundsOf(std::span<const MeshUse> uses) const {
    Box bounds;
    for (const MeshUse& use : uses)
        for (const Submesh& submesh : submeshesOf(use))
            bounds.add(transformBox(use.anchorFromMesh(), pool_.bounds[submesh.geometry]));
    return bounds;
}

size_t Batcher::addMerge(Merge list) {
    static_assert(sizeof(MergeInput) == sizeof(void*) + sizeof(Mat4), "the bytes of a list must be its value");
    const auto bytesIn = [](const Merge& one) { return std::as_bytes(std::span(one.inputs)); };
    const auto [twin, isNew] = mergeByHash_.try_emplace(hashBytes(bytesIn(list)), merges_.size());
    if (!isNew && asText(bytesIn(merges_[twin->second])) == asText(bytesIn(list)))
        return twin->second;
    merges_.push_back(std::move(list));
    return merges_.size() - 1;
}

Batcher::PendingMesh Batcher::add(std::span<const MeshUse> uses, MeshId like) {
    const bool unmoved = uses.size() == 1 && uses.front().anchorFromMesh() == Mat4(1);
    const Box bounds = boundsOf(uses);
    if (!std::isfinite(static_cast<float>(glm::length(bounds.size()))))
        throw Error(Code::pastLimit, "node {} and those merged with it are too large for vertices to hold",
                    scene_.nodes.describe(uses.front().node));
    const Trs placement{unmoved ? Vec3(0) : pivotFor(bounds)};
    const Mat4 meshFromAnchor = glm::inverse(placement.matrix());

    // Primitives keep the order in which they first appear, since blending may depend on it.
    std::vector<std::pair<size_t, Merge>> batches;
    std::unordered_map<size_t, size_t> placeOf;
    for (const MeshUse& use : uses) {
        const Mat4 matrix = placement == Trs() ? use.anchorFromMesh() : meshFromAnchor * use.anchorFromMesh();
        for (const Submesh& submesh : submeshesOf(use)) {
            const auto [place, isNew] = placeOf.try_emplace(submesh.batch, batches.size());
            if (isNew)
                batches.emplace_back(submesh.batch, Merge());
            batches[place->second].second.inputs.push_back({&pool_.geometries[submesh.geometry], matrix});
        }
    }
    MeshKey key{like};
    for (auto& [batch, list] : batches)
        key.primitives.emplace_back(batch, addMerge(std::move(list)));
    return {meshByKey_.try_emplace(std::move(key), meshByKey_.size()).first->second, placement};
}

std::vector<VertexData> Batcher::runMerges() {
    // Each geometry is freed after its last use, so that the merged vertices take its memory.
    std::vector<std::atomic<size_t>> usesLeft(pool_.geometries.size());
    const auto geometryOf = [&](const MergeInput& input) { return input.data - pool_.geometries.data(); };
    for (const Merge& list : merges_)
        for (const MergeInput& input : list.inputs)
            ++usesLeft[geometryOf(input)];
    std::vector<VertexData> merged(merges_.size());
    parallelFor(merges_.size(), 1, [&](size_t list) {
        merged[list] = merge(merges_[list].inputs);
        for (const MergeInput& input : merges_[list].inputs)
            if (--usesLeft[geometryOf(input)] == 0)
                pool_.geometries[geometryOf(input)] = VertexData();
    });
    return merged;
}

std::vector<MeshId> Batcher::build() {
    std::vector<Primitive> stored;
    for (VertexData& data : runMerges())
        stored.push_back(addQuantized(scene_, std::move(data)));

    std::vector<MeshId> meshes(meshByKey_.size());
    for (const auto& [key, index] : meshByKey_) {
        Mesh mesh = key.like ? scene_.meshes[key.like] : Mesh();
        mesh.primitives.clear();
        for (const auto& [batch, list] : key.primitives)
            mesh.primitives.push_back(withGeometry(pool_.batches[batch], stored[list]));
        meshes[index] = scene_.meshes.add(std::move(mesh));
    }
    return meshes;
}

} // namespace scene::compile
