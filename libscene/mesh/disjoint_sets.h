#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace scene {

/// The numbers below a count, in sets that can be joined.
class DisjointSets {
public:
    explicit DisjointSets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    /// The lowest member of its set.
    uint32_t find(uint32_t member) {
        while (parents_[member] != member)
            member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    void join(uint32_t one, uint32_t other) {
        one = find(one);
        other = find(other);
        parents_[std::max(one, other)] = std::min(one, other);
    }

private:
    std::vector<uint32_t> parents_;
};

} // namespace scene
