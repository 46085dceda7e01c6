#include "libscene/ops/compile/outputs.h"

#include "libscene/base/parallel.h"
#include "libscene/ops/compile/batcher.h"
#include "libscene/ops/compile/instances.h"

#include <algorithm>

namespace scene::compile {
namespace {

// Instancing a mesh costs a draw call if its material is also merged. It is worth that with this many copies, or if
// baking would add this many vertices.
constexpr size_t manyCopies = 32;
constexpr size_t manyVertices = 65'536;

/// The copies of one mesh in a group, as places in its uses.
struct Copies {
    size_t unique = 0;
    std::vector<uint32_t> instanceable;
    std::vector<uint32_t> others;
};

class OutputMaker {
public:
    OutputMaker(Scene& scene, GeometryPool& pool, std::span<const Group> groups, const CompileOptions& options)
        : scene_(scene), pool_(pool), options_(options), batcher_(scene, pool), meshesUsing_(pool.geometries.size()) {
        for (const UniqueMesh& unique : pool.uniqueMeshes)
            for (const Submesh& submesh : unique.submeshes)
                ++meshesUsing_[submesh.geometry];
        for (const Group& group : groups)
            outputs_.push_back(outputsFor(group));
    }

    std::vector<std::vector<Output>> finish() && {
        const std::vector<MeshId> meshes = batcher_.build();
        auto pending = pending_.begin();
        for (std::vector<Output>& outputs : outputs_)
            for (Output& output : outputs)
                output.mesh = meshes[*pending++];
        return std::move(outputs_);
    }

private:
    std::vector<Output> outputsFor(const Group& group) {
        std::vector<Output> outputs;
        if (group.unbakedMesh && !pool_.uniqueMeshes[pool_.uniqueMeshOf(group.unbakedMesh)].submeshes.empty()) {
            addMesh(std::array{MeshUse{group.unbakedMesh, group.anchor}});
            outputs.push_back({.inPlace = true});
        }
        const std::vector<Copies> uniqueMeshes = copiesIn(group);
        std::unordered_map<size_t, size_t> meshesInBatch;
        for (const Copies& copies : uniqueMeshes)
            for (const size_t batch : batchesOf(copies.unique))
                ++meshesInBatch[batch];

        std::vector<uint32_t> baked;
        std::vector<const Copies*> shared;
        for (const Copies& copies : uniqueMeshes) {
            const std::vector<size_t> batches = batchesOf(copies.unique);
            const bool costsNoCall =
                copies.others.empty() &&
                std::all_of(batches.begin(), batches.end(), [&](size_t batch) { return meshesInBatch[batch] == 1; });
            baked.insert(baked.end(), copies.others.begin(), copies.others.end());
            if (isWorthSharing(copies, costsNoCall))
                shared.push_back(&copies);
            else
                baked.insert(baked.end(), copies.instanceable.begin(), copies.instanceable.end());
        }
        if (!baked.empty())
            outputs.push_back(bakedOutput(group, std::move(baked)));
        addInstanced(group, shared, outputs);
        return outputs;
    }

    std::vector<Copies> copiesIn(const Group& group) const {
        std::vector<uint8_t> instanceable(group.uses.size());
        parallelFor(group.uses.size(), usesPerTask,
                    [&](size_t use) { instanceable[use] = canInstance(group.uses[use].anchorFromMesh()) ? 1 : 0; });
        std::vector<Copies> uniqueMeshes;
        std::unordered_map<size_t, size_t> placeOf;
        for (uint32_t use = 0; use < group.uses.size(); ++use) {
            const size_t unique = pool_.uniqueMeshOf(group.uses[use].mesh);
            if (pool_.uniqueMeshes[unique].submeshes.empty())
                continue;
            const auto [place, isNew] = placeOf.try_emplace(unique, uniqueMeshes.size());
            Copies& copies = isNew ? uniqueMeshes.emplace_back(Copies{unique}) : uniqueMeshes[place->second];
            (instanceable[use] != 0 ? copies.instanceable : copies.others).push_back(use);
        }
        return uniqueMeshes;
    }

