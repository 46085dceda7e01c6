#include "formats/dae/dae.h"
#include "formats/io/names.h"
#include "formats/phong/exponent.h"
#include "formats/snapshot/encoding.h"
#include "formats/snapshot/losses.h"
#include "libscene/base/parallel.h"

#include <glm/trigonometric.hpp>

#include <array>

namespace scene::dae {
namespace {

std::string element(std::string_view kind, const std::string& content) {
    return content.empty() ? "" : fmt::format("<{0}>{1}</{0}>", kind, content);
}

std::string colorText(const Vec4& color) {
    return fmt::format("<color>{} {} {} {}</color>", color.r, color.g, color.b, color.a);
}

std::string_view wrapText(Wrap wrap) {
    if (wrap == Wrap::clamp)
        return "CLAMP";
    return wrap == Wrap::mirror ? "MIRROR" : "WRAP";
}

std::string placementText(const TextureUse& use, const TextureUse& baseColor) {
    const std::optional<Mat3> rest = remainingTransform(use, baseColor);
    if (!rest)
        return "";
    const Mat3& matrix = *rest;
    return fmt::format(
        R"(<extra><technique profile="MAYA"><repeatU>{}</repeatU><repeatV>{}</repeatV><offsetU>{}</offsetU>)"
        "<offsetV>{}</offsetV><rotateUV>{}</rotateUV></technique></extra>",
        glm::length(matrix[0]), glm::determinant(matrix) / glm::length(matrix[0]), matrix[2].x, matrix[2].y,
        glm::degrees(std::atan2(matrix[0].y, matrix[0].x)));
}

/// Materials, their effects, and the pictures beside the file.
class Effects {
public:
    Effects(const Scene& scene, const Path& path)
        : scene_(scene), prefix_(sideFileName(path, ".")), textures_(canHaveSideFiles(path)) {}

    void add(MaterialId id, size_t number) {
        material_ = plainMaterial(scene_, id);
        if (material_.alphaMode == AlphaMode::mask)
            material_.baseColor.a = alphaFactorOf(scene_.materials[id]);
        parameters_.clear();
        const std::string color = texture("color", material_.baseColorTexture);
        const std::string glow =
            material_.unlit || material_.emissive == Vec3(0) ? "" : texture("emission", material_.emissiveTexture);
        const std::string shader = shaderText(color, glow);
        const std::string normal = texture("normal", material_.normalTexture);
        const std::string own = ownText(!color.empty(), !glow.empty());
        effects_ += fmt::format(
            "\n<effect id=\"effect{}\"><profile_COMMON>{}<technique sid=\"common\">{}{}</technique>{}</profile_COMMON>"
            "<extra><technique profile=\"{}\">{}</technique></extra></effect>",
            number, parameters_, shader,
            normal.empty() ? ""
                           : R"(<extra><technique profile="FCOLLADA"><bump bumptype="NORMALMAP">)" + normal +
                                 "</bump></technique></extra>",
            material_.doubleSided
                ? R"(<extra><technique profile="GOOGLEEARTH"><double_sided>1</double_sided></technique></extra>)"
                : "",
            ownProfile, own);
        materials_ +=
            fmt::format("\n<material id=\"material{0}\" name={1}><instance_effect url=\"#effect{0}\"/></material>",
                        number, xmlQuoted(material_.name));
    }

    std::string libraries() const {
        return element("library_images", images_) + element("library_effects", effects_) +
               element("library_materials", materials_);
    }

    std::map<std::string, Bytes> files;

private:
    std::string imageId(ImageId image) {
        const auto [entry, isNew] = ids_.try_emplace(image, fmt::format("image{}", ids_.size()));
        if (isNew) {
            const Bytes content = bytesOf(scene_, image);
            const Path wanted = imageFileName(scene_, image, content);
            const std::string file = prefix_ + names_.take(wanted.stem().native(), wanted.extension().native());
            files[file] = content;
            images_ += fmt::format("\n<image id=\"{}\"><init_from>{}</init_from></image>", entry->second, file);
        }
        return entry->second;
    }

