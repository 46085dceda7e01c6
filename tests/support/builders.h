#pragma once

#include "libscene/query/traverse.h"

// Small scenes, built in code. Start from `emptyScene()`.
namespace scene::test {

inline const Vec3 xAxis{1, 0, 0};
inline const Vec3 yAxis{0, 1, 0};
inline const Vec3 zAxis{0, 0, 1};

Trs at(double x, double y, double z);
Quat turn(double degrees, const Vec3& axis);

/// The last child of `parent`, or a root if that is none.
NodeId addNode(Scene& scene, std::string name, NodeId parent = {}, const Trs& local = {}, MeshId mesh = {});
/// A loose node that stands in for `owner` as its next coarser detail level.
NodeId addLevel(Scene& scene, NodeId owner, std::string name, const Trs& local = {}, MeshId mesh = {});
/// A further stage, which does not become the current one.
StageId addStage(Scene& scene, std::vector<NodeId> roots);

MaterialId addMaterial(Scene& scene, std::string name, const Vec4& color = Vec4(1));
/// Each three positions are a triangle.
MeshId addTriangleMesh(Scene& scene, std::vector<Vec3f> positions, MaterialId material = {});
/// The triangle (1,0,0), (0,1,0), (0,0,1).
MeshId addTriangleMesh(Scene& scene, MaterialId material = {});
/// Eight corners and twelve triangles that face outwards.
MeshId addBoxMesh(Scene& scene, const Box& box, MaterialId material = {});

/// Adds a channel to the first animation, which is made if there is none. `values` holds every component of every key.
void animate(Scene& scene, NodeId node, Property property, std::vector<float> times, std::vector<float> values,
             Interpolation interpolation = Interpolation::linear);
/// Skins `node`'s mesh: vertex i follows joint i modulo their number, with identities as inverse bind matrices.
SkinId addSkin(Scene& scene, NodeId node, std::vector<NodeId> joints);

/// The world position of each vertex that the current stage, or one node, draws, in the order of the traversal.
std::vector<Vec3> drawnPoints(const Scene& scene, std::optional<Moment> moment = {}, const Display& display = {});
std::vector<Vec3> drawnPoints(const Scene& scene, NodeId node, std::optional<Moment> moment = {});
Vec3 worldPosition(const Scene& scene, NodeId node, std::optional<Moment> moment = {});

} // namespace scene::test
