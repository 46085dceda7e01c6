#pragma once

#include "libscene/ops/terrain/ground.h"
#include "libscene/query/order.h"

// What the operations on a terrain share: which objects they take, and what becomes of those that miss it.
namespace scene {

/// `NodeTraits::madeBy` of a terrain that was added to a scene, and of a shadow. Neither is ever an object.
inline constexpr std::string_view madeAsTerrain = "terrain";
inline constexpr std::string_view madeAsShadow = "shadow";

/// The nodes of the current stage that bear such a mark.
std::vector<NodeId> nodesMadeAs(const Scene& scene, std::string_view mark);

/// By node index.
std::vector<bool> nodesUnder(const Scene& scene, const Order& order, std::span<const NodeId> branches);

/// `objects` without the branches `terrain` and the marked ones. An object above one of those gives way to its other
/// children. Objects below a terrain stay objects, unless they are all that the terrain draws.
TerrainObjects apartFromTerrain(const Scene& scene, TerrainObjects objects, std::span<const NodeId> terrain);

/// For each object, the one that represents its rigid group. A skinned mesh is drawn where its joints are, so objects
/// that hold the two can only move as one. One that holds such a mesh represents them; any other object is alone.
std::vector<size_t> rigidGroupsOf(const Scene& scene, const TerrainObjects& objects);

/// Throws CheckFailed, naming the first few of `missed` and the terrain's extent, if there are any and that is to fail.
void checkMisses(const Terrain& terrain, std::span<const std::string> missed, OnMiss onMiss);

/// Fills `report.missed` with objects, by their places in `objects`, and checks them. Returns the branches to remove.
std::vector<NodeId> recordMisses(const Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                                 std::span<const size_t> missed, OnMiss onMiss, TerrainReport& report);

} // namespace scene