    /// Empty if there is none that the file can have.
    std::string texture(std::string_view sid, const TextureUse& use) {
        const ImageId image = textures_ ? imageOf(scene_, use) : ImageId();
        if (!image)
            return "";
        const Sampler sampler = samplerOf(scene_, use);
        parameters_ += fmt::format(
            R"(<newparam sid="{0}-surface"><surface type="2D"><init_from>{1}</init_from></surface></newparam>)"
            R"(<newparam sid="{0}-sampler"><sampler2D><source>{0}-surface</source><wrap_s>{2}</wrap_s>)"
            "<wrap_t>{3}</wrap_t>{4}</sampler2D></newparam>",
            sid, imageId(image), wrapText(sampler.wrapS), wrapText(sampler.wrapT),
            sampler.magFilter == Filter::nearest ? "<magfilter>NEAREST</magfilter>" : "");
        const bool other = use.set() != material_.baseColorTexture.set();
        return fmt::format(R"(<texture texture="{}-sampler" texcoord="UV{}">{}</texture>)", sid, other ? 1 : 0,
                           placementText(use, material_.baseColorTexture));
    }

    Vec4 emission() const { return {material_.emissive * material_.emissiveStrength, 1}; }

    std::string shaderText(const std::string& color, const std::string& glow) const {
        const std::string diffuse = color.empty() ? colorText({Vec3(material_.baseColor), 1}) : color;
        const std::string opacity =
            material_.alphaMode == AlphaMode::opaque
                ? ""
                : fmt::format(
                      R"(<transparent opaque="A_ONE">{}</transparent><transparency><float>{}</float></transparency>)",
                      color.empty() ? colorText(Vec4(1)) : color, material_.baseColor.a);
        if (material_.unlit)
            return element("constant", element("emission", diffuse) + opacity);
        return element("phong", element("emission", glow.empty() ? colorText(emission()) : glow) +
                                    element("diffuse", diffuse) + element("specular", colorText({0.2, 0.2, 0.2, 1})) +
                                    fmt::format("<shininess><float>{}</float></shininess>",
                                                exponentFromRoughness(material_.roughness)) +
                                    opacity);
    }

    /// What the common profile has no place for.
    std::string ownText(bool colorMap, bool emissionMap) {
        const auto number = [](std::string_view kind, bool needed, double value) {
            return needed ? element(kind, fmt::format("{}", value)) : "";
        };
        std::string text =
            number("metallic", true, material_.metallic) + number("roughness", true, material_.roughness) +
            number("alpha_cutoff", material_.alphaMode == AlphaMode::mask, material_.alphaCutoff) +
            number("normal_scale", material_.normalTexture.amount != 1, material_.normalTexture.amount) +
            number("occlusion_strength", material_.occlusionTexture.amount != 1, material_.occlusionTexture.amount);
        text += element("tint", colorMap ? colorText(material_.baseColor) : "");
        text += element("emission_tint", emissionMap ? colorText(emission()) : "");
        text += element("metallic_roughness", texture("metal", material_.metallicRoughnessTexture));
        return text + element("occlusion", texture("occlusion", material_.occlusionTexture));
    }

