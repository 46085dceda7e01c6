#include "libscene/ops/compile/outputs.h"

#include "libscene/base/parallel.h"
#include "libscene/ops/compile/instances.h"
#include "libscene/ops/compile/meshes.h"

#include <algorithm>

namespace scene::compile {
namespace {

// Instancing a mesh costs a draw call if its material is also merged. It is worth that with this many copies, or if
// baking would add this many vertices.
constexpr size_t manyCopies = 32;
constexpr size_t manyVertices = 65'536;

/// The copies of one model in a group, as places in its uses.
struct Copies {
    size_t model = 0;
    std::vector<uint32_t> instanceable;
    std::vector<uint32_t> others;
};

class OutputMaker {
public:
    OutputMaker(Scene& scene, Catalog& catalog, std::span<const Group> groups, const CompileOptions& options)
        : scene_(scene), catalog_(catalog), options_(options), meshes_(scene, catalog),
          modelsUsing_(catalog.geometries.size()) {
        for (const Model& model : catalog.models)
            for (const Piece& piece : model.pieces)
                ++modelsUsing_[piece.geometry];
        for (const Group& group : groups)
            outputs_.push_back(orderFor(group));
    }

    std::vector<std::vector<Output>> finish() && {
        const std::vector<MeshId> meshes = meshes_.make();
        auto ticket = tickets_.begin();
        for (std::vector<Output>& outputs : outputs_)
            for (Output& output : outputs)
                output.mesh = meshes[*ticket++];
        return std::move(outputs_);
    }

private:
    std::vector<Output> orderFor(const Group& group) {
        std::vector<Output> outputs;
        if (group.tiedMesh && !catalog_.models[catalog_.modelOf(group.tiedMesh)].pieces.empty()) {
            order(std::array{Use{group.tiedMesh, group.anchor}});
            outputs.push_back({.inPlace = true});
        }
        const std::vector<Copies> models = copiesIn(group);
        std::unordered_map<size_t, size_t> modelsInBatch;
        for (const Copies& copies : models)
            for (const size_t batch : batchesOf(copies.model))
                ++modelsInBatch[batch];

        std::vector<uint32_t> baked;
        std::vector<const Copies*> shared;
        for (const Copies& copies : models) {
            const std::vector<size_t> batches = batchesOf(copies.model);
            const bool costsNoCall =
                copies.others.empty() &&
                std::all_of(batches.begin(), batches.end(), [&](size_t batch) { return modelsInBatch[batch] == 1; });
            baked.insert(baked.end(), copies.others.begin(), copies.others.end());
            if (isWorthSharing(copies, costsNoCall))
                shared.push_back(&copies);
            else
                baked.insert(baked.end(), copies.instanceable.begin(), copies.instanceable.end());
        }
        if (!baked.empty())
            outputs.push_back(orderMerged(group, std::move(baked)));
        orderShared(group, shared, outputs);
        return outputs;
    }

    std::vector<Copies> copiesIn(const Group& group) const {
        std::vector<uint8_t> instanceable(group.uses.size());
        parallelFor(group.uses.size(), usesPerTask,
                    [&](size_t use) { instanceable[use] = canInstance(group.uses[use].anchorFromMesh()) ? 1 : 0; });
        std::vector<Copies> models;
        std::unordered_map<size_t, size_t> placeOf;
        for (uint32_t use = 0; use < group.uses.size(); ++use) {
            const size_t model = catalog_.modelOf(group.uses[use].mesh);
            if (catalog_.models[model].pieces.empty())
                continue;
            const auto [place, isNew] = placeOf.try_emplace(model, models.size());
            Copies& copies = isNew ? models.emplace_back(Copies{model}) : models[place->second];
            (instanceable[use] != 0 ? copies.instanceable : copies.others).push_back(use);
        }
        return models;
    }

    std::vector<size_t> batchesOf(size_t model) const {
        std::vector<size_t> batches;
        for (const Piece& piece : catalog_.models[model].pieces)
            batches.push_back(piece.batch);
        std::sort(batches.begin(), batches.end());
        batches.erase(std::unique(batches.begin(), batches.end()), batches.end());
        return batches;
    }

    /// Whether to draw the model's own vertices through transforms, rather than bake them.
    bool isWorthSharing(const Copies& copies, bool costsNoCall) const {
        const Model& model = catalog_.models[copies.model];
        const size_t count = copies.instanceable.size();
        if (count > 1)
            return options_.instancing &&
                   (costsNoCall || count >= manyCopies || (count - 1) * model.vertices >= manyVertices);
        // A single copy may still share its vertices with models in other materials.
        size_t repeatedVertices = 0;
        for (const Piece& piece : model.pieces)
            repeatedVertices += (modelsUsing_[piece.geometry] - 1) * catalog_.geometries[piece.geometry].vertexCount;
        return count == 1 && costsNoCall && repeatedVertices >= manyVertices;
    }

    /// Returns the placement.
    Trs order(std::span<const Use> uses) {
        const MeshMaker::Ticket ticket = meshes_.order(uses, uses.size() == 1 ? uses.front().mesh : MeshId());
        tickets_.push_back(ticket.mesh);
        return ticket.placement;
    }

    Output orderMerged(const Group& group, std::vector<uint32_t> places) {
        std::sort(places.begin(), places.end());
        std::vector<Use> uses;
        uses.reserve(places.size());
        for (const uint32_t place : places)
            uses.push_back(group.uses[place]);
        return {.placement = order(uses), .name = uses.size() == 1 ? nameOf(group, uses.front()) : ""};
    }

    void orderShared(const Group& group, std::span<const Copies* const> models, std::vector<Output>& outputs) {
        for (const Copies* copies : models) {
            const Use& first = group.uses[copies->instanceable.front()];
            order(std::array{Use{first.mesh, first.node}});
        }
        std::vector<Instances> placed(models.size());
        parallelFor(models.size(), 1 + models.size() * usesPerTask / (group.uses.size() + 1),
                    [&](size_t model) { placed[model] = instancesOf(group.uses, models[model]->instanceable, Trs()); });
        for (size_t model = 0; model < models.size(); ++model)
            outputs.push_back({.placement = placed[model].placement,
                               .instances = addInstances(scene_, std::move(placed[model])),
                               .name = nameOf(group, group.uses[models[model]->instanceable.front()])});
    }

    /// A node that stays keeps its name to itself.
    std::string nameOf(const Group& group, const Use& use) const {
        return use.node == group.anchor ? "" : scene_.nodes.name(use.node);
    }

    Scene& scene_;
    const Catalog& catalog_;
    const CompileOptions& options_;
    MeshMaker meshes_;
    /// By geometry.
    std::vector<size_t> modelsUsing_;
    std::vector<std::vector<Output>> outputs_;
    /// For each of the outputs, in order.
    std::vector<size_t> tickets_;
};

} // namespace

std::vector<std::vector<Output>> addOutputs(Scene& scene, Catalog catalog, std::span<const Group> groups,
                                            const CompileOptions& options) {
    return OutputMaker(scene, catalog, groups, options).finish();
}

} // namespace scene::compile
