#pragma once

#include "formats/dae/controller.h"

namespace scene::dae {

/// The nodes of a visual scene in preorder, with a copy of a branch for each <instance_node>.
class Tree {
public:
    static constexpr size_t none = SIZE_MAX;

    struct Entry {
        Element element;
        size_t parent = none;
        /// The position after its branch.
        size_t end = 0;
        /// A position in `spaces_`.
        size_t space = 0;
    };

    /// Throws Error if a node is an instance of itself, or if the copies pass the limit.
    Tree(const Document& document, Element scene);

    std::span<const Entry> entries() const { return entries_; }
    const Space& spaceOf(const Entry& entry) const { return spaces_[entry.space]; }
    /// The position of each joint of a skin, or none, for an <instance_controller> in the node at `owner`.
    std::vector<size_t> jointsOf(const Binding& binding, Element instance, size_t owner);

private:
    using Index = std::unordered_map<std::string_view, std::vector<size_t>>;

    size_t below(const Index& index, std::string_view key, size_t top) const;
    size_t nearest(const Index& index, std::string_view key, size_t from) const;

    std::vector<Entry> entries_;
    std::vector<Space> spaces_;
    /// Filled when first needed.
    Index byId_, bySid_, byName_;
};

} // namespace scene::dae
