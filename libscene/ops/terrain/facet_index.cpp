#include "libscene/ops/terrain/facet_index.h"

#include <unordered_map>

namespace scene {

FacetIndex::FacetIndex(std::span<const RaySurface> surfaces) : surfaces_(surfaces) {
    constexpr size_t mostFacets = 200'000'000;
    size_t count = 0;
    for (const RaySurface& surface : surfaces)
        count += surface.part.shape->triangleCount();
    if (count > mostFacets)
        throw Error("the terrain draws {} triangles; cutting along it is limited to {}", count, mostFacets);
    std::unordered_map<const Shape*, std::shared_ptr<const TriangleRuns>> known;
    for (uint32_t surface = 0; surface < surfaces.size(); ++surface) {
        const Shape& shape = *surfaces[surface].part.shape;
        std::shared_ptr<const TriangleRuns>& cut = known[&shape];
        if (!cut)
            cut = std::make_shared<TriangleRuns>(runsOf(shape.positions, shape.indices));
        runs_.push_back(cut);
        for (uint32_t run = 0; run < cut->runs.size(); ++run)
            entries_.push_back({surface, run});
    }
    tree_ = BoxTree(entries_.size(), [this](size_t index) { return boxOf(entries_[index]); });
}

Box FacetIndex::boxOf(const Entry& entry) const {
    const TriangleRun& run = runs_[entry.surface]->runs[entry.run];
    return transformBox(surfaces_[entry.surface].worldFromShape, {run.min, run.max});
}

void FacetIndex::search(const Terrain::Region& region, const std::function<void(const Triangle&)>& visit) const {
    tree_.search(region, [&](size_t index) {
        const Entry& entry = entries_[index];
        if (!region(boxOf(entry)))
            return;
        const TriangleRuns& cut = *runs_[entry.surface];
        const TriangleRun& run = cut.runs[entry.run];
        for (size_t place = run.first; place < run.first + run.count; ++place)
            if (const Triangle corners = surfaces_[entry.surface].corners(cut.triangleAt(place));
                region(boxAround(corners)))
                visit(corners);
    });
}

} // namespace scene
