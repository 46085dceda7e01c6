#include "libscene/base/parallel.h"
#include "libscene/edit/build.h"
#include "libscene/edit/remove.h"
#include "libscene/ops/terrain.h"
#include "libscene/ops/terrain/clearance.h"
#include "libscene/ops/terrain/objects.h"
#include "libscene/ops/terrain/patches.h"
#include "libscene/ops/terrain/silhouette.h"
#include "libscene/query/geometry.h"
#include "libscene/query/traverse.h"

#include <algorithm>
#include <unordered_set>

namespace scene {
namespace {

struct Shadow {
    /// Whether the object has any triangles.
    bool cast = false;
    Vec3 origin{0};
    Vertices mesh;
};

/// Adds a shape's triangles in the world. Those that are partly buried are clamped to the surface; those wholly buried
/// go.
void addCasters(std::vector<Triangle>& triangles, const Shape& shape, const Mat4& world, const Terrain& terrain,
                const Vec3& down) {
    std::vector<std::optional<Ground>> points(shape.positions.size());
    const auto corner = [&](size_t index) {
        std::optional<Ground>& known = points[shape.indices[index]];
        if (!known) {
            const Vec3 point = transformPoint(world, shape.positions[shape.indices[index]]);
            const std::optional<Ground> ground = groundAt(terrain, point, down);
            known = ground && ground->distance < 0 ? ground : Ground{point};
        }
        return *known;
    };
    for (size_t first = 0; first < 3 * shape.triangleCount(); first += 3) {
        const std::array corners{corner(first), corner(first + 1), corner(first + 2)};
        if (std::max({corners[0].distance, corners[1].distance, corners[2].distance}) > -contactTolerance)
            triangles.push_back({corners[0].point, corners[1].point, corners[2].point});
    }
}

std::vector<Triangle> castersOf(const Geometry& geometry, std::span<const NodeId> object, const Terrain& terrain,
                                const Vec3& down) {
    std::vector<Triangle> triangles;
    traverse(geometry.pose(), object, {}, [&](const Visit& visit) {
        const Drawn drawn = geometry.drawn(visit.node, visit.world);
        for (const Part& part : drawn.parts)
            for (size_t copy = 0; copy < drawn.copies(); ++copy)
                addCasters(triangles, *part.shape, drawn.worldFromShape(copy), terrain, down);
        return Directive::proceed;
    });
    return triangles;
}

/// The view from the light, starting just before the object.
OrthoProjection lightProjection(const std::vector<Triangle>& casters, const Vec3& direction) {
    const OrthoProjection anywhere(casters[0][0], direction);
    double nearest = 0;
    for (const Triangle& corners : casters)
        for (const Vec3& corner : corners)
            nearest = std::min(nearest, anywhere.depth(corner));
    return {anywhere.unproject(Vec2(0), nearest - contactTolerance), direction};
}

/// The first surface behind the projection's origin, as far as it is lit from above.
std::vector<Patch> litPatches(const Terrain& terrain, const OrthoProjection& projection, const Polygon& outline,
                              const Vec3& down) {
    std::vector<Patch> patches = patchesThrough(terrain, projection, outline);
    for (Patch& patch : patches)
        patch.outline = clip(patch.outline, patch.depth);
    std::erase_if(patches, [](const Patch& patch) { return isSliver(patch.outline, sliverWidth); });
    keepOneLayer(patches, outline, [](const Vec2&) { return 0.0; });
    std::erase_if(patches, [&](const Patch& patch) { return glm::dot(patch.normal, down) > sliverWidth; });
    return patches;
}

void addPatch(Shadow& shadow, const OrthoProjection& projection, const Patch& patch, const Vec3& lift) {
    const auto first = static_cast<uint32_t>(shadow.mesh.positions.size());
    if (first == 0)
        shadow.origin = projection.unproject(patch.outline[0], patch.depth(patch.outline[0]));
    for (const Vec2& corner : patch.outline)
        shadow.mesh.positions.emplace_back(projection.unproject(corner, patch.depth(corner)) + lift - shadow.origin);
    for (uint32_t next = 2; next < patch.outline.size(); ++next)
        shadow.mesh.indices.insert(shadow.mesh.indices.end(), {first, first + next - 1, first + next});
}

Shadow shadowOf(const std::vector<Triangle>& casters, const Terrain& terrain, const ShadowOptions& options,
                const Clearance& clearance) {
    if (casters.empty())
        return {};
    const OrthoProjection projection =
        lightProjection(casters, unitDirection(options.direction.value_or(options.down), "the direction of the light"));
    std::vector<std::array<Vec2, 3>> flat;
    flat.reserve(casters.size());
    Box box;
    for (const Triangle& corners : casters) {
        flat.push_back(
            {projection.project(corners[0]), projection.project(corners[1]), projection.project(corners[2])});
        box.add(boxAround(corners));
    }
    const double lift = options.lift.value_or(2 * clearance.of(box));
    Shadow shadow;
    for (const Polygon& piece : silhouetteOf(flat)) {
        shadow.cast |= !isSliver(piece, sliverWidth);
        for (const Patch& patch : litPatches(terrain, projection, piece, options.down))
            addPatch(shadow, projection, patch, -options.down * lift);
    }
    return shadow;
}

std::string shadowName(const Nodes& nodes, std::span<const NodeId> object) {
    if (object.size() > 1)
        return "shadow";
    const std::string& name = nodes.name(object[0]);
    return "shadow_" + (name.empty() ? std::to_string(object[0].index) : name);
}

void addShadowNode(Scene& scene, const std::string& name, Shadow shadow, MaterialId material) {
    Mesh mesh{.name = name, .primitives = {addPrimitive(scene, std::move(shadow.mesh), material)}};
    const NodeId node =
        scene.nodes.add(name, Transform(Trs{.translation = shadow.origin}), scene.meshes.add(std::move(mesh)));
    scene.nodes.editTraits(node).madeBy = madeAsShadow;
    scene.nodes.link(node, {});
}

std::vector<Shadow> shadowsOf(const Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                              ShadowOptions options) {
    options.down = unitDirection(options.down, "the direction down");
    const Clearance clearance(terrain, options.down);
    const Pose pose(scene);
    const Geometry geometry(pose);
    terrain.prepareRays();
    std::vector<Shadow> shadows(objects.size());
    parallelFor(objects.size(), 1, [&](size_t object) {
        shadows[object] =
            shadowOf(castersOf(geometry, objects[object], terrain, options.down), terrain, options, clearance);
    });
    return shadows;
}

} // namespace

TerrainReport addShadows(Scene& scene, const Terrain& terrain, const TerrainObjects& objects,
                         const ShadowOptions& options) {
    std::vector<Shadow> shadows = shadowsOf(scene, terrain, objects, options);
    std::vector<size_t> missed;
    std::unordered_set<std::string> names;
    for (size_t object = 0; object < objects.size(); ++object) {
        names.insert(shadowName(scene.nodes, objects[object]));
        if (shadows[object].cast && shadows[object].mesh.indices.empty())
            missed.push_back(object);
    }
    TerrainReport report{.objects = objects.size()};
    std::vector<NodeId> unwanted = recordMisses(scene, terrain, objects, missed, options.onMiss, report);
    for (const NodeId earlier : nodesMadeAs(scene, madeAsShadow))
        if (names.contains(scene.nodes.name(earlier)))
            unwanted.push_back(earlier);

    MaterialId material;
    for (size_t object = 0; object < objects.size(); ++object) {
        if (shadows[object].mesh.indices.empty())
            continue;
        if (!material)
            material = scene.materials.add({.name = "shadow",
                                            .baseColor = options.color,
                                            .metallic = 0,
                                            .alphaMode = AlphaMode::blend,
                                            .unlit = true});
        addShadowNode(scene, shadowName(scene.nodes, objects[object]), std::move(shadows[object]), material);
        ++report.changed;
    }
    if (!unwanted.empty())
        report.notes = removeBranches(scene, unwanted).notes;
    return report;
}

} // namespace scene
