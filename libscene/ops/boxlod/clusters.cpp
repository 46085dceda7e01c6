#include "libscene/ops/boxlod/clusters.h"

#include <algorithm>

namespace scene::boxlod {
namespace {

/// More siblings than this are gathered by place before they join.
constexpr size_t mostSiblings = 16;
/// Each round of gathering divides their number by at least this.
constexpr size_t leastReduction = 3;
constexpr unsigned bitsPerAxis = 21;

/// A linked list of leaves.
struct Cluster {
    uint32_t first = 0;
    uint32_t last = 0;
    uint32_t height = 0;
    uint32_t fork = 0;
    Box bounds;
    /// Its place on a Z curve through its siblings: those in one octree cell share the high bits.
    uint64_t cell = 0;
};

/// Puts two zeros between each two bits.
uint64_t spreadBits(uint64_t bits) {
    bits = (bits | bits << 32U) & 0x1f00000000ffffU;
    bits = (bits | bits << 16U) & 0x1f0000ff0000ffU;
    bits = (bits | bits << 8U) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4U) & 0x10c30c30c30c30c3U;
    return (bits | bits << 2U) & 0x1249249249249249U;
}

void sortByPlace(std::span<Cluster> clusters) {
    Box centers;
    for (const Cluster& cluster : clusters)
        centers.add(cluster.bounds.center());
    const Vec3 size = centers.size();
    const double side = std::max({size.x, size.y, size.z, std::numeric_limits<double>::min()});
    for (Cluster& cluster : clusters) {
        const Vec3 place = (cluster.bounds.center() - centers.min) / side * double{(1U << bitsPerAxis) - 1};
        cluster.cell = 0;
        for (int axis = 0; axis < 3; ++axis)
            cluster.cell |= spreadBits(static_cast<uint64_t>(place[axis])) << axis;
    }
    std::sort(clusters.begin(), clusters.end(),
              [](const Cluster& a, const Cluster& b) { return std::tie(a.cell, a.first) < std::tie(b.cell, b.first); });
}

size_t countCells(std::span<const Cluster> sorted, unsigned shift) {
    size_t count = 1;
    for (size_t index = 1; index < sorted.size(); ++index)
        count += sorted[index].cell >> shift != sorted[index - 1].cell >> shift ? 1 : 0;
    return count;
}

/// Joins leaves from the bottom up, as they come in depth-first order.
class Joiner {
public:
    explicit Joiner(std::span<const Leaf> leaves) : next(leaves.size()), seams(leaves.size()) {
        for (uint32_t index = 0; index < leaves.size(); ++index) {
            while (open_.size() > 1 && open_.back().fork > leaves[index].fork)
                closeSubtree();
            open_.push_back({index, index, 0, leaves[index].fork, leaves[index].bounds});
        }
        while (open_.size() > 1)
            closeSubtree();
        first = open_.front().first;
    }

    uint32_t first = 0;
    /// By leaf: the one that follows it, and the height at which it joins the one before.
    std::vector<uint32_t> next;
    std::vector<uint32_t> seams;

private:
    void append(Cluster& cluster, const Cluster& other, uint32_t height) {
        next[cluster.last] = other.first;
        seams[other.first] = height;
        cluster.last = other.last;
        cluster.height = height;
        cluster.bounds.add(other.bounds);
    }

    /// Joins the clusters that share a cell, and returns those that are left.
    std::span<Cluster> gather(std::span<Cluster> sorted, unsigned shift, uint32_t height) {
        size_t last = 0;
        for (const Cluster& cluster : sorted.subspan(1)) {
            if (cluster.cell >> shift == sorted[last].cell >> shift)
                append(sorted[last], cluster, height);
            else
                sorted[++last] = cluster;
        }
        return sorted.first(last + 1);
    }

    /// Joins the open clusters that fork at the greatest depth.
    void closeSubtree() {
        size_t start = open_.size() - 1;
        while (start > 0 && open_[start].fork == open_.back().fork)
            --start;
        std::span<Cluster> siblings = std::span(open_).subspan(start);
        const uint32_t fork = siblings.front().fork;
        uint32_t height = 0;
        for (const Cluster& sibling : siblings)
            height = std::max(height, sibling.height);

        if (siblings.size() > mostSiblings)
            sortByPlace(siblings);
        for (unsigned shift = 0; siblings.size() > mostSiblings; ++shift)
            if (countCells(siblings, shift) * leastReduction <= siblings.size())
                siblings = gather(siblings, shift, ++height);
        for (const Cluster& sibling : siblings.subspan(1))
            append(siblings.front(), sibling, height + 1);
        siblings.front().fork = fork;
        open_.resize(start + 1);
    }

    std::vector<Cluster> open_;
};

} // namespace

Clusters::Clusters(std::span<const Leaf> leaves) : leaves_(leaves), order_(leaves.size()), seams_(leaves.size()) {
    const Joiner joiner(leaves);
    uint32_t leaf = joiner.first;
    for (size_t place = 0; place < leaves.size(); ++place, leaf = joiner.next[leaf]) {
        order_[place] = leaf;
        seams_[place] = joiner.seams[leaf];
    }
}

std::vector<size_t> Clusters::counts() const {
    std::vector<size_t> counts(*std::max_element(seams_.begin(), seams_.end()) + 1);
    for (const uint32_t height : std::span(seams_).subspan(1))
        ++counts[height];
    size_t groups = order_.size();
    for (size_t& count : counts)
        count = groups -= count;
    return counts;
}

Clusters::Cut Clusters::cut(size_t height) const {
    Cut cut{{leaves_, order_}, {0}};
    for (uint32_t place = 1; place < order_.size(); ++place)
        if (seams_[place] > height)
            cut.starts.push_back(place);
    cut.starts.push_back(order_.size());
    return cut;
}

} // namespace scene::boxlod
