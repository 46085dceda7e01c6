#include "formats/io/locator.h"
#include "formats/io/names.h"
#include "formats/snapshot/encoding.h"
#include "formats/snapshot/losses.h"
#include "formats/threemf/package.h"
#include "formats/threemf/threemf.h"
#include "libscene/mesh/weld.h"

#include <algorithm>
#include <array>

namespace scene::threemf {
namespace {

constexpr double millimetres = 1000;
constexpr size_t materialsId = 1;
constexpr std::string_view declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

std::string pbrText(const Material& material) {
    // A map scales both, and most such materials are mostly not metal.
    return fmt::format(R"(<m:pbmetallic name={} metallicness="{}" roughness="{}"/>)", xmlQuoted(material.name),
                       material.metallicRoughnessTexture ? 0 : material.metallic, material.roughness);
}

std::string_view tileStyleOf(Wrap wrap) {
    if (wrap == Wrap::clamp)
        return "clamp";
    return wrap == Wrap::mirror ? "mirror" : "wrap";
}

std::string colorText(const Vec4& color) {
    const auto [red, green, blue, alpha] = srgbBytes(color);
    return fmt::format("#{:02X}{:02X}{:02X}{:02X}", red, green, blue, alpha);
}

/// A part that lists `targets` as being of one `type`.
Bytes relationships(std::string_view type, const std::vector<std::string>& targets) {
    std::string text = fmt::format(
        R"({}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)", declaration);
    for (size_t index = 0; index < targets.size(); ++index)
        text += fmt::format(
            R"(<Relationship Id="rel{}" Target="/{}" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/{}"/>)",
            index, targets[index], type);
    return Bytes::owning(text + "</Relationships>\n");
}

Bytes contentTypes() {
    return Bytes::owning(
        std::string(declaration) +
        R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
        R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
        R"(<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>)"
        R"(<Default Extension="png" ContentType="image/png"/>)"
        R"(<Default Extension="jpg" ContentType="image/jpeg"/></Types>)");
}

/// Appends resources, each before its first use.
class Writer {
public:
    Writer(const Scene& scene, const Snapshot& snapshot) : scene_(scene), snapshot_(snapshot) {}

    Bytes write() {
        text_ = std::string(declaration) +
                R"(<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02")"
                R"( xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"><resources>)";
        addMaterials();
        const std::string build = addObjects();
        text_ += "</resources>\n<build>" + build + "</build></model>\n";
        parts_["[Content_Types].xml"] = contentTypes();
        parts_["_rels/.rels"] = relationships("3dmodel", {"3D/3dmodel.model"});
        parts_["3D/3dmodel.model"] = Bytes::owning(std::move(text_));
        if (!texturePaths_.empty())
            parts_["3D/_rels/3dmodel.model.rels"] = relationships("3dtexture", texturePaths_);
        return pack(parts_);
    }

