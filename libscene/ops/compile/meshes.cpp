#include "libscene/ops/compile/meshes.h"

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

Box MeshMaker::boundsOf(std::span<const Use> uses) const {
    Box bounds;
    for (const Use& use : uses)
        for (const Piece& piece : piecesOf(use))
            bounds.add(transformBox(use.anchorFromMesh(), catalog_.bounds[piece.geometry]));
    return bounds;
}

size_t MeshMaker::addJob(Job job) {
    static_assert(sizeof(Placed) == sizeof(void*) + sizeof(Mat4), "the bytes of a job must be its value");
    const auto bytesIn = [](const Job& one) { return std::as_bytes(std::span(one.pieces)); };
    const auto [twin, isNew] = jobByHash_.try_emplace(hashBytes(bytesIn(job)), jobs_.size());
    if (!isNew && asText(bytesIn(jobs_[twin->second])) == asText(bytesIn(job)))
        return twin->second;
    jobs_.push_back(std::move(job));
    return jobs_.size() - 1;
}

MeshMaker::Ticket MeshMaker::order(std::span<const Use> uses, MeshId like) {
    const bool unmoved = uses.size() == 1 && uses.front().anchorFromMesh() == Mat4(1);
    const Box bounds = boundsOf(uses);
    if (!std::isfinite(static_cast<float>(glm::length(bounds.size()))))
        throw Error(Code::pastLimit, "node {} and those merged with it are too large for vertices to hold",
                    scene_.nodes.describe(uses.front().node));
    const Trs placement{unmoved ? Vec3(0) : pivotFor(bounds)};
    const Mat4 meshFromAnchor = glm::inverse(placement.matrix());

    // Primitives keep the order in which they first appear, since blending may depend on it.
    std::vector<std::pair<size_t, Job>> batches;
    std::unordered_map<size_t, size_t> placeOf;
    for (const Use& use : uses) {
        const Mat4 matrix = placement == Trs() ? use.anchorFromMesh() : meshFromAnchor * use.anchorFromMesh();
        for (const Piece& piece : piecesOf(use)) {
            const auto [place, isNew] = placeOf.try_emplace(piece.batch, batches.size());
            if (isNew)
                batches.emplace_back(piece.batch, Job());
            batches[place->second].second.pieces.push_back({&catalog_.geometries[piece.geometry], matrix});
        }
    }
    Recipe recipe{like};
    for (auto& [batch, job] : batches)
        recipe.primitives.emplace_back(batch, addJob(std::move(job)));
    return {recipes_.try_emplace(std::move(recipe), recipes_.size()).first->second, placement};
}

std::vector<VertexData> MeshMaker::runJobs() {
    // Each geometry is freed after its last use, so that the merged vertices take its memory.
    std::vector<std::atomic<size_t>> usesLeft(catalog_.geometries.size());
    const auto geometryOf = [&](const Placed& piece) { return piece.data - catalog_.geometries.data(); };
    for (const Job& job : jobs_)
        for (const Placed& piece : job.pieces)
            ++usesLeft[geometryOf(piece)];
    std::vector<VertexData> merged(jobs_.size());
    parallelFor(jobs_.size(), 1, [&](size_t job) {
        merged[job] = merge(jobs_[job].pieces);
        for (const Placed& piece : jobs_[job].pieces)
            if (--usesLeft[geometryOf(piece)] == 0)
                catalog_.geometries[geometryOf(piece)] = VertexData();
    });
    return merged;
}

std::vector<MeshId> MeshMaker::make() {
    std::vector<Primitive> stored;
    for (VertexData& data : runJobs())
        stored.push_back(addQuantized(scene_, std::move(data)));

    std::vector<MeshId> meshes(recipes_.size());
    for (const auto& [recipe, index] : recipes_) {
        Mesh mesh = recipe.like ? scene_.meshes[recipe.like] : Mesh();
        mesh.primitives.clear();
        for (const auto& [batch, job] : recipe.primitives)
            mesh.primitives.push_back(withGeometry(catalog_.batches[batch], stored[job]));
        meshes[index] = scene_.meshes.add(std::move(mesh));
    }
    return meshes;
}

} // namespace scene::compile
