#include "formats/assimp/primitive.h"

#include "formats/conventions/weld.h"
#include "formats/phong/material.h"
#include "libscene/edit/build.h"
#include "libscene/mesh/normals.h"
#include "libscene/mesh/triangulate.h"
#include "libscene/mesh/winding.h"

#include <algorithm>
#include <numeric>

namespace scene::assimp {
namespace {

float finiteOrZero(float value) {
    return std::isfinite(value) ? value : 0;
}

/// A point cloud has no faces.
std::vector<uint32_t> indicesOf(const aiMesh& mesh, unsigned corners) {
    std::vector<uint32_t> indices(mesh.mNumFaces == 0 && corners == 1 ? mesh.mNumVertices : 0);
    std::iota(indices.begin(), indices.end(), 0);
    std::vector<Vec3> outline;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
        if (face.mNumIndices == corners) {
            indices.insert(indices.end(), face.mIndices, face.mIndices + corners);
        } else if (face.mNumIndices > 3 && corners == 3) {
            outline.clear();
            for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices))
                outline.push_back(vectorOf(mesh.mVertices[vertex]));
            const size_t first = indices.size();
            triangulate(outline, indices);
            for (uint32_t& index : std::span(indices).subspan(first))
                index = face.mIndices[index];
        }
    return indices;
}

class PrimitiveBuilder {
public:
    PrimitiveBuilder(Conversion& conversion, const aiMesh& mesh, const MeshSetting& setting,
                     std::span<const Influences> influences)
        : conversion_(conversion), scene_(conversion.scene), mesh_(mesh), setting_(setting), influences_(influences),
          normalFromFile_(normalMatrix(setting.nodeFromFile)), hasNormals_(mesh.mNormals != nullptr) {}

    Primitive build(PrimitiveMode mode, std::vector<uint32_t> indices) {
        primitive_.mode = mode;
        primitive_.material = setting_.material;
        if (mode == PrimitiveMode::triangles && glm::determinant(setting_.nodeFromFile) < 0)
            turnOver(indices);
        kept_ =
            mode == PrimitiveMode::points ? std::exchange(indices, {}) : weld(indices, mesh_.mNumVertices, streams());

        std::vector<Vec3f> positions = positionsOf(mesh_.mVertices);
        std::vector<Vec3f> normals = hasNormals_ ? normalsOf(mesh_.mNormals) : std::vector<Vec3f>();
        repairNormals(normals, positions, mode == PrimitiveMode::triangles ? indices : std::span<uint32_t>());
        addTargets(positions, normals);
        add("POSITION", std::move(positions), Usage::positions);
        if (hasNormals_) {
            add("NORMAL", normals);
            addTangents(normals);
        }
        addTexCoords();
        addColors();
        addInfluences();
        if (!indices.empty())
            primitive_.indices = addIndices(scene_, std::move(indices));
        return std::move(primitive_);
    }

private:
    std::vector<VertexStream> streams() const {
        std::vector<VertexStream> all;
        const auto take = [&](const auto* values) {
            if (values)
                all.push_back({values, sizeof *values});
        };
        take(mesh_.mVertices);
        take(hasNormals_ ? mesh_.mNormals : nullptr);
        take(mesh_.mTangents);
        take(mesh_.mBitangents);
        std::ranges::for_each(mesh_.mTextureCoords, take);
        std::ranges::for_each(mesh_.mColors, take);
        for (size_t index = 0; index < mesh_.mNumAnimMeshes; ++index)
            if (const aiAnimMesh* shape = target(index)) {
                take(shape->mVertices);
                take(shape->mNormals);
            }
        for (const Influences& set : influences_) {
            take(set.joints.data());
            take(set.weights.data());
        }
        return all;
    }

    /// Null if there is none that fits.
    const aiAnimMesh* target(size_t index) const {
        const aiAnimMesh* shape = index < mesh_.mNumAnimMeshes ? mesh_.mAnimMeshes[index] : nullptr;
        return shape && shape->mVertices && shape->mNumVertices == mesh_.mNumVertices ? shape : nullptr;
    }

    /// `value(vertex)` for each of Assimp's vertices that we keep.
    template <class Value>
    auto gather(const Value& value) const {
        std::vector<decltype(value(0))> values(kept_.size());
        std::ranges::transform(kept_, values.begin(), value);
        return values;
    }

    template <class T>
    void add(std::string_view semantic, std::vector<T> values, Usage usage = Usage::attribute) {
        setAttribute(primitive_.attributes, semantic, addAccessor(scene_, std::move(values), usage));
    }

    std::vector<Vec3f> positionsOf(const aiVector3D* vertices) const {
        return gather([&](uint32_t vertex) {
            const Vec3f position(transformPoint(setting_.nodeFromFile, vectorOf(vertices[vertex])));
            if (!std::isfinite(position.x + position.y + position.z))
                throw Error("vertex {} of the mesh '{}' is not finite", vertex, conversion_.displayName(mesh_.mName));
            return position;
        });
    }

