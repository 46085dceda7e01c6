#include "formats/assimp/assemble.h"

#include "formats/common/phong.h"
#include "formats/export/encoding.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace scene::assimp {
namespace {

/// Assimp's exporters recurse.
constexpr size_t deepest = 1000;

/// Assimp's strings hold a kilobyte, and one word in a name is a command to its FBX exporter.
aiString stringOf(const std::string& name) {
    std::string text = xmlSafe(name.substr(0, 1000));
    for (size_t place = 0; (place = text.find("$AssimpFbx$", place)) != std::string::npos;)
        text[place] = '_';
    return aiString(text);
}

aiMatrix4x4 matrixFor(const Mat4& matrix) {
    aiMatrix4x4 result;
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 4; ++column)
            result[row][column] = static_cast<float>(matrix[column][row]);
    return result;
}

aiColor3D colorFor(const Vec3f& color) {
    return {color.r, color.g, color.b};
}

aiMaterial* materialFor(const Scene& scene, const Material& from, const ImageReference& reference) {
    auto material = std::make_unique<aiMaterial>();
    const auto set = [&](const auto& value, const char* key, unsigned type, unsigned index) {
        material->AddProperty(&value, 1, key, type, index);
    };
    const aiString name = stringOf(from.name);
    material->AddProperty(&name, AI_MATKEY_NAME);
    set(static_cast<int>(aiShadingMode_Phong), AI_MATKEY_SHADING_MODEL);
    set(colorFor(from.baseColor), AI_MATKEY_COLOR_DIFFUSE);
    set(colorFor(from.emissive * from.emissiveStrength), AI_MATKEY_COLOR_EMISSIVE);
    set(aiColor3D(0.2F), AI_MATKEY_COLOR_SPECULAR);
    set(static_cast<float>(exponentFromRoughness(from.roughness)), AI_MATKEY_SHININESS);
    if (from.baseColor.a < 1)
        set(static_cast<float>(from.baseColor.a), AI_MATKEY_OPACITY);

    const auto setTexture = [&](aiTextureType type, const TextureUse& use) {
        const ImageId image = imageOf(scene, use);
        if (const aiString path(image ? reference(image) : ""); path.length > 0)
            material->AddProperty(&path, AI_MATKEY_TEXTURE(type, 0));
    };
    setTexture(aiTextureType_DIFFUSE, from.baseColorTexture);
    setTexture(aiTextureType_EMISSIVE, from.emissiveTexture);
    setTexture(aiTextureType_NORMALS, from.normalTexture);
    if (from.alphaMode != AlphaMode::opaque)
        setTexture(aiTextureType_OPACITY, from.baseColorTexture);
    return material.release();
}

/// Null for no values.
template <class To, class From, class Convert>
To* arrayOf(const std::vector<From>& values, const Convert& convert) {
    To* array = values.empty() ? nullptr : new To[values.size()];
    std::ranges::transform(values, array, convert);
    return array;
}

aiMesh* meshFor(const Surface& surface, const std::string& name, size_t material) {
    auto mesh = std::make_unique<aiMesh>();
    const auto vector = [](const Vec3f& v) { return aiVector3D(v.x, v.y, v.z); };
    mesh->mName = stringOf(name);
    mesh->mMaterialIndex = static_cast<unsigned>(material);
    mesh->mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
    mesh->mNumVertices = static_cast<unsigned>(surface.positions.size());
    mesh->mVertices = arrayOf<aiVector3D>(surface.positions, vector);
    mesh->mNormals = arrayOf<aiVector3D>(surface.normals, vector);
    mesh->mTextureCoords[0] =
        arrayOf<aiVector3D>(surface.texCoords, [](const Vec2f& v) { return aiVector3D(v.x, v.y, 0); });
    mesh->mNumUVComponents[0] = surface.texCoords.empty() ? 0 : 2;
    mesh->mColors[0] = arrayOf<aiColor4D>(surface.colors, [](const Vec4f& c) { return aiColor4D(c.r, c.g, c.b, c.a); });
    mesh->mNumFaces = static_cast<unsigned>(surface.indices.size() / 3);
    mesh->mFaces = new aiFace[mesh->mNumFaces];
    const uint32_t* corners = surface.indices.data();
    for (aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
        face.mNumIndices = 3;
        face.mIndices = new unsigned[3]{corners[0], corners[1], corners[2]};
        corners += 3;
    }
    return mesh.release();
}

