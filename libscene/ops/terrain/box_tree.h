#pragma once

#include "libscene/ops/terrain/terrain.h"

#include <cstdint>
#include <vector>

namespace scene {

/// Finds the items near a region of any shape, which Embree cannot be asked. It keeps a box for each group of eight
/// items along a space-filling curve, for each eight of those groups, and so on.
class BoxTree {
public:
    BoxTree() = default;
    /// `boxOf` is called from several threads. Items with empty boxes are left out.
    BoxTree(size_t count, const std::function<Box(size_t)>& boxOf);

    Box bounds() const { return levels_.empty() ? Box() : levels_.back().front(); }
    /// Visits, in a fixed order, the items of every group that `region` reaches.
    void search(const Terrain::Region& region, const std::function<void(size_t)>& visit) const;

private:
    std::vector<uint32_t> items_;
    /// The smallest groups first.
    std::vector<std::vector<Box>> levels_;
};

} // namespace scene
