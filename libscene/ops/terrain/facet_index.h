#pragma once

#include "libscene/ops/terrain/box_tree.h"
#include "libscene/ray/ray_scene.h"

namespace scene {

/// Finds the triangles of some surfaces by region.
class FacetIndex {
public:
    FacetIndex() = default;
    /// `surfaces` must outlive this. Throws Error if they have too many triangles.
    explicit FacetIndex(std::span<const RaySurface> surfaces);

    /// As `Terrain::visitFacets`.
    void search(const Terrain::Region& region, const std::function<void(const Triangle&)>& visit) const;

private:
    struct Entry {
        uint32_t surface = 0;
        uint32_t run = 0;
    };

    Box boxOf(const Entry& entry) const;

    std::span<const RaySurface> surfaces_;
    /// For each surface.
    std::vector<std::shared_ptr<const TriangleRuns>> runs_;
    std::vector<Entry> entries_;
    BoxTree tree_;
};

} // namespace scene
