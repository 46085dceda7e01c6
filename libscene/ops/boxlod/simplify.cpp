#include "libscene/ops/boxlod/simplify.h"

#include "libscene/base/parallel.h"
#include "libscene/edit/copies.h"
#include "libscene/mesh/triangle.h"
#include "libscene/ops/boxlod/deviation.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <unordered_set>

namespace scene::boxlod {
namespace {

/// As a fraction of a primitive's size.
constexpr float mostError = 0.1F;
/// A label or a floor would lose its shape to save next to nothing.
constexpr size_t fewestTriangles = 16;

struct Thinned {
    /// Empty if nothing would be left.
    std::vector<uint32_t> indices;
    /// meshoptimizer's figure, as a fraction of the size.
    float error = 0;
};

Thinned thin(const VertexData& data, size_t target, bool keepBorder) {
    const Array<Vec3f> positions = data.positions();
    Thinned result{data.indices};
    result.indices.resize(meshopt_simplify(result.indices.data(), data.indices.data(), data.indices.size(),
                                           &positions[0].x, positions.size(), sizeof(Vec3f), target, mostError,
                                           keepBorder ? unsigned{meshopt_SimplifyLockBorder} : 0U, &result.error));
    return result;
}

/// To the simplifier a hard edge is a seam, which it cannot cross. So this thins the surface without its normals, and
/// gives each corner that is left the vertex there whose normal suits its new face best.
Thinned thinAcrossCreases(const VertexData& data, const Array<Vec3f>& normals, size_t target, bool keepBorder) {
    VertexData joined = data;
    std::erase_if(joined.streams, [](const Stream& one) { return one.isSpatial() && one.semantic != "POSITION"; });
    weld(joined);
    std::vector<std::pair<uint32_t, uint32_t>> vertices(data.vertexCount);
    for (size_t corner = 0; corner < data.indices.size(); ++corner)
        vertices[data.indices[corner]] = {joined.indices[corner], data.indices[corner]};
    std::ranges::sort(vertices);

    Thinned result = thin(joined, target, keepBorder);
    const Array<Vec3f> positions = joined.positions();
    for (size_t first = 0; first < result.indices.size(); first += 3) {
        const std::span<uint32_t> corners(&result.indices[first], 3);
        const Vec3f face(areaNormal({positions[corners[0]], positions[corners[1]], positions[corners[2]]}));
        const auto suits = [&](const auto& vertex) { return glm::dot(normals[vertex.second], face); };
        for (uint32_t& corner : corners) {
            const auto there = std::ranges::equal_range(vertices, corner, {}, &std::pair<uint32_t, uint32_t>::first);
            corner = std::ranges::max_element(there, {}, suits)->second;
        }
    }
    return result;
}

/// Takes welded data, and returns the error as a fraction of the size. Data that would vanish stays as it is.
double simplify(VertexData& data, double ratio, bool keepBorder) {
    const size_t target = 3 * std::max<size_t>(1, static_cast<size_t>(ratio * data.indices.size() / 3));
    Thinned kept = thin(data, target, keepBorder);
    if (const Stream* normals = data.find("NORMAL");
        kept.indices.size() > target && normals != nullptr && normals->layout.type == ElementType::vec3) {
        Thinned further = thinAcrossCreases(data, normals->floats().as<Vec3f>(), target, keepBorder);
        if (!further.indices.empty() && further.indices.size() < kept.indices.size())
            kept = std::move(further);
    }
    if (kept.indices.empty())
        return 0;
    // meshoptimizer's own figure is a mean, and overlooks small flat parts that vanish.
    const Array<Vec3f> positions = data.positions();
    const double size = meshopt_simplifyScale(&positions[0].x, positions.size(), sizeof(Vec3f));
    const double worst = deviation(positions, data.indices, kept.indices, kept.error * size);
    data.indices = std::move(kept.indices);
    return size > 0 ? worst / size : 0;
}

/// The nodes of a branch that have a mesh at or below them, parents first. With `withSkeletons` the joints of those
/// meshes count too; it is cleared unless the branch holds them all.
std::vector<NodeId> nodesToCopy(const Scene& scene, NodeId root, bool& withSkeletons) {
    const Nodes& nodes = scene.nodes;
    std::vector<NodeId> branch{root};
    std::vector<size_t> parents{0};
    std::unordered_set<SkinId> skins;
    std::unordered_set<NodeId> joints;
    for (size_t next = 0; next < branch.size(); ++next) {
        if (const SkinId skin = nodes.traits(branch[next]).skin; withSkeletons && skin && skins.insert(skin).second)
            joints.insert(scene.skins[skin].joints.begin(), scene.skins[skin].joints.end());
        for (const NodeId child : nodes.children(branch[next])) {
            branch.push_back(child);
            parents.push_back(next);
        }
    }
    withSkeletons = !joints.empty() && std::ranges::count_if(branch, [&](NodeId node) {
                                           return joints.contains(node);
                                       }) == std::ssize(joints);
    std::vector<bool> needed(branch.size());
    for (size_t index = branch.size(); index-- > 0;) {
        if (needed[index] || nodes.mesh(branch[index]) || (withSkeletons && joints.contains(branch[index])))
            needed[parents[index]] = true;
        else
            branch[index] = {};
    }
    std::erase(branch, NodeId());
    return branch;
}

} // namespace

SimplifiedMeshes::SimplifiedMeshes(const Geometry& geometry, std::span<const Object> objects,
                                   std::span<const double> ratios) {
    if (ratios.empty())
        return;
    const Scene& scene = geometry.pose().scene();
    // Where a mesh has several primitives, their borders stay, so that no cracks open between them.
    using Source = std::pair<const Part*, bool>;
    std::vector<Source> sources;
    std::map<std::pair<std::vector<uint32_t>, bool>, size_t> distinct;
    for (const Object& object : objects) {
        for (const Leaf& leaf : object.leaves) {
            const std::span<const Part> parts = drawnBy(geometry, leaf).parts;
            for (const Part& part : parts) {
                const std::pair place(scene.nodes.mesh(leaf.node), part.primitiveIndex);
                // Extras and extensions may refer to vertices by number.
                if (part.shape->triangleCount() < fewestTriangles || part.primitive->foreign ||
                    !scene.meshes[place.first].pin.orderFixedBy.empty() || geometryOf_.contains(place))
                    continue;
                const auto found =
                    distinct.try_emplace({geometryKey(*part.primitive), parts.size() > 1}, sources.size());
                if (found.second)
                    sources.emplace_back(&part, parts.size() > 1);
                geometryOf_[place] = found.first->second;
            }
        }
    }

    VertexReader reader(scene);
    versions_.resize(sources.size());
    parallelFor(sources.size(), 1, [&](size_t index) {
        VertexData original = reader.read(*sources[index].first);
        weld(original);
        for (const double ratio : ratios) {
            Version& version = versions_[index].emplace_back(Version{original});
            version.error = simplify(version.data, ratio, sources[index].second);
            version.triangles = version.data.indices.size() / 3;
            optimizeOrder(version.data);
        }
    });
}

Level SimplifiedMeshes::levelOf(const Geometry& geometry, const Object& object, size_t ratio) const {
    const Pose& pose = geometry.pose();
    Level level{.triangles = object.triangles, .drawCalls = object.drawCalls};
    for (const Leaf& leaf : object.leaves) {
        const Drawn drawn = drawnBy(geometry, leaf);
        for (const Part& part : drawn.parts) {
            const auto found = geometryOf_.find({pose.scene().nodes.mesh(leaf.node), part.primitiveIndex});
            if (found == geometryOf_.end())
                continue;
            const Version& version = versions_[found->second][ratio];
            if (leaf.shownAtRest)
                level.triangles -= part.shape->triangleCount() - version.triangles;
            const Vec3 size = part.shape->bounds.size();
            const Mat3 axes(drawn.world);
            const double scale = std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
            level.error = std::max(level.error, version.error * std::max({size.x, size.y, size.z}) * scale);
        }
    }
    return level;
}

MeshId SimplifiedMeshes::meshFor(Scene& scene, MeshId original, size_t ratio) {
    MeshId& id = meshes_[{original, ratio}];
    if (id)
        return id;
    Mesh mesh = scene.meshes[original];
    for (uint32_t index = 0; index < mesh.primitives.size(); ++index) {
        if (const auto found = geometryOf_.find({original, index}); found != geometryOf_.end()) {
            Version& version = versions_[found->second][ratio];
            if (!version.stored)
                version.stored = addGeometry(scene, std::move(version.data));
            mesh.primitives[index] = withGeometry(mesh.primitives[index], *version.stored);
        }
    }
    return id = scene.meshes.add(std::move(mesh));
}

std::vector<std::pair<NodeId, MeshId>> SimplifiedMeshes::meshesFor(Scene& scene, NodeId host, size_t ratio) {
    bool withSkeletons = false;
    std::vector<std::pair<NodeId, MeshId>> meshes;
    for (const NodeId node : nodesToCopy(scene, host, withSkeletons))
        if (const MeshId mesh = scene.nodes.mesh(node))
            meshes.emplace_back(node, meshFor(scene, mesh, ratio));
    return meshes;
}

NodeId SimplifiedMeshes::addCopy(Scene& scene, NodeChannels& channels, NodeId host, size_t ratio, bool withSkeletons) {
    Nodes& nodes = scene.nodes;
    Copies copies;
    const std::vector<NodeId> originals = nodesToCopy(scene, host, withSkeletons);
    for (const NodeId node : originals) {
        const NodeId copy = nodes.addCopy(nodes, node);
        copies.add(node, copy);
        channels.copyAll(node, copy);
        if (node != host)
            nodes.link(copy, copies.of(nodes.parent(node)));
        if (nodes.mesh(node))
            nodes.setMesh(copy, meshFor(scene, nodes.mesh(node), ratio));
        if (nodes.hasTraits(copy)) {
            NodeTraits& traits = nodes.editTraits(copy);
            traits.camera = {};
            traits.light = {};
            traits.emitters.clear();
            traits.levels.clear();
            traits.levelCoverage.clear();
            traits.madeBy.clear();
            traits.pin = {};
        }
    }
    if (withSkeletons)
        for (const NodeId node : originals)
            copies.rebind(scene, copies.of(node));
    return copies.of(host);
}

} // namespace scene::boxlod