private:
    /// Each material is a base. One that blends has a second after all those, which is clear, to lie below its layers.
    void addMaterials() {
        if (snapshot_.materials.empty())
            return;
        std::array<std::string, 2> bases;
        std::array<std::string, 2> pbrs;
        for (const MaterialId id : snapshot_.materials) {
            const Material material = plainMaterial(scene_, id);
            for (const size_t list : {0, 1}) {
                if (list == 1 && material.alphaMode == AlphaMode::opaque)
                    continue;
                bases[list] +=
                    fmt::format(R"(<base name={} displaycolor="{}"/>)", xmlQuoted(material.name),
                                colorText(Vec4(Vec3(material.baseColor), list == 0 ? material.baseColor.a : 0)));
                pbrs[list] += pbrText(material);
            }
            if (material.alphaMode != AlphaMode::opaque)
                clearBases_.emplace(id, snapshot_.materials.size() + clearBases_.size());
        }
        text_ += fmt::format("\n<basematerials id=\"{}\" m:displaypropertiesid=\"{}\">{}</basematerials>", materialsId,
                             addPbrs(pbrs[0] + pbrs[1]), bases[0] + bases[1]);
    }

    size_t addPbrs(const std::string& list) {
        text_ += fmt::format("\n<m:pbmetallicdisplayproperties id=\"{}\">{}</m:pbmetallicdisplayproperties>", ++lastId_,
                             list);
        return lastId_;
    }

    size_t textureOf(const TextureUse& use) {
        const ImageId image = imageOf(scene_, use);
        const SamplerId sampler = scene_.textures[use.texture].sampler;
        size_t& id = textures_[{image, sampler}];
        if (id != 0)
            return id;
        id = ++lastId_;
        const Bytes content = bytesOf(scene_, image);
        std::string& path = pathsOfImages_[image];
        if (path.empty()) {
            path =
                texturePaths_.emplace_back(fmt::format("3D/Textures/{}_{}", id, imageFileName(scene_, image, content)));
            parts_[path] = content;
        }
        const Sampler how = samplerOf(scene_, use);
        text_ += fmt::format(
            "\n<m:texture2d id=\"{}\" path=\"/{}\" contenttype=\"{}\" tilestyleu=\"{}\" tilestylev=\"{}\"{}/>", id,
            path, mediaTypeOf(content), tileStyleOf(how.wrapS), tileStyleOf(how.wrapT),
            how.magFilter == Filter::nearest ? R"( filter="nearest")" : "");
        return id;
    }

    /// The attribute that gives a group of `count` entries the material's metal and roughness. Empty if it is matt.
    std::string pbrOf(const Material& material, size_t count) {
        if (material.metallic == 0 && material.roughness == 1)
            return "";
        const std::string one = pbrText(material);
        std::string list;
        for (size_t index = 0; index < count; ++index)
            list += one;
        return fmt::format(R"( displaypropertiesid="{}")", addPbrs(list));
    }

    size_t addTexCoords(const Surface& surface, const Material& material, bool lowest) {
        const size_t texture = textureOf(material.baseColorTexture);
        const std::string pbr = lowest ? pbrOf(material, surface.texCoords.size()) : "";
        text_ += fmt::format("\n<m:texture2dgroup id=\"{}\" texid=\"{}\"{}>", ++lastId_, texture, pbr);
        for (const Vec2f& point : surface.texCoords)
            text_ += fmt::format(R"(<m:tex2coord u="{}" v="{}"/>)", point.x, point.y);
        text_ += "</m:texture2dgroup>";
        return lastId_;
    }

    /// One for each vertex, or one for all.
    size_t addColors(const Surface& surface, const Material& material, bool lowest) {
        const size_t count = std::max<size_t>(surface.colors.size(), 1);
        const std::string pbr = lowest ? pbrOf(material, count) : "";
        text_ += fmt::format("\n<m:colorgroup id=\"{}\"{}>", ++lastId_, pbr);
        for (size_t vertex = 0; vertex < count; ++vertex) {
            Vec4 color = material.baseColor * (surface.colors.empty() ? Vec4(1) : Vec4(surface.colors[vertex]));
            color.a = material.alphaMode == AlphaMode::opaque ? 1 : color.a;
            text_ += fmt::format(R"(<m:color color="{}"/>)", colorText(color));
        }
        text_ += "</m:colorgroup>";
        return lastId_;
    }

    /// The id of a group with an entry for each vertex, if the surface needs one. Few programs read layers, so they are
    /// used only where colours or a texture alone would look different.
    std::optional<size_t> addGroup(const Surface& surface) {
        const Material material = plainMaterial(scene_, surface.material);
        const bool textured = imageOf(scene_, material.baseColorTexture) && !surface.texCoords.empty();
        if (!textured && surface.colors.empty())
            return {};
        const bool blends = material.alphaMode != AlphaMode::opaque;
        const bool colored = !surface.colors.empty() || material.baseColor != Vec4(1);
        const size_t colors = colored ? addColors(surface, material, !blends) : 0;
        const size_t texture = textured ? addTexCoords(surface, material, !blends && !colored) : 0;
        if (!blends && colored != textured)
            return colored ? colors : texture;

        const auto layers = [&](size_t base, size_t color, size_t point) {
            return ((blends ? fmt::format(" {}", base) : "") + (colored ? fmt::format(" {}", color) : "") +
                    (textured ? fmt::format(" {}", point) : ""))
                .substr(1);
        };
        text_ += fmt::format("\n<m:multiproperties id=\"{}\" pids=\"{}\" blendmethods=\"{}\">", ++lastId_,
                             layers(materialsId, colors, texture),
                             !blends               ? "multiply"
                             : colored && textured ? "mix multiply"
                                                   : "mix");
        for (size_t vertex = 0; vertex < surface.positions.size(); ++vertex)
            text_ += fmt::format(R"(<m:multi pindices="{}"/>)", layers(blends ? clearBases_.at(surface.material) : 0,
                                                                       surface.colors.empty() ? 0 : vertex, vertex));
        text_ += "</m:multiproperties>";
        return lastId_;
    }

    /// `corners` are the surface's indices among the whole mesh's vertices.
    std::string trianglesOf(const Surface& surface, std::span<const uint32_t> corners) {
        const std::optional<size_t> group = addGroup(surface);
        const std::string plain =
            fmt::format(R"(pid="{}" p1="{}")", materialsId, snapshot_.positionOf(surface.material));
        std::string text;
        for (size_t first = 0; first < corners.size(); first += 3) {
            const uint32_t* v = &corners[first];
            const uint32_t* p = &surface.indices[first];
            if (v[0] != v[1] && v[1] != v[2] && v[2] != v[0])
                text += fmt::format("\n<triangle v1=\"{}\" v2=\"{}\" v3=\"{}\" {}/>", v[0], v[1], v[2],
                                    group ? fmt::format(R"(pid="{}" p1="{}" p2="{}" p3="{}")", *group, p[0], p[1], p[2])
                                          : plain);
        }
        return text;
    }

    /// Zero for a model without triangles. Slicers need faces to share their vertices across seams.
    size_t addMesh(const Snapshot::Model& model) {
        std::vector<const Surface*> surfaces;
        std::vector<Vec3f> positions;
        std::vector<uint32_t> indices;
        for (const Surface& surface : model.surfaces) {
            if (surface.topology != Topology::triangles)
                continue;
            surfaces.push_back(&surface);
            for (const uint32_t index : surface.indices)
                indices.push_back(static_cast<uint32_t>(positions.size() + index));
            for (const Vec3f& position : surface.positions)
                positions.emplace_back(modelAxes_ * Vec3(position) * millimetres + 0.0);
        }
        if (surfaces.empty())
            return 0;
        const std::vector<uint32_t> kept = weld(indices, positions.size(), {positions});
        std::string triangles;
        std::span<const uint32_t> rest = indices;
        for (const Surface* surface : surfaces) {
            triangles += trianglesOf(*surface, rest.first(surface->indices.size()));
            rest = rest.subspan(surface->indices.size());
        }
        text_ += fmt::format("\n<object id=\"{}\" pid=\"{}\" pindex=\"{}\"><mesh><vertices>", ++lastId_, materialsId,
                             snapshot_.positionOf(surfaces.front()->material));
        for (const uint32_t vertex : kept)
            text_ += fmt::format("\n<vertex x=\"{}\" y=\"{}\" z=\"{}\"/>", positions[vertex].x, positions[vertex].y,
                                 positions[vertex].z);
        text_ += "</vertices><triangles>" + triangles + "</triangles></mesh></object>";
        return lastId_;
    }

    std::string useOf(std::string_view element, size_t object, const Mat4& local) const {
        const Mat3 turn = modelAxes_ * Mat3(local) * glm::transpose(modelAxes_);
        std::string numbers;
        for (const Vec3& column : {turn[0], turn[1], turn[2], modelAxes_ * Vec3(local[3]) * millimetres})
            appendVector(numbers, column);
        return fmt::format(R"(<{} objectid="{}" transform="{}"/>)", element, object, numbers.substr(1));
    }

    /// One object for each item with triangles in its branch, children first. Returns the items of the build.
    std::string addObjects() {
        std::vector<size_t> meshes(snapshot_.models.size());
        std::ranges::transform(snapshot_.models, meshes.begin(),
                               [&](const Snapshot::Model& model) { return addMesh(model); });
        // Each list is in reverse order, and the build's comes last.
        std::vector<std::vector<std::string>> uses(snapshot_.items.size() + 1);
        const auto joined = [](const std::vector<std::string>& list) {
            std::string text;
            std::for_each(list.rbegin(), list.rend(), [&](const std::string& use) { text += use; });
            return text;
        };
        for (size_t index = snapshot_.items.size(); index-- > 0;) {
            const Snapshot::Item& item = snapshot_.items[index];
            if (item.model && meshes[*item.model] != 0)
                uses[index].push_back(fmt::format(R"(<component objectid="{}"/>)", meshes[*item.model]));
            if (uses[index].empty())
                continue;
            text_ += fmt::format("\n<object id=\"{}\" name={}><components>{}</components></object>", ++lastId_,
                                 xmlQuoted(item.name), joined(uses[index]));
            uses[item.parent.value_or(snapshot_.items.size())].push_back(
                useOf(item.parent ? "component" : "item", lastId_, item.local));
        }
        return joined(uses.back());
    }

    const Scene& scene_;
    const Snapshot& snapshot_;
    Mat3 modelAxes_ = glm::transpose(yUpFrom('z'));
    std::string text_;
    size_t lastId_ = materialsId;
    std::map<std::string, Bytes> parts_;
    std::map<MaterialId, size_t> clearBases_;
    std::map<std::pair<ImageId, SamplerId>, size_t> textures_;
    std::map<ImageId, std::string> pathsOfImages_;
    std::vector<std::string> texturePaths_;
};

} // namespace

process::Exported write(const Scene& scene, const Path& /*path*/, const WriteOptions& /*options*/, Notes& notes) {
    const Snapshot snapshot(scene);
    noteLosses(
        scene, snapshot, "3MF",
        {.hierarchy = true, .nearestFilters = true, .vertexColors = true, .materials = true, .maps = Maps::baseColor},
        notes);
    return {Writer(scene, snapshot).write()};
}

} // namespace scene::threemf