    std::vector<size_t> batchesOf(size_t unique) const {
        std::vector<size_t> batches;
        for (const Submesh& submesh : pool_.uniqueMeshes[unique].submeshes)
            batches.push_back(submesh.batch);
        std::sort(batches.begin(), batches.end());
        batches.erase(std::unique(batches.begin(), batches.end()), batches.end());
        return batches;
    }

    /// Whether to draw the mesh's own vertices through transforms, rather than bake them.
    bool isWorthSharing(const Copies& copies, bool costsNoCall) const {
        const UniqueMesh& unique = pool_.uniqueMeshes[copies.unique];
        const size_t count = copies.instanceable.size();
        if (count > 1)
            return options_.instancing &&
                   (costsNoCall || count >= manyCopies || (count - 1) * unique.vertices >= manyVertices);
        // A single copy may still share its vertices with meshes in other materials.
        size_t repeatedVertices = 0;
        for (const Submesh& submesh : unique.submeshes)
            repeatedVertices += (meshesUsing_[submesh.geometry] - 1) * pool_.geometries[submesh.geometry].vertexCount;
        return count == 1 && costsNoCall && repeatedVertices >= manyVertices;
    }

    /// Returns the placement.
    Trs addMesh(std::span<const MeshUse> uses) {
        const Batcher::PendingMesh pending = batcher_.add(uses, uses.size() == 1 ? uses.front().mesh : MeshId());
        pending_.push_back(pending.mesh);
        return pending.placement;
    }

    Output bakedOutput(const Group& group, std::vector<uint32_t> places) {
        std::sort(places.begin(), places.end());
        std::vector<MeshUse> uses;
        uses.reserve(places.size());
        for (const uint32_t place : places)
            uses.push_back(group.uses[place]);
        return {.placement = addMesh(uses), .name = uses.size() == 1 ? nameOf(group, uses.front()) : ""};
    }

    void addInstanced(const Group& group, std::span<const Copies* const> uniqueMeshes, std::vector<Output>& outputs) {
        for (const Copies* copies : uniqueMeshes) {
            const MeshUse& first = group.uses[copies->instanceable.front()];
            addMesh(std::array{MeshUse{first.mesh, first.node}});
        }
        std::vector<Instances> placed(uniqueMeshes.size());
        parallelFor(uniqueMeshes.size(), 1 + uniqueMeshes.size() * usesPerTask / (group.uses.size() + 1),
                    [&](size_t unique) {
                        placed[unique] = instancesOf(group.uses, uniqueMeshes[unique]->instanceable, Trs());
                    });
        for (size_t unique = 0; unique < uniqueMeshes.size(); ++unique)
            outputs.push_back({.placement = placed[unique].placement,
                               .instances = addInstances(scene_, std::move(placed[unique])),
                               .name = nameOf(group, group.uses[uniqueMeshes[unique]->instanceable.front()])});
    }

    /// A node that stays keeps its name to itself.
    std::string nameOf(const Group& group, const MeshUse& use) const {
        return use.node == group.anchor ? "" : scene_.nodes.name(use.node);
    }

    Scene& scene_;
    const GeometryPool& pool_;
    const CompileOptions& options_;
    Batcher batcher_;
    /// By geometry.
    std::vector<size_t> meshesUsing_;
    std::vector<std::vector<Output>> outputs_;
    /// For each of the outputs, in order.
    std::vector<size_t> pending_;
};

} // namespace

std::vector<std::vector<Output>> addOutputs(Scene& scene, GeometryPool pool, std::span<const Group> groups,
                                            const CompileOptions& options) {
    return OutputMaker(scene, pool, groups, options).finish();
}

} // namespace scene::compile
