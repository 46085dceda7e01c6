#pragma once

#include "libscene/core/scene.h"
#include "libscene/ops/terrain/terrain.h"
#include "libscene/query/order.h"

// What the operations on a terrain share: which objects they take, and what becomes of those that miss it.
namespace scene {

/// `NodeTraits::madeBy` of a terrain that was added to a scene, and of a shadow. Neither is ever an object.
inline constexpr std::string_view madeAsTerrain = "terrain";
inline constexpr std::string_view madeAsShadow = "shadow";

/// The nodes of the current stage that bear such a mark.
std::vector<NodeId> nodesMadeAs(const Scene& scene, std::string_view mark);

struct TerrainObjects {
    /// Independent of each other.
    std::vector<NodeId> branches;
    /// Whether they are all one object, as the roots of a model are.
    bool together = false;

    size_t size() const { return together && !branches.empty() ? 1 : branches.size(); }
    std::span<const NodeId> operator[](size_t object) const {
        return together ? std::span(branches) : std::span(branches).subspan(object, 1);
    }
};

/// `objects` without the branches `terrain` and the marked ones. An object above one of those gives way to its other
/// children. Objects below a terrain stay objects, unless they are all that the terrain draws.
TerrainObjects apartFromTerrain(const Scene& scene, TerrainObjects objects, std::span<const NodeId> terrain);

enum class OnMiss : uint8_t { fail, keep, remove };

struct TerrainReport {
    size_t objects = 0;
    size_t changed = 0;
    /// Those that lack terrain, in whole or in part, as `Nodes::describe` names them.
    std::vector<std::string> missed;
    Notes notes;
};

/// Throws CheckFailed, naming the first few of `missed` and the terrain's extent, if there are any and that is to fail.
void checkMisses(const Terrain& terrain, std::span<const std::string> missed, OnMiss onMiss);

/// Fills `report.missed` with objects, by their places in `objects`, and checks them. Returns the branches to remove.
std::vector<NodeId> recordMisses(const Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                                 std::span<const size_t> missed, OnMiss onMiss, TerrainReport& report);

} // namespace scene
