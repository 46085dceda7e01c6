#include "formats/gltf/references.h"

#include "formats/json/writer.h"

#include <algorithm>
#include <charconv>

namespace scene::gltf {
namespace {

/// A path inside one object. `*` is any name or element, `*Texture` any name that ends so, `@NAME` is
/// `extensions/NAME`, and a leading `**` is any depth.
struct Place {
    Kind owner;
    std::string_view path;
    Kind target;
};

/// As an owner: any object. As a target: what the string there, a JSON pointer, leads to.
constexpr auto any = static_cast<Kind>(UINT8_MAX);

using enum Kind;

constexpr std::array places = std::to_array<Place>({
    {stage, "nodes/*", node},
    {stage, "@KHR_audio_emitter/emitters/*", emitter},
    {stage, "@EXT_lights_image_based/light", imageLight},

    {node, "children/*", node},
    {node, "mesh", mesh},
    {node, "skin", skin},
    {node, "camera", camera},
    {node, "@MSFT_lod/ids/*", node},
    {node, "@KHR_lights_punctual/light", light},
    {node, "@KHR_audio_emitter/emitter", emitter},
    {node, "@KHR_audio_emitter/emitters/*", emitter},
    {node, "@EXT_mesh_gpu_instancing/attributes/*", accessor},
    {node, "@EXT_instance_features/featureIds/*/propertyTable", propertyTable},
    {node, "@EXT_structural_metadata/propertyTable", propertyTable},

    {mesh, "primitives/*/attributes/*", accessor},
    {mesh, "primitives/*/indices", accessor},
    {mesh, "primitives/*/material", material},
    {mesh, "primitives/*/targets/*/*", accessor},
    {mesh, "primitives/*/@KHR_draco_mesh_compression/bufferView", view},
    {mesh, "primitives/*/@KHR_materials_variants/mappings/*/material", material},
    {mesh, "primitives/*/@KHR_materials_variants/mappings/*/variants/*", variant},
    {mesh, "primitives/*/@CESIUM_primitive_outline/indices", accessor},
    {mesh, "primitives/*/@EXT_mesh_features/featureIds/*/texture/index", texture},
    {mesh, "primitives/*/@EXT_mesh_features/featureIds/*/propertyTable", propertyTable},
    {mesh, "primitives/*/@EXT_structural_metadata/propertyTextures/*", propertyTexture},
    {mesh, "primitives/*/@EXT_structural_metadata/propertyAttributes/*", propertyAttribute},

    {material, "**/*Texture/index", texture},
    {material, "@MSFT_lod/ids/*", material},
    {texture, "sampler", sampler},
    {texture, "source", image},
    {texture, "extensions/*/source", image},
    {image, "bufferView", view},

    {skin, "joints/*", node},
    {skin, "skeleton", node},
    {skin, "inverseBindMatrices", accessor},
    {animation, "channels/*/target/node", node},
    {animation, "channels/*/target/@KHR_animation_pointer/pointer", any},
    {animation, "samplers/*/input", accessor},
    {animation, "samplers/*/output", accessor},

    {accessor, "bufferView", view},
    {accessor, "sparse/*/bufferView", view},
    {view, "buffer", buffer},
    {view, "@EXT_meshopt_compression/buffer", buffer},
    {view, "@KHR_meshopt_compression/buffer", buffer},

    {emitter, "sources/*", sound},
    {sound, "audio", audio},
    {audio, "bufferView", view},
    {propertyTable, "properties/*/values", view},
    {propertyTable, "properties/*/arrayOffsets", view},
    {propertyTable, "properties/*/stringOffsets", view},
    {propertyTexture, "properties/*/index", texture},
    {imageLight, "specularImages/*/*", image},

    {root, "scene", stage},
    {any, "**/@KHR_xmp_json_ld/packet", packet},
});

/// Extensions that are known although `places` does not name them: they hold no index, or only a material's
/// `*Texture/index` or a texture's `source`.
constexpr std::array otherKnownExtensions = std::to_array<std::string_view>({
    "ADOBE_materials_clearcoat_specular",
    "ADOBE_materials_clearcoat_tint",
    "ADOBE_materials_thin_transparency",
    "AGI_articulations",
    "AGI_stk_metadata",
    "CESIUM_RTC",
    "EXT_materials_bump",
    "EXT_texture_astc",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "FB_geometry_metadata",
    "GODOT_single_root",
    "KHR_gaussian_splatting",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_packing_normalRoughnessMetallic",
    "MSFT_packing_occlusionRoughnessMetallic",
    "MSFT_texture_dds",
});

struct Pattern {
    std::vector<std::string_view> steps;
    bool anyDepth = false;
    Kind target = any;

    bool matches(std::span<const std::string_view> path) const {
        if (anyDepth ? path.size() < steps.size() : path.size() != steps.size())
            return false;
        return std::equal(steps.rbegin(), steps.rend(), path.rbegin(),
                          [](std::string_view step, std::string_view name) {
                              return step.front() == '*' ? name.ends_with(step.substr(1)) : step == name;
                          });
    }
};

/// The two tables above, ready for matching.
struct Index {
    std::array<std::vector<Pattern>, kindCount + 1> patterns;
    std::vector<std::string_view> known{otherKnownExtensions.begin(), otherKnownExtensions.end()};

