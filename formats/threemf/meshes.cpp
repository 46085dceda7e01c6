#include "formats/threemf/meshes.h"

#include "formats/common/weld.h"
#include "formats/io/locator.h"

#include <algorithm>
#include <array>

namespace scene::threemf {
namespace {

/// From sRGB `#rrggbb[aa]`.
Vec4 colorOf(std::string_view text) {
    uint32_t bits = 0;
    if ((text.size() != 7 && text.size() != 9) ||
        std::from_chars(text.begin() + 1, text.end(), bits, 16).ptr != text.end())
        throw Error("'{}' is not a colour", text.substr(0, 40));
    bits = text.size() == 7 ? bits << 8U | 0xFFU : bits;
    const auto channel = [&](unsigned shift) { return (bits >> shift & 0xFFU) / 255.0; };
    return {linearFromSrgb(channel(24)), linearFromSrgb(channel(16)), linearFromSrgb(channel(8)), channel(0)};
}

Wrap wrapOf(std::string_view style) {
    if (style == "clamp" || style == "none")
        return Wrap::clamp;
    return style == "mirror" ? Wrap::mirror : Wrap::repeat;
}

template <class T>
const T& entry(const std::vector<T>& values, uint32_t index, std::string_view what) {
    if (index >= values.size())
        throw Error("a triangle uses {} {}, but there are only {}", what, index, values.size());
    return values[index];
}

} // namespace

MaterialId MeshReader::addMaterial(std::string name, const Vec4& color, TextureId texture) {
    return scene_.materials.add({.name = std::move(name),
                                 .baseColor = color,
                                 .metallic = 0,
                                 .baseColorTexture = {texture},
                                 .alphaMode = color.a < 1 ? AlphaMode::blend : AlphaMode::opaque});
}

TextureId MeshReader::addTexture(pugi::xml_node element) {
    const std::string path = element.attribute("path").value();
    const Bytes bytes = Bytes::owning(package_.part(path));
    const std::string type(mediaTypeOf(bytes));
    if (type != "image/png" && type != "image/jpeg")
        throw Error("the texture '{}' is not a PNG or a JPEG", path);
    return scene_.textures.add(
        {.sampler = scene_.samplers.add({.wrapS = wrapOf(element.attribute("tilestyleu").value()),
                                         .wrapT = wrapOf(element.attribute("tilestylev").value())}),
         .image = scene_.images.add({.name = Path(path).stem(), .mimeType = type, .data = {.bytes = bytes}})});
}

void MeshReader::addResource(pugi::xml_node resource) {
    const std::string_view kind = localName(resource.name());
    const uint32_t id = resource.attribute("id").as_uint();
    Group group;
    if (kind == "texture2d") {
        textures_[id] = addTexture(resource);
        return;
    }
    if (kind == "basematerials") {
        for (const pugi::xml_node base : resource)
            group.materials.push_back(
                addMaterial(base.attribute("name").value(), colorOf(base.attribute("displaycolor").value())));
    } else if (kind == "colorgroup") {
        for (const pugi::xml_node color : resource)
            group.colors.emplace_back(colorOf(color.attribute("color").value()));
        group.material = addMaterial("colors", Vec4(1));
        if (std::ranges::any_of(group.colors, [](const Vec4f& color) { return color.a < 1; }))
            scene_.materials.edit(group.material).alphaMode = AlphaMode::blend;
    } else if (kind == "texture2dgroup") {
        for (const pugi::xml_node point : resource)
            group.texCoords.emplace_back(numberOf<float>(point, "u"), 1 - numberOf<float>(point, "v"));
        group.material = addMaterial("texture", Vec4(1), textures_[numberOf<uint32_t>(resource, "texid")]);
    } else {
        notes_.push_back(fmt::format("left out the resource <{}> with id {}", kind, id));
        return;
    }
    groups_[id] = std::move(group);
}

void MeshReader::addTriangle(pugi::xml_node triangle, pugi::xml_node object, const std::vector<Vec3f>& positions,
                             Batches& batches) {
    const uint32_t first = triangle.attribute("p1").as_uint(object.attribute("pindex").as_uint());
    const std::array properties{first, triangle.attribute("p2").as_uint(first),
                                triangle.attribute("p3").as_uint(first)};
    const auto found = groups_.find(triangle.attribute("pid").as_uint(object.attribute("pid").as_uint()));
    const Group* perVertex = found != groups_.end() && found->second.material ? &found->second : nullptr;
    if (found == groups_.end() && !plain_)
        plain_ = addMaterial("default", Vec4(1));
    Vertices& batch = batches[found == groups_.end() ? plain_
                              : perVertex            ? perVertex->material
                                                     : entry(found->second.materials, first, "material")];
    size_t corner = 0;
    for (const char* attribute : {"v1", "v2", "v3"}) {
        batch.positions.push_back(entry(positions, numberOf<uint32_t>(triangle, attribute), "vertex"));
        if (perVertex && perVertex->colors.empty())
            batch.texCoords.push_back(entry(perVertex->texCoords, properties[corner], "property"));
        else if (perVertex)
            batch.colors.push_back(entry(perVertex->colors, properties[corner], "colour"));
        ++corner;
    }
}

MeshId MeshReader::addMesh(pugi::xml_node object) {
    const pugi::xml_node element = childNamed(object, "mesh");
    if (childNamed(element, "beamlattice"))
        notes_.emplace_back("left out a beam lattice");
    std::vector<Vec3f> positions;
    for (const pugi::xml_node vertex : childNamed(element, "vertices"))
        positions.emplace_back(sceneFromModel_ * Vec3(numberOf<float>(vertex, "x"), numberOf<float>(vertex, "y"),
                                                      numberOf<float>(vertex, "z")));
    Batches batches;
    for (const pugi::xml_node triangle : childNamed(element, "triangles"))
        addTriangle(triangle, object, positions, batches);
    Mesh mesh{.name = object.attribute("name").value()};
    for (const auto& [material, batch] : batches)
        mesh.primitives.push_back(addPrimitive(scene_, welded(batch), material));
    return batches.empty() ? MeshId() : scene_.meshes.add(std::move(mesh));
}

} // namespace scene::threemf
