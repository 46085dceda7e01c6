#include "formats/hoverware/meshes.h"

#include "formats/conventions/color.h"
#include "formats/hoverware/shapes.h"
#include "formats/phong/exponent.h"
#include "libscene/mesh/winding.h"

#include <algorithm>
#include <set>

namespace scene::hoverware {
namespace {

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

void convert(Vertices& vertices, const Appearance& appearance, bool mirrored) {
    const Vec3f mirror(1, 1, -1);
    for (Vec3f& position : vertices.positions) {
        position *= mirror;
        if (!std::isfinite(position.x + position.y + position.z))
            throw Error("the shape has a vertex that is not finite");
    }
    for (Vec3f& normal : vertices.normals)
        normal *= appearance.flipNormals ? -mirror : mirror;
    for (Vec2f& texCoord : vertices.texCoords)
        texCoord.y = 1 - texCoord.y;
    // HoverWare puts its colours on the screen as they are.
    for (Vec4f& color : vertices.colors)
        color = clampedLinearColor(color);
    // The change of hands, Backface and a mirroring transform each turn the triangles over.
    if (appearance.backface == mirrored)
        turnOver(vertices.indices);
    if (appearance.wireframe)
        vertices.indices = edgesOf(vertices.indices);
}

} // namespace

MaterialId Meshes::materialOf(const Appearance& appearance, bool hasColors, bool hasAlpha) {
    Material material{.metallic = 0};
    material.baseColor = clampedLinearColor(
        {hasColors || appearance.uncolored ? Vec3(1) : appearance.color, 1 - appearance.transparency});
    material.alphaMode =
        appearance.blend || hasAlpha || material.baseColor.a < 1 ? AlphaMode::blend : AlphaMode::opaque;
    material.doubleSided = appearance.twoSided && !appearance.backface;
    material.unlit = appearance.bright || appearance.wireframe;
    if (appearance.shininess > 0 && !material.unlit) {
        material.roughness = roughnessFromExponent(std::clamp(256 * appearance.shininess, 1.0, 127.0));
        material.specularColor = clampedLinearColor({appearance.specularColor, 1});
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
    convert(*vertices, shape.appearance, mirrored);
    const bool hasAlpha = std::ranges::any_of(vertices->colors, [](const Vec4f& color) { return color.a < 1; });
    const MaterialId material = materialOf(shape.appearance, !vertices->colors.empty(), hasAlpha);
    Primitive primitive = addPrimitive(scene_, std::move(*vertices), material);
    primitive.mode = shape.appearance.wireframe ? PrimitiveMode::lines : PrimitiveMode::triangles;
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