    Index() {
        for (const Place& place : places) {
            Pattern pattern{.target = place.target};
            for (std::string_view rest = place.path; !rest.empty();) {
                const std::string_view step = rest.substr(0, rest.find('/'));
                rest.remove_prefix(std::min(rest.size(), step.size() + 1));
                if (step == "**")
                    pattern.anyDepth = true;
                else if (step.starts_with('@'))
                    pattern.steps.insert(pattern.steps.end(), {"extensions", known.emplace_back(step.substr(1))});
                else
                    pattern.steps.push_back(step);
            }
            for (size_t owner = 0; owner < patterns.size(); ++owner)
                if (place.owner == any || owner == static_cast<size_t>(place.owner))
                    patterns[owner].push_back(pattern);
        }
    }
};

const Index& index() {
    static const Index built;
    return built;
}

std::optional<uint32_t> asIndex(const Json& value) {
    const double number = value.number();
    const bool fits = value.isNumber() && number >= 0 && number < UINT32_MAX && number == static_cast<uint32_t>(number);
    return fits ? std::optional(static_cast<uint32_t>(number)) : std::nullopt;
}

/// The whole numbers in `top`, and the indices in its JSON pointers, outside the values that `skips` picks.
std::vector<uint32_t> numbersIn(const Json& top, const std::function<bool(const Json&)>& skips) {
    std::vector<uint32_t> indices;
    // A value's descendants follow it in memory.
    for (const Json* value = &top; value != top.end().value; ++value) {
        if (skips(*value))
            value = value->end().value - 1;
        else if (const auto index = asIndex(*value))
            indices.push_back(*index);
        else if (const auto pointer = splitPointer(value->string()))
            indices.push_back(pointer->first.index);
    }
    return indices;
}

class Search {
public:
    Search(Kind kind, const Json& object) : patterns_(index().patterns[static_cast<size_t>(kind)]), object_(object) {
        path_.reserve(12);
        visit(object);
    }

    Mentions found;

private:
    /// In these objects the names are the user's, and "extras" or "extensions" among them mean nothing.
    bool inDictionary() const {
        constexpr std::array<std::string_view, 4> dictionaries{"attributes", "properties", "classes", "enums"};
        return !path_.empty() &&
               std::find(dictionaries.begin(), dictionaries.end(), path_.back()) != dictionaries.end();
    }

    void visit(const Json& container) {
        for (const Json& value : container) {
            if (value.key() == "extras" && !inDictionary())
                continue;
            if (value.key() == "extensions" && value.isObject() && !inDictionary())
                for (const Json& extension : value)
                    noteExtension(extension);
            path_.push_back(value.key());
            if (value.isObject() || value.isArray())
                visit(value);
            else if (value.type() != JsonType::null)
                match(value);
            path_.pop_back();
        }
    }

    void noteExtension(const Json& extension) {
        const std::vector<std::string_view>& known = index().known;
        found.extensions.push_back(
            {extension.key(), &extension, std::find(known.begin(), known.end(), extension.key()) != known.end()});
    }

    /// Wildcards also reach into extensions that nobody has described, where a `source` may be anything.
    bool inUnknownExtension(const Json& value) const {
        return std::any_of(found.extensions.begin(), found.extensions.end(), [&](const ExtensionUse& use) {
            return !use.known && use.value <= &value && &value < use.value->end().value;
        });
    }

    void match(const Json& value) {
        const auto pattern =
            std::find_if(patterns_.begin(), patterns_.end(), [&](const Pattern& each) { return each.matches(path_); });
        if (pattern == patterns_.end())
            return;
        if (pattern->target == any) {
            if (const auto pointer = splitPointer(value.string()))
                found.references.push_back({pointer->first, &value});
        } else if (const auto number = asIndex(value)) {
            found.references.push_back({{pattern->target, *number}, &value});
        } else if (!inUnknownExtension(value)) {
            throw Error("{}: must be an index, not {:.40}", pointerTo(object_, value), value.text());
        }
    }

    const std::vector<Pattern>& patterns_;
    const Json& object_;
    std::vector<std::string_view> path_;
};

} // namespace

Mentions findMentions(Kind kind, const Json& object) {
    return Search(kind, object).found;
}

std::string remap(const Json& object, const Mentions& mentions, const std::function<uint32_t(Address)>& newIndex) {
    std::string text;
    const char* copied = object.text().data();
    for (const Reference& reference : mentions.references) {
        const Address target{reference.target.kind, newIndex(reference.target)};
        if (target == reference.target)
            continue;
        const std::string_view old = reference.value->text();
        text.append(copied, old.data());
        copied = old.data() + old.size();
        if (reference.isPointer())
            JsonWriter(text).value(pointerOf(target).append(splitPointer(reference.value->string())->second));
        else
            JsonWriter(text).value(target.index);
    }
    return text.append(copied, object.text().data() + object.text().size());
}

std::vector<uint32_t> possibleIndices(const ExtensionUse& extension) {
    return numbersIn(*extension.value, [](const Json& /*value*/) { return false; });
}

std::vector<uint32_t> unexplainedIndices(const ExtensionUse& extension, std::span<const Reference> references) {
    return numbersIn(*extension.value, [&](const Json& value) {
        return (value.key().ends_with("Factor") && !value.isObject()) || value.key() == "texCoord" ||
               std::ranges::count(references, &value, &Reference::value) > 0;
    });
}

std::optional<std::pair<Address, std::string_view>> splitPointer(std::string_view pointer) {
    if (!pointer.starts_with('/'))
        return std::nullopt;
    for (const Kind kind : allKinds) {
        std::string prefix = pointerOf({kind, 0});
        prefix.pop_back();
        if (!pointer.starts_with(prefix))
            continue;
        Address address{kind};
        const char* end = pointer.data() + pointer.size();
        const auto [rest, error] = std::from_chars(pointer.data() + prefix.size(), end, address.index);
        if (error == std::errc())
            return std::pair(address, std::string_view(rest, end));
    }
    return std::nullopt;
}

} // namespace scene::gltf
