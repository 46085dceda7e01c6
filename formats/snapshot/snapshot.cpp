#include "formats/snapshot/snapshot.h"

#include "formats/conventions/color.h"
#include "libscene/mesh/winding.h"
#include "libscene/query/accessor.h"
#include "libscene/query/image_uses.h"
#include "libscene/query/traverse.h"

#include <algorithm>
#include <map>
#include <set>

namespace scene {
namespace {

class Collector {
public:
    Collector(const Scene& scene, Snapshot& snapshot) : scene_(scene), snapshot_(snapshot) {}

    void add(const Visit& visit, const Pose& pose, const Drawn& drawn) {
        const std::string& name = scene_.nodes.name(visit.node);
        const std::optional<size_t> model = modelOf(scene_.nodes.mesh(visit.node), drawn.parts);
        // A skinned mesh does not stand where its node does.
        const bool apart = model && drawn.world != visit.world;
        std::vector<Snapshot::Item>& items = snapshot_.items;
        ancestors_.resize(visit.depth);
        if (!apart || scene_.nodes.firstChild(visit.node)) {
            const auto parent = ancestors_.empty() ? std::nullopt : std::optional(ancestors_.back());
            ancestors_.push_back(items.size());
            items.push_back({name, parent, {}, pose.local(visit.node), visit.world});
        }
        if (apart)
            items.push_back({name, {}, {}, drawn.world, drawn.world});
        const size_t owner = items.size() - 1;
        if (drawn.instances.empty())
            items[owner].model = model;
        for (size_t copy = 0; copy < drawn.instances.size(); ++copy)
            items.push_back(
                {fmt::format("{}_{}", name, copy), owner, model, drawn.instances[copy], drawn.worldFromShape(copy)});
    }

private:
    std::optional<size_t> modelOf(MeshId mesh, std::span<const Part> parts) {
        if (parts.empty())
            return {};
        std::vector<const Shape*> shapes(parts.size());
        std::ranges::transform(parts, shapes.begin(), &Part::shape);
        const auto [entry, isNew] = models_.try_emplace({mesh, std::move(shapes)}, snapshot_.models.size());
        if (isNew) {
            snapshot_.models.push_back({scene_.meshes[mesh].name});
            for (const Part& part : parts)
                snapshot_.models.back().surfaces.push_back(surfaceOf(*part.primitive, *part.shape));
        }
        return entry->second;
    }

    /// Fills `indices`, and returns the shape's vertices that they stand for.
    std::vector<uint32_t> compact(const Shape& shape, std::vector<uint32_t>& indices) {
        std::vector<uint32_t> used;
        newIndex_.resize(std::max(newIndex_.size(), shape.positions.size()), UINT32_MAX);
        indices.reserve(shape.indices.size());
        for (const uint32_t index : shape.indices) {
            if (newIndex_[index] == UINT32_MAX) {
                newIndex_[index] = static_cast<uint32_t>(used.size());
                used.push_back(index);
            }
            indices.push_back(newIndex_[index]);
        }
        for (const uint32_t index : used)
            newIndex_[index] = UINT32_MAX;
        return used;
    }

    Surface surfaceOf(const Primitive& primitive, const Shape& shape) {
        Surface surface;
        surface.topology = shape.topology;
        surface.material = primitive.material;
        const std::vector<uint32_t> used = compact(shape, surface.indices);
        const auto gather = [&](auto& into, const auto& from, const auto& convert) {
            if (from.size() >= shape.positions.size())
                for (const uint32_t index : used)
                    into.push_back(convert(from[index]));
        };
        gather(surface.positions, shape.positions, std::identity());
        gather(surface.normals, shape.normals, unitNormal);
        const auto gatherSet = [&](std::vector<Vec2f>& into, uint32_t set, const TextureUse& baked) {
            if (const AccessorId values = findAttribute(primitive.attributes, fmt::format("TEXCOORD_{}", set)))
                gather(into, readVec2(scene_, values), [&](const Vec2& uv) { return exportedTexCoord(uv, baked); });
        };
        const Material material = plainMaterial(scene_, primitive.material);
        gatherSet(surface.texCoords, material.baseColorTexture.set(), material.baseColorTexture);
        for (const TextureUse& use : {material.normalTexture, material.emissiveTexture,
                                      material.metallicRoughnessTexture, material.occlusionTexture})
            if (use && use.set() != material.baseColorTexture.set() && surface.otherTexCoords.empty())
                gatherSet(surface.otherTexCoords, use.set(), {});
        if (const AccessorId values = findAttribute(primitive.attributes, "COLOR_0"))
            gather(surface.colors, readVec4(scene_, values), std::identity());
        return surface;
    }