    const Scene& scene_;
    std::string prefix_;
    bool textures_;
    std::map<ImageId, std::string> ids_;
    FileNames names_;
    std::string images_, effects_, materials_;
    /// The material in hand, and the parameters of its effect.
    Material material_;
    std::string parameters_;
};

/// The surfaces of a model that COLLADA can hold.
std::vector<const Surface*> surfacesOf(const Snapshot::Model& model) {
    std::vector<const Surface*> surfaces;
    for (const Surface& surface : model.surfaces)
        if (surface.topology != Topology::points)
            surfaces.push_back(&surface);
    return surfaces;
}

/// Adds one array of all the surfaces as a <source>. Those that lack it get zeros, so that one index serves all arrays.
template <class Owner, class Vector>
void addSource(std::string& text, const std::string& id, std::span<const Surface* const> surfaces,
               std::vector<Vector> Owner::* array, std::string_view params) {
    size_t count = 0;
    for (const Surface* surface : surfaces)
        count += surface->positions.size();
    if (std::ranges::all_of(surfaces, [&](const Surface* surface) { return (surface->*array).empty(); }))
        return;
    text += fmt::format("\n<source id=\"{0}\"><float_array id=\"{0}-array\" count=\"{1}\">", id, count * params.size());
    const size_t start = text.size();
    for (const Surface* surface : surfaces)
        for (size_t vertex = 0; vertex < surface->positions.size(); ++vertex)
            appendVector(text, (surface->*array).empty() ? Vector(0) : (surface->*array)[vertex]);
    // Some readers stumble over a list that starts with a space.
    text.erase(start, 1);
    text += fmt::format(R"(</float_array><technique_common><accessor source="#{}-array" count="{}" stride="{}">)", id,
                        count, params.size());
    for (const char name : params)
        text += fmt::format(R"(<param name="{}" type="float"/>)", name);
    text += "</accessor></technique_common></source>";
}

/// `first` is the place of its first vertex in the sources.
void addList(std::string& text, const std::string& id, const Surface& surface, size_t first, size_t material) {
    const std::string_view kind = surface.topology == Topology::lines ? "lines" : "triangles";
    text += fmt::format("\n<{} count=\"{}\" material=\"material{}\">", kind, surface.indices.size() / surface.corners(),
                        material);
    const auto input = [&](bool lacking, std::string_view semantic, std::string_view source,
                           std::string_view set = "") {
        if (!lacking)
            text += fmt::format(R"(<input semantic="{}" source="#{}-{}" offset="0"{}/>)", semantic, id, source, set);
    };
    input(false, "VERTEX", "vertices");
    input(surface.normals.empty(), "NORMAL", "normals");
    input(surface.texCoords.empty(), "TEXCOORD", "uv0", R"( set="0")");
    input(surface.otherTexCoords.empty(), "TEXCOORD", "uv1", R"( set="1")");
    input(surface.colors.empty(), "COLOR", "colors", R"( set="0")");
    text += "<p>";
    for (const uint32_t index : surface.indices) {
        appendNumber(text, first + index);
        text += ' ';
    }
    text.pop_back();
    text += fmt::format("</p></{}>", kind);
}

/// A model's <geometry>, and what a node holds to draw it. Both are empty if it has only points.
struct Model {
    std::string geometry, instance;
};

Model modelText(const Snapshot& snapshot, size_t number) {
    const std::vector<const Surface*> surfaces = surfacesOf(snapshot.models[number]);
    if (surfaces.empty())
        return {};
    const std::string id = fmt::format("mesh{}", number);
    std::string text = fmt::format("\n<geometry id=\"{}\" name={}><mesh>", id, xmlQuoted(snapshot.models[number].name));
    addSource(text, id + "-positions", surfaces, &Surface::positions, "XYZ");
    addSource(text, id + "-normals", surfaces, &Surface::normals, "XYZ");
    addSource(text, id + "-uv0", surfaces, &Surface::texCoords, "ST");
    addSource(text, id + "-uv1", surfaces, &Surface::otherTexCoords, "ST");
    addSource(text, id + "-colors", surfaces, &Surface::colors, "RGBA");
    text += fmt::format(
        "\n<vertices id=\"{0}-vertices\"><input semantic=\"POSITION\" source=\"#{0}-positions\"/></vertices>", id);
    // By their material, whether they have each set.
    std::map<size_t, std::array<bool, 2>> bound;
    size_t first = 0;
    for (const Surface* surface : surfaces) {
        const size_t material = snapshot.positionOf(surface->material);
        addList(text, id, *surface, first, material);
        first += surface->positions.size();
        bound[material] = {bound[material][0] || !surface->texCoords.empty(),
                           bound[material][1] || !surface->otherTexCoords.empty()};
    }
    std::string instance = fmt::format(R"(<instance_geometry url="#{}"><bind_material><technique_common>)", id);
    for (const auto& [material, sets] : bound) {
        instance += fmt::format(R"(<instance_material symbol="material{0}" target="#material{0}">)", material);
        for (size_t set = 0; set < sets.size(); ++set)
            if (sets[set])
                instance += fmt::format(
                    R"(<bind_vertex_input semantic="UV{0}" input_semantic="TEXCOORD" input_set="{0}"/>)", set);
        instance += "</instance_material>";
    }
    text += "</mesh></geometry>";
    return {std::move(text), instance + "</technique_common></bind_material></instance_geometry>"};
}

void addNodes(std::string& text, const Snapshot& snapshot, std::span<const Model> models) {
    // The roots come last.
    std::vector<std::vector<size_t>> children(snapshot.items.size() + 1);
    for (size_t index = snapshot.items.size(); index-- > 0;)
        children[snapshot.items[index].parent.value_or(snapshot.items.size())].push_back(index);
    for (std::vector<size_t> open{snapshot.items.size()}; !open.empty();) {
        if (children[open.back()].empty()) {
            open.pop_back();
            text += open.empty() ? "" : "</node>";
            continue;
        }
        const size_t index = children[open.back()].back();
        children[open.back()].pop_back();
        open.push_back(index);
        const Snapshot::Item& item = snapshot.items[index];
        std::string numbers;
        for (int row = 0; row < 4; ++row)
            appendVector(numbers, glm::transpose(item.local)[row]);
        text += fmt::format("\n<node id=\"node{}\" name={}><matrix sid=\"transform\">{}</matrix>{}", index,
                            xmlQuoted(item.name), numbers.substr(1), item.model ? models[*item.model].instance : "");
    }
}

} // namespace

process::Exported write(const Scene& scene, const Path& path, const WriteOptions& /*options*/, Notes& notes) {
    const Snapshot snapshot(scene);
    noteLosses(scene, snapshot, "DAE",
               {.hierarchy = true,
                .nearestFilters = true,
                .lines = true,
                .vertexColors = true,
                .materials = true,
                .maps = canHaveSideFiles(path) ? Maps::all : Maps::none,
                .sidesAndCutoffs = true},
               notes);
    Effects effects(scene, path);
    for (size_t number = 0; number < snapshot.materials.size(); ++number)
        effects.add(snapshot.materials[number], number);
    std::vector<Model> models(snapshot.models.size());
    parallelFor(models.size(), 1, [&](size_t number) { models[number] = modelText(snapshot, number); });

    // The dates are required, and the same scene must give the same bytes.
    std::string text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                       R"(<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>)"
                       "<contributor><authoring_tool>scene-tools</authoring_tool></contributor>"
                       "<created>1970-01-01T00:00:00</created><modified>1970-01-01T00:00:00</modified>"
                       R"(<unit name="meter" meter="1"/><up_axis>Y_UP</up_axis></asset>)" +
                       effects.libraries();
    if (std::ranges::any_of(models, [](const Model& model) { return !model.geometry.empty(); })) {
        text += "\n<library_geometries>";
        for (Model& model : models)
            text += std::string(std::move(model.geometry));
        text += "</library_geometries>";
    }
    text += "\n<library_visual_scenes><visual_scene id=\"scene\">";
    addNodes(text, snapshot, models);
    text +=
        "</visual_scene></library_visual_scenes>\n<scene><instance_visual_scene url=\"#scene\"/></scene></COLLADA>\n";
    return {Bytes::owning(std::move(text)), std::move(effects.files)};
}

} // namespace scene::dae
