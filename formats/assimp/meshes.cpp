#include "formats/assimp/conversion.h"
#include "formats/conventions/skin.h"
#include "libscene/edit/build.h"
#include "libscene/mesh/normals.h"
#include "libscene/mesh/triangulate.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace scene::assimp {
namespace {

/// Assimp has one mesh for each material, where we have one primitive.
using Parts = std::vector<std::pair<const aiMesh*, MaterialId>>;

float finiteOrZero(float value) {
    return std::isfinite(value) ? value : 0;
}

/// The elements with so many corners. A point cloud has no faces.
std::vector<uint32_t> indicesOf(const aiMesh& mesh, unsigned corners) {
    std::vector<uint32_t> indices(mesh.mNumFaces == 0 && corners == 1 ? mesh.mNumVertices : 0);
    std::iota(indices.begin(), indices.end(), 0);
    Triangulator triangulator;
    const auto positionOf = [&](unsigned vertex) { return vectorOf(mesh.mVertices[vertex]); };
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
        if (face.mNumIndices == corners)
            indices.insert(indices.end(), face.mIndices, face.mIndices + corners);
        else if (face.mNumIndices > 3 && corners == 3)
            for (const uint32_t corner : triangulator.triangles(std::span(face.mIndices, face.mNumIndices), positionOf))
                indices.push_back(face.mIndices[corner]);
    return indices;
}

std::vector<VertexStream> vertexStreams(const aiMesh& mesh, std::span<const Influences> influences) {
    std::vector<VertexStream> streams = streamsOf(influences);
    const auto take = [&](const auto* values) { streams.emplace_back(values, sizeof *values); };
    take(mesh.mVertices);
    take(mesh.mNormals);
    std::ranges::for_each(mesh.mTextureCoords, take);
    std::ranges::for_each(mesh.mColors, take);
    return streams;
}

/// Vertices that are equal in all their values become one, except for points.
Primitive primitiveOf(Conversion& conversion, const aiMesh& mesh, PrimitiveMode mode, MaterialId material,
                      std::vector<uint32_t> indices, std::span<const Influences> influences) {
    Scene& scene = conversion.scene;
    const Mat4 nodeFromFile = conversion.frame.inner();
    Primitive primitive{.mode = mode, .material = material};
    const std::vector<uint32_t> kept = mode == PrimitiveMode::points
                                           ? std::exchange(indices, {})
                                           : weld(indices, mesh.mNumVertices, vertexStreams(mesh, influences));
    const auto gather = [&](const auto& value) {
        std::vector<decltype(value(0))> values(kept.size());
        std::ranges::transform(kept, values.begin(), value);
        return values;
    };
    const auto add = [&](std::string_view semantic, auto values, Usage usage = Usage::attribute) {
        setAttribute(primitive.attributes, semantic, addAccessor(scene, std::move(values), usage));
    };

    std::vector<Vec3f> positions = gather([&](uint32_t vertex) {
        const Vec3f position(transformPoint(nodeFromFile, vectorOf(mesh.mVertices[vertex])));
        if (!std::isfinite(position.x + position.y + position.z))
            throw Error("vertex {} of the mesh '{}' is not finite", vertex, conversion.displayName(mesh.mName));
        return position;
    });
    const auto normalAt = [&, turn = normalMatrix(nodeFromFile)](uint32_t vertex) {
        return Vec3f(directionOf(turn * vectorOf(mesh.mNormals[vertex])).value_or(Vec3(0)));
    };
    std::vector<Vec3f> normals = mesh.mNormals ? gather(normalAt) : std::vector<Vec3f>();
    repairNormals(normals, positions, mode == PrimitiveMode::triangles ? indices : std::span<uint32_t>());
    add("POSITION", std::move(positions), Usage::positions);
    if (mesh.mNormals)
        add("NORMAL", std::move(normals));

    // glTF asks for coordinates wherever there is a texture.
    const bool textured = material && !texturesOf(scene.materials[material]).empty();
    for (size_t set = 0; set < std::max(mesh.GetNumUVChannels(), textured ? 1U : 0U); ++set)
        add(fmt::format("TEXCOORD_{}", set), gather([values = mesh.mTextureCoords[set]](uint32_t vertex) {
                return values ? Vec2f(finiteOrZero(values[vertex].x), 1 - finiteOrZero(values[vertex].y)) : Vec2f(0);
            }));
    const auto unit = [](float value) { return std::clamp(finiteOrZero(value), 0.0F, 1.0F); };
    for (size_t set = 0; set < mesh.GetNumColorChannels(); ++set)
        add(fmt::format("COLOR_{}", set), gather([&](uint32_t vertex) {
                const aiColor4D& color = mesh.mColors[set][vertex];
                return Vec4f(unit(color.r), unit(color.g), unit(color.b), unit(color.a));
            }));
    addInfluences(scene, primitive, influences, kept);
    if (!indices.empty())
        primitive.indices = addIndices(scene, std::move(indices));
    return primitive;
}

/// A vertex that no bone moves follows `owner`, the mesh's own node.
std::vector<Influences> bindBones(Conversion& conversion, const aiMesh& mesh, NodeId owner, Joints& joints) {
    std::vector<JointWeight> jointWeights;
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
        const Placed* placed = conversion.nodeNamed(bone->mName);
        if (!placed) {
            conversion.notes.add(Code::leftOut, "left out the bone '{}', which is no node", textOf(bone->mName));
            continue;
        }
        const uint16_t joint = joints.add(placed->node, conversion.frame.local(matrixOf(bone->mOffsetMatrix), false));
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
            jointWeights.push_back({weight.mVertexId, joint, weight.mWeight});
    }
    return influencesOf(std::move(jointWeights), mesh.mNumVertices, [&] { return joints.add(owner, Mat4(1)); });
}

