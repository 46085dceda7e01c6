#pragma once

#include "libscene/core/scene.h"
#include "libscene/ray/ray.h"

#include <functional>
#include <memory>
#include <span>

// Putting objects, vertices, roads, shadows and points on a terrain. A point belongs on the first surface below it, or
// else on the nearest above. All is in world space. formats/map/terrain_file.h reads a terrain from a file.
namespace scene {

/// A point of a terrain, as found from another point along some direction.
struct Ground {
    Vec3 point{0};
    /// Of unit length.
    Vec3 normal{0, 1, 0};
    /// Negative if it lies against that direction.
    double distance = 0;
};

/// A surface of triangles to put things on, in world space. Safe to use from several threads.
class Terrain {
public:
    /// Whether a region may reach into a box. It must hold for every box around one that it holds for.
    using Region = std::function<bool(const Box&)>;

    Terrain() = default;
    Terrain(const Terrain&) = delete;
    Terrain& operator=(const Terrain&) = delete;
    virtual ~Terrain() = default;

    virtual Box bounds() const = 0;
    /// Builds what `cast` needs, which it otherwise does on first use.
    virtual void prepareRays() const {}
    /// The first hit, with the normal of the triangle's front.
    virtual std::optional<Ground> cast(const Ray& ray) const = 0;
    /// Visits, in a fixed order, the triangles whose boxes `region` reaches.
    virtual void visitTriangles(const Region& region, const std::function<void(const Triangle&)>& visit) const = 0;
};

/// The triangles that a scene draws at rest, at their finest level of detail. If all of them are hidden, as a collision
/// mesh may be, it takes those. Throws Error if there are none.
std::unique_ptr<Terrain> meshTerrain(Scene scene);

/// What an operation acts on.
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

/// What becomes of what has no terrain under it. `fail` throws CheckFailed, naming the first few.
enum class OnMiss : uint8_t { fail, keep, remove };

struct TerrainReport {
    size_t objects = 0;
    size_t changed = 0;
    /// Those that lack terrain, in whole or in part, as `Nodes::describe` names them.
    std::vector<std::string> missed;
    Notes notes;
};

/// How a body is turned. "Up" is the opposite of `AlignOptions::down`.
enum class AlignMode : uint8_t {
    /// Not at all.
    translate,
    /// Its +Y to the surface's normal, and its +X to the azimuth as projected on the surface.
    normal,
    /// Its +Y up, and its +X to the azimuth as projected on the level plane.
    azimuth,
    /// Its +Y up, and its -Z to that projection.
    billboard
};

/// What of a body meets the surface. Its underside is the bottom of its box.
enum class Contact : uint8_t {
    /// The centre of its underside.
    bottom,
    origin,
    /// It sinks until no part of its underside floats. The normal is that of the ground under its four corners.
    footprint
};

struct AlignOptions {
    AlignMode mode = AlignMode::translate;
    Contact contact = Contact::bottom;
    Vec3 down{0, -1, 0};
    /// Without it, a body keeps its heading.
    std::optional<Vec3> azimuth;
    /// Metres above the surface, along up.
    double offset = 0;
    /// The most that `normal` tilts a body away from up, in radians.
    double maxTilt = infinity;
    /// False to turn it where it is.
    bool translate = true;
};

/// Throws Error if a direction has no length, or the azimuth is parallel to up.
void checkOptions(const AlignOptions& options);

/// Which of a node's own axes is its top.
enum class ObjectUp : uint8_t {
    /// +Y; but Z for a node that stands on that axis, as those of a file from a Z-up program do.
    automatic,
    y,
    z
};

struct PlaceOptions {
    AlignOptions align;
    ObjectUp objectUp = ObjectUp::automatic;
    OnMiss onMiss = OnMiss::fail;
};

/// Sets objects down on a terrain as rigid bodies, by transforms alone. An object's box is that around what it draws
/// at rest and at its finest level; one that draws nothing is a point at its origin. Siblings that are one object get a
/// parent if its origin or axes count, so that a second run finds those. A skinned mesh and its skeleton land as one
/// body, with the origin and axes of the mesh's object. Throws as `checkOptions` and `moveBranches` do.
TerrainReport placeOnTerrain(Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                             const PlaceOptions& options);

struct ProjectOptions {
    /// By default, down.
    std::optional<Vec3> direction;
    Vec3 down{0, -1, 0};
    /// Metres above the surface, against `down`.
    double offset = 0;
    /// For vertices that meet no terrain: `keep` leaves them where they are, and `remove` drops their triangles.
    OnMiss onMiss = OnMiss::fail;
};

/// Moves every vertex of the objects onto the terrain, as `projectPoints` does, in hidden meshes and detail levels too.
/// A mesh with other users is copied first, and normals are recomputed. The report counts nodes with meshes. Throws
/// Error for a mesh that is skinned, instanced, flattened by its transform or in a shared detail level, and then leaves
/// the scene as it was.
TerrainReport projectOnTerrain(Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                               const ProjectOptions& options);

struct DrapeOptions {
    Vec3 down{0, -1, 0};
    /// Metres above the surface, against `down`, so that the two do not flicker. By default 0.02, or more on a
    /// terrain so vast that floats need it.
    std::optional<double> lift;
    /// For a triangle or line that reaches past the terrain: `keep` leaves it as it is, and `remove` cuts that part
    /// off.
    OnMiss onMiss = OnMiss::fail;
};

/// Lays the objects' triangles, lines and points on the terrain, cut along its edges so that they follow it everywhere.
/// Other attributes and morph targets are interpolated. Upright triangles cover no ground, and go. The rest is as in
/// `projectOnTerrain`.
TerrainReport drapeOnTerrain(Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                             const DrapeOptions& options);

struct ShadowOptions {
    /// The way that the light travels; by default, down.
    std::optional<Vec3> direction;
    Vec3 down{0, -1, 0};
    /// Metres above the surface, against `down`. By default twice that of what is draped, to lie above it.
    std::optional<double> lift;
    /// Linear, with its opacity.
    Vec4 color{0, 0, 0, 0.5};
    /// For objects whose shadow misses the terrain altogether.
    OnMiss onMiss = OnMiss::fail;
};

/// Adds the shadow of what each object draws at rest as a root node `shadow_NAME`, in place of an earlier shadow of
/// that name. It is a translucent mesh on the first surface that the light would reach behind the object, and no two
/// of its triangles overlap. What is buried casts none.
TerrainReport addShadows(Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                         const ShadowOptions& options);

/// One of the four operations above, with its options.
using TerrainOperation = std::function<TerrainReport(Scene&, const Terrain&, const TerrainObjects&)>;

/// Runs an operation with the scene's own branches `terrain` as the ground. Those are no objects, and nor are shadows
/// and terrains that earlier runs have added. Throws Error if that leaves none.
TerrainReport applyOnOwnTerrain(Scene& scene, std::span<const NodeId> terrain, TerrainObjects objects,
                                const TerrainOperation& operation);

/// Turns `points` about zero, and then moves them by the point of the terrain under `base`. `aligned` has their size,
/// and may be the same array. Returns the ground there, or nothing, without writing, if there is none.
std::optional<Ground> alignPoints(const Terrain& terrain, std::span<const Vec3> points, const Vec3& base,
                                  const AlignOptions& options, std::span<Vec3> aligned);

/// Moves `points` along `direction` onto the terrain; one under the surface is clamped to it along `down` instead.
/// `projected` has their size, and may be the same array. Returns the indices of the points that meet no terrain, which
/// stay where they are.
std::vector<size_t> projectPoints(const Terrain& terrain, std::span<const Vec3> points, const Vec3& direction,
                                  const Vec3& down, std::span<Vec3> projected);

struct PointsOptions {
    AlignOptions align;
    OnMiss onMiss = OnMiss::fail;
    /// Projects the points along this, instead of down.
    std::optional<Vec3> direction;
    /// Aligns all the points as one rigid body, to the ground under this.
    std::optional<Vec3> base;
};

struct PlacedPoint {
    /// Its place among the points that were given.
    size_t row = 0;
    /// Its y is not a number if it had none and missed the terrain.
    Vec3 point{0};
    /// Nothing if it missed the terrain.
    std::optional<Vec3> normal;
};

/// Puts points on the terrain, and gives its normal at each. One whose y is not a number takes the topmost surface.
/// `notes` count the misses.
std::vector<PlacedPoint> placePoints(const Terrain& terrain, std::vector<Vec3> points, const PointsOptions& options,
                                     Notes& notes);

/// Where one copy of a model goes.
struct Placement {
    std::string name;
    Trs transform;
    /// A JSON object for its root, or empty.
    std::string extras;
};

/// Replaces the current stage by one copy of it for each placement, under a root of that name, and aligns those that
/// have terrain under them. The copies share meshes and materials, and each has its own detail levels, skeletons and
/// animation channels. Throws Error if there are no placements, or if there would be too many nodes.
void scatterOnTerrain(Scene& scene, const Terrain& terrain, std::span<const Placement> placements,
                      const AlignOptions& options);

} // namespace scene
