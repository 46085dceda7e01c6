#pragma once

#include "libscene/ops/boxlod/leaves.h"

namespace scene::boxlod {

/// An object's leaves in groups that grow step by step. At height 0 each is alone, and at the top all are together.
/// The groups are the hierarchy's subtrees; where a node has many children, they are first gathered by place.
class Clusters {
public:
    /// The groups at one height.
    struct Cut {
        Members all;
        /// Where each group starts in `all`, and where the last ends.
        std::vector<uint32_t> starts;

        size_t size() const { return starts.size() - 1; }
        Members operator[](size_t group) const {
            return {all.leaves, all.indices.subspan(starts[group], starts[group + 1] - starts[group])};
        }
    };

    /// `leaves` are measured, are not empty, and must outlive this.
    explicit Clusters(std::span<const Leaf> leaves);

    /// The number of groups at each height. It falls to 1.
    std::vector<size_t> counts() const;
    Cut cut(size_t height) const;

private:
    std::span<const Leaf> leaves_;
    /// The leaves in an order that makes every group a run.
    std::vector<uint32_t> order_;
    /// For each place in that order, the height at which it joins the place before.
    std::vector<uint32_t> seams_;
};

} // namespace scene::boxlod