    /// Zero where the file's normal has no direction.
    std::vector<Vec3f> normalsOf(const aiVector3D* normals) const {
        return gather([&](uint32_t vertex) {
            return Vec3f(directionOf(normalFromFile_ * vectorOf(normals[vertex])).value_or(Vec3(0)));
        });
    }

    /// Viewers work tangents out where there are none, so a set with a broken one is left out.
    void addTangents(const std::vector<Vec3f>& normals) {
        if (!mesh_.HasTangentsAndBitangents())
            return;
        std::vector<Vec4f> tangents;
        for (const uint32_t vertex : kept_) {
            const auto tangent = directionOf(transformVector(setting_.nodeFromFile, vectorOf(mesh_.mTangents[vertex])));
            if (!tangent)
                return;
            const Vec3 bitangent = transformVector(setting_.nodeFromFile, vectorOf(mesh_.mBitangents[vertex]));
            const Vec3 expected = glm::cross(Vec3(normals[tangents.size()]), *tangent);
            tangents.emplace_back(*tangent, glm::dot(expected, bitangent) < 0 ? -1 : 1);
        }
        add("TANGENT", std::move(tangents));
    }

    /// glTF asks for every set that the material uses.
    void addTexCoords() {
        const size_t needed = primitive_.material ? phong::texCoordsNeeded(scene_.materials[primitive_.material]) : 0;
        for (size_t set = 0; set < std::max<size_t>(needed, mesh_.GetNumUVChannels()); ++set) {
            const aiVector3D* values = mesh_.mTextureCoords[set] ? mesh_.mTextureCoords[set] : mesh_.mTextureCoords[0];
            add(fmt::format("TEXCOORD_{}", set), gather([&](uint32_t vertex) {
                    return values ? Vec2f(finiteOrZero(values[vertex].x), 1 - finiteOrZero(values[vertex].y))
                                  : Vec2f(0);
                }));
        }
    }

    void addColors() {
        const auto unit = [](float value) { return std::clamp(finiteOrZero(value), 0.0F, 1.0F); };
        for (size_t set = 0; set < mesh_.GetNumColorChannels(); ++set)
            add(fmt::format("COLOR_{}", set), gather([&](uint32_t vertex) {
                    const aiColor4D& color = mesh_.mColors[set][vertex];
                    return Vec4f(unit(color.r), unit(color.g), unit(color.b), unit(color.a));
                }));
    }

    void addInfluences() {
        for (size_t set = 0; set < influences_.size(); ++set) {
            const Bytes joints =
                Bytes::owning(gather([&](uint32_t vertex) { return influences_[set].joints[vertex]; }));
            setAttribute(primitive_.attributes, fmt::format("JOINTS_{}", set),
                         addAccessor(scene_, joints, {ElementType::vec4, Component::u16}, Usage::attribute));
            add(fmt::format("WEIGHTS_{}", set),
                gather([&](uint32_t vertex) { return influences_[set].weights[vertex]; }));
        }
    }

    AccessorId addDifference(std::vector<Vec3f> values, const std::vector<Vec3f>& base, Usage usage) {
        std::ranges::transform(values, base, values.begin(), std::minus());
        return addAccessor(scene_, std::move(values), usage);
    }

    void addTargets(const std::vector<Vec3f>& positions, const std::vector<Vec3f>& normals) {
        const bool relative = mesh_.mMethod == aiMorphingMethod_MORPH_RELATIVE;
        for (size_t index = 0; index < setting_.targetCount; ++index) {
            const aiAnimMesh* shape = target(index);
            const std::vector<Vec3f> moved = shape ? positionsOf(shape->mVertices) : positions;
            Attributes& attributes = primitive_.targets.emplace_back();
            setAttribute(attributes, "POSITION",
                         shape && relative ? addAccessor(scene_, moved, Usage::positions)
                                           : addDifference(moved, positions, Usage::positions));
            if (shape && shape->mNormals && hasNormals_ && !relative)
                setAttribute(attributes, "NORMAL",
                             addDifference(normalsOf(shape->mNormals), normals, Usage::attribute));
        }
    }

    Conversion& conversion_;
    Scene& scene_;
    const aiMesh& mesh_;
    const MeshSetting& setting_;
    std::span<const Influences> influences_;
    Mat3 normalFromFile_;
    bool hasNormals_;
    std::vector<uint32_t> kept_;
    Primitive primitive_;
};

} // namespace

std::vector<Primitive> convertPrimitives(Conversion& conversion, const aiMesh& mesh, const MeshSetting& setting,
                                         std::span<const Influences> influences) {
    std::vector<Primitive> primitives;
    unsigned corners = 3;
    for (const PrimitiveMode mode : {PrimitiveMode::triangles, PrimitiveMode::lines, PrimitiveMode::points})
        if (std::vector<uint32_t> indices = indicesOf(mesh, corners--); !indices.empty())
            primitives.push_back(
                PrimitiveBuilder(conversion, mesh, setting, influences).build(mode, std::move(indices)));
    return primitives;
}

} // namespace scene::assimp