/// None if the parts hold nothing. `skinned` is the node to get their skin, if they have bones.
MeshId addMesh(Conversion& conversion, const Parts& parts, NodeId skinned) {
    Mesh mesh{.name = conversion.displayName(parts.front().first->mName)};
    Joints joints;
    for (const auto& [part, material] : parts) {
        const std::vector<Influences> influences =
            skinned ? bindBones(conversion, *part, skinned, joints) : std::vector<Influences>();
        unsigned corners = 3;
        for (const PrimitiveMode mode : {PrimitiveMode::triangles, PrimitiveMode::lines, PrimitiveMode::points})
            if (std::vector<uint32_t> indices = indicesOf(*part, corners--); !indices.empty())
                mesh.primitives.push_back(
                    primitiveOf(conversion, *part, mode, material, std::move(indices), influences));
    }
    if (mesh.primitives.empty())
        return {};
    if (skinned)
        conversion.scene.nodes.editTraits(skinned).skin = joints.finish(conversion.scene);
    return conversion.scene.meshes.add(std::move(mesh));
}

} // namespace

void convertMeshes(Conversion& conversion, const Locator& locator) {
    const aiScene& from = conversion.from;
    phong::Images images(conversion.scene, locator, conversion.notes);
    std::map<unsigned, MaterialId> materials;
    // Where the file has none, Assimp's plain material serves better than glTF's default, which is a metal.
    const auto materialOf = [&](const aiMesh& mesh) {
        MaterialId& id = materials[mesh.mMaterialIndex];
        if (id || mesh.mMaterialIndex >= from.mNumMaterials)
            return id;
        Material material =
            phong::convert(descriptionOf(*from.mMaterials[mesh.mMaterialIndex]), images, conversion.notes);
        // Its grey would darken the colours of the vertices.
        if (mesh.HasVertexColors(0) && material.name == AI_DEFAULT_MATERIAL_NAME)
            material.baseColor = Vec4(1);
        return id = conversion.scene.materials.add(std::move(material));
    };

    // Nodes with the same parts share one mesh, unless it is skinned.
    std::map<std::pair<Parts, NodeId>, MeshId> meshes;
    for (const Placed& placed : conversion.placed) {
        Parts parts;
        for (const unsigned index : std::span(placed.from->mMeshes, placed.from->mNumMeshes))
            if (const aiMesh* mesh = index < from.mNumMeshes ? from.mMeshes[index] : nullptr;
                mesh && mesh->HasPositions())
                parts.emplace_back(mesh, materialOf(*mesh));
        if (parts.empty())
            continue;
        const bool hasBones = std::ranges::any_of(parts, [](const auto& part) { return part.first->HasBones(); });
        const NodeId skinned = hasBones ? placed.node : NodeId();
        MeshId& mesh = meshes[{parts, skinned}];
        if (!mesh)
            mesh = addMesh(conversion, parts, skinned);
        conversion.scene.nodes.setMesh(placed.node, mesh);
    }
}

} // namespace scene::assimp