    const Scene& scene_;
    Snapshot& snapshot_;
    std::vector<size_t> ancestors_;
    std::map<std::pair<MeshId, std::vector<const Shape*>>, size_t> models_;
    std::vector<uint32_t> newIndex_;
};

} // namespace

Snapshot::Snapshot(const Scene& scene) {
    const Pose pose(scene);
    const Geometry geometry(pose, Detail::shading);
    Collector collector(scene, *this);
    traverse(pose, {}, [&](const Visit& visit) {
        collector.add(visit, pose, geometry.drawn(visit.node, visit.world));
        return Directive::proceed;
    });
    std::set<MaterialId> used;
    for (const Model& model : models)
        for (const Surface& surface : model.surfaces)
            used.insert(surface.material);
    materials.assign(used.begin(), used.end());
}

size_t Snapshot::positionOf(MaterialId material) const {
    return std::ranges::lower_bound(materials, material) - materials.begin();
}

std::vector<uint32_t> indicesUnder(const Surface& surface, const Mat4& transform) {
    std::vector<uint32_t> indices = surface.indices;
    if (surface.topology == Topology::triangles && glm::determinant(transform) < 0)
        turnOver(indices);
    return indices;
}

Vec2f exportedTexCoord(const Vec2& stored, const TextureUse& use) {
    const Vec2 scaled = stored * use.scale;
    const double cosine = std::cos(use.rotation);
    const double sine = std::sin(use.rotation);
    const Vec2 moved = use.offset + Vec2(cosine * scaled.x + sine * scaled.y, cosine * scaled.y - sine * scaled.x);
    return {moved.x, 1 - moved.y};
}

std::optional<Mat3> remainingTransform(const TextureUse& use, const TextureUse& baseColor) {
    const TextureUse baked = use.set() == baseColor.set() ? baseColor : TextureUse();
    const auto matrixOf = [](const TextureUse& each) {
        const Vec2 origin = exportedTexCoord({0, 0}, each);
        return Mat3(Vec3(Vec2(exportedTexCoord({1, 0}, each)) - origin, 0),
                    Vec3(Vec2(exportedTexCoord({0, 1}, each)) - origin, 0), Vec3(origin, 1));
    };
    if (matrixOf(use) == matrixOf(baked) || glm::determinant(matrixOf(use)) * glm::determinant(matrixOf(baked)) == 0)
        return {};
    return matrixOf(use) * glm::inverse(matrixOf(baked));
}

Material plainMaterial(const Scene& scene, MaterialId material) {
    Material plain = material ? scene.materials[material] : Material{.name = "default", .metallic = 0};
    if (const std::optional<SpecularGlossiness>& other = plain.specularGlossiness) {
        plain.baseColor = other->diffuse;
        plain.baseColorTexture = other->diffuseTexture;
        plain.roughness = 1 - other->glossiness;
        plain.metallic = 0;
    }
    if (plain.alphaMode != AlphaMode::blend)
        plain.baseColor.a = 1;
    return plain;
}

ImageId imageOf(const Scene& scene, const TextureUse& use) {
    return use ? imageOf(scene, use.texture, ImageSupport::pngAndJpeg) : ImageId();
}

Sampler samplerOf(const Scene& scene, const TextureUse& use) {
    const SamplerId id = scene.textures[use.texture].sampler;
    return id ? scene.samplers[id] : Sampler();
}

std::array<uint8_t, 4> srgbBytes(const Vec4& color) {
    const auto byte = [](double value) {
        return static_cast<uint8_t>(value > 0 ? std::lround(std::min(value, 1.0) * 255) : 0);
    };
    const Vec4 srgb = srgbColor(color);
    return {byte(srgb.r), byte(srgb.g), byte(srgb.b), byte(srgb.a)};
}

} // namespace scene
