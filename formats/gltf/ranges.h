#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace scene::gltf {

/// The parts of some bytes that are still needed, and where each lands once the gaps between them are closed.
class Ranges {
public:
    struct Range {
        size_t begin = 0;
        size_t end = 0;
        size_t packed = 0;
    };

    void add(size_t begin, size_t size) { ranges_.push_back({begin, begin + size}); }

    /// Joins ranges that touch, and lays them out from `start`, each at its old offset modulo `alignment`. Returns the
    /// end.
    size_t pack(size_t start, size_t alignment) {
        std::sort(ranges_.begin(), ranges_.end(), [](const Range& a, const Range& b) { return a.begin < b.begin; });
        std::vector<Range> joined;
        for (const Range& range : ranges_)
            if (joined.empty() || range.begin > joined.back().end)
                joined.push_back(range);
            else
                joined.back().end = std::max(joined.back().end, range.end);
        for (Range& range : joined) {
            range.packed = start + (range.begin % alignment + alignment - start % alignment) % alignment;
            start = range.packed + range.end - range.begin;
        }
        ranges_ = std::move(joined);
        return start;
    }

    const std::vector<Range>& all() const { return ranges_; }

    /// After `pack`, the new place of a byte in one of the ranges.
    size_t moved(size_t offset) const {
        const Range& range = *std::prev(std::upper_bound(ranges_.begin(), ranges_.end(), offset,
                                                         [](size_t at, const Range& each) { return at < each.begin; }));
        return range.packed + offset - range.begin;
    }

private:
    std::vector<Range> ranges_;
};

} // namespace scene::gltf
