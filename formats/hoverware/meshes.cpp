#include "formats/hoverware/meshes.h"

#include "formats/hoverware/shapes.h"
#include "formats/phong/exponent.h"
#include "libscene/mesh/winding.h"

#include <algorithm>
#include <set>

namespace scene::hoverware {
namespace {

/// HoverWare puts its colours on the screen as they are.
Vec4 linearColor(const Vec4& shown) {
    const Vec4 color = glm::clamp(shown, 0.0, 1.0);
    return {linearFromSrgb(color.r), linearFromSrgb(color.g), linearFromSrgb(color.b), color.a};
}

/// The edges of triangles, each once.
std::vector<uint32_t> edgesOf(const std::vector<uint32_t>& triangles) {
    std::set<std::pair<uint32_t, uint32_t>> edges;
    for (size_t corner = 0; corner < triangles.size(); ++corner)
        edges.insert(std::minmax(triangles[corner], triangles[corner - corner % 3 + (corner + 1) % 3]));
    std::vector<uint32_t> lines;
    for (const auto& [from, to] : edges)
        lines.insert(lines.end(), {from, to});
    return lines;
}

void convert(Vertices& vertices, const Look& look, bool mirrored) {
    const Vec3f mirror(1, 1, -1);
    for (Vec3f& position : vertices.positions) {
        position *= mirror;
        if (!std::isfinite(position.x + position.y + position.z))
            throw Error("the shape has a vertex that is not finite");
    }
    for (Vec3f& normal : vertices.normals)
        normal *= look.flipNormals ? -mirror : mirror;
    for (Vec2f& texCoord : vertices.texCoords)
        texCoord.y = 1 - texCoord.y;
    for (Vec4f& color : vertices.colors)
        color = linearColor(color);
    // The change of hands, Backface and a mirroring transform each turn the triangles over.
    if (look.backface == mirrored)
        turnOver(vertices.indices);
    if (look.wireframe)
        vertices.indices = edgesOf(vertices.indices);
}

} // namespace

MaterialId Meshes::materialOf(const Look& look, bool hasColors, bool hasAlpha) {
    Material material{.metallic = 0};
    material.baseColor = linearColor({hasColors || look.uncolored ? Vec3(1) : look.color, 1 - look.transparency});
    material.alphaMode = look.blend || hasAlpha || material.baseColor.a < 1 ? AlphaMode::blend : AlphaMode::opaque;
    material.doubleSided = look.twoSided && !look.backface;
    material.unlit = look.bright || look.wireframe;
    if (look.shininess > 0 && !material.unlit) {
        material.roughness = roughnessFromExponent(std::clamp(256 * look.shininess, 1.0, 127.0));
        material.specularColor = linearColor({look.specularColor, 1});
    }
    const Vec4& color = material.baseColor;
    const Vec3& specular = material.specularColor;
    MaterialId& id = materials_[{color.r, color.g, color.b, color.a, specular.r, specular.g, specular.b,
                                 material.roughness, static_cast<double>(material.alphaMode),
                                 static_cast<double>(material.doubleSided), static_cast<double>(material.unlit)}];
    if (!id)
        id = scene_.materials.add(std::move(material));
    return id;
}

MeshId Meshes::make(const Object& shape, bool mirrored) {
    std::optional<Vertices> vertices = tessellate(shape.kind, shape.form, limits::vertices - vertexCount_);
    if (!vertices) {
        notes_.add(Code::leftOut, At("{}", shape.place),
                   "the shape draws nothing, as its Data does not hold the vertices that it needs");
        return {};
    }
    vertexCount_ += vertices->positions.size();
    convert(*vertices, shape.look, mirrored);
    const bool hasAlpha = std::ranges::any_of(vertices->colors, [](const Vec4f& color) { return color.a < 1; });
    const MaterialId material = materialOf(shape.look, !vertices->colors.empty(), hasAlpha);
    Primitive primitive = addPrimitive(scene_, std::move(*vertices), material);
    primitive.mode = shape.look.wireframe ? PrimitiveMode::lines : PrimitiveMode::triangles;
    return scene_.meshes.add({.name = shape.name, .primitives = {std::move(primitive)}});
}

MeshId Meshes::of(const Object& shape, bool mirrored) {
    const auto [entry, isNew] = meshes_.try_emplace({&shape, mirrored});
    try {
        return isNew ? entry->second = make(shape, mirrored) : entry->second;
    } catch (const Error& error) {
        throw error.within(shape.place);
    }
}

} // namespace scene::hoverware