/// Gives `node` its transform, and returns the top of the nodes that stand for it. Near a quarter turn about Y,
/// Assimp's Euler angles are far off. So half of that turn becomes a pre-rotation, by way of nodes that its exporter
/// folds.
aiNode* placeForFbx(aiNode* node, const Mat4& local) {
    Trs trs = Transform(local).trs();
    if (std::abs((trs.rotation * Vec3(1, 0, 0)).z) < 0.95) {
        node->mTransformation = matrixFor(local);
        return node;
    }
    // Assimp can only take a mirror apart into three negative scales.
    if (trs.scale.x < 0)
        trs = {trs.translation, trs.rotation * Quat(0, 1, 0, 0), trs.scale * Vec3(1, -1, -1)};
    const Quat half = glm::angleAxis(std::numbers::pi / 4, Vec3(0, 1, 0));
    const std::array<std::pair<const char*, Trs>, 4> parts{
        {{"Scaling", {.scale = trs.scale}},
         {"Rotation", {.rotation = half}},
         {"PreRotation", {.rotation = trs.rotation * glm::conjugate(half)}},
         {"Translation", {.translation = trs.translation}}}};
    for (const auto& [part, transform] : parts) {
        auto* above = new aiNode(fmt::format("_$AssimpFbx$_{}", part));
        above->mTransformation = matrixFor(transform.matrix());
        above->addChildren(1, &node);
        node = above;
    }
    return node;
}

void checkDepth(const Snapshot& snapshot) {
    std::vector<size_t> depths;
    for (const Snapshot::Item& item : snapshot.items)
        if (depths.emplace_back(item.parent ? depths[*item.parent] + 1 : 1) > deepest)
            throw Error("the hierarchy is deeper than the {} levels that FBX and DAE exports can have", deepest);
}

void addNodes(aiScene& into, const Snapshot& snapshot, const std::vector<std::vector<unsigned>>& meshesOfModel,
              bool forFbx) {
    // The root comes last.
    std::vector<aiNode*> nodes;
    std::vector<std::vector<aiNode*>> children(snapshot.items.size() + 1);
    for (const Snapshot::Item& item : snapshot.items) {
        const size_t parent = item.parent.value_or(snapshot.items.size());
        aiNode* node = nodes.emplace_back(new aiNode());
        node->mName = stringOf(item.name);
        if (item.model)
            handOver(meshesOfModel[*item.model], node->mMeshes, node->mNumMeshes);
        if (!forFbx)
            node->mTransformation = matrixFor(item.local);
        children[parent].push_back(forFbx ? placeForFbx(node, item.local) : node);
    }
    nodes.push_back(into.mRootNode = new aiNode("Scene"));
    for (size_t index = 0; index < nodes.size(); ++index)
        nodes[index]->addChildren(static_cast<unsigned>(children[index].size()), children[index].data());
}

} // namespace

std::unique_ptr<aiScene> assemble(const Scene& scene, const Snapshot& snapshot, bool forFbx,
                                  const ImageReference& reference) {
    checkDepth(snapshot);
    auto result = std::make_unique<aiScene>();
    std::vector<aiMaterial*> materials;
    materials.reserve(snapshot.materials.size());
    for (const MaterialId material : snapshot.materials)
        materials.push_back(materialFor(scene, plainMaterial(scene, material), reference));
    handOver(materials, result->mMaterials, result->mNumMaterials);

    std::vector<aiMesh*> meshes;
    std::vector<std::vector<unsigned>> meshesOfModel;
    for (const Snapshot::Model& model : snapshot.models) {
        meshesOfModel.emplace_back();
        for (const Surface& surface : model.surfaces)
            if (surface.topology == Topology::triangles) {
                meshesOfModel.back().push_back(static_cast<unsigned>(meshes.size()));
                meshes.push_back(meshFor(surface, model.name, snapshot.positionOf(surface.material)));
            }
    }
    handOver(meshes, result->mMeshes, result->mNumMeshes);
    addNodes(*result, snapshot, meshesOfModel, forFbx);
    // Tells the exporter that faces share vertices on purpose.
    result->mFlags = AI_SCENE_FLAGS_ALLOW_SHARED;
    return result;
}

} // namespace scene::assimp
