#pragma once

#include "libscene/core/scene.h"

namespace scene {

/// Which row of one table is which row of its other version.
class Pairing {
public:
    static constexpr uint32_t none = UINT32_MAX;
    /// What rows of one side must share with their partners. Nothing for a row that is not to be paired this way.
    using Key = std::function<std::optional<uint64_t>(size_t side, uint32_t row)>;
    /// Rows of the first version, and of the second.
    using Rows = std::array<std::vector<uint32_t>, 2>;

    Pairing() = default;
    Pairing(size_t firstCount, size_t secondCount);

    /// The row on the other side, or none.
    uint32_t partner(size_t side, uint32_t row) const { return partners_.at(side)[row]; }

    /// Pairs those of `rows` that are still single and have equal keys, in order. Returns them on the first side.
    std::vector<uint32_t> pairBy(const Rows& rows, const Key& key);

private:
    Rows partners_;
};

/// One version of a scene, and by node index a hash of what each node carries.
struct Version {
    const Scene& scene;
    std::vector<uint64_t> contents;
    /// Hashes of all else that is said of each node, such as the channels that drive it. They only tell twins apart.
    std::vector<uint64_t> roles;
};

/// Finds each node of the whole file again, whatever its index: among the children of its parent's partner, by name or
/// by being the same branch under another name, and failing that anywhere. Takes linear time.
Pairing pairNodes(const std::array<Version, 2>& versions);

} // namespace scene
