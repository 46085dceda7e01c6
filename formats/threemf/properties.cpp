#include "formats/threemf/properties.h"

#include "formats/conventions/color.h"
#include "formats/image/codecs.h"
#include "formats/image/image.h"
#include "formats/io/lines.h"
#include "formats/io/locator.h"
#include "formats/threemf/xml.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace scene::threemf {
namespace {

/// Each colour below a texture with alpha takes a picture of its own. Past this, the texture is taken alone.
constexpr size_t mostFlattenedPixels = size_t{1} << 27U;

/// From sRGB `#rrggbb[aa]`.
Vec4 colorOf(pugi::xml_node element, const char* attribute) {
    const std::string_view text = trimmed(element.attribute(attribute).value());
    uint32_t bits = 0;
    if ((text.size() != 7 && text.size() != 9) ||
        std::from_chars(text.begin() + 1, text.end(), bits, 16).ptr != text.end())
        throw Error("'{}' is not a colour", text.substr(0, 40));
    bits = text.size() == 7 ? bits << 8U | 0xFFU : bits;
    const auto channel = [&](unsigned shift) { return (bits >> shift & 0xFFU) / 255.0; };
    return linearColor({channel(24), channel(16), channel(8), channel(0)});
}

Wrap wrapOf(std::string_view style) {
    if (style == "clamp" || style == "none")
        return Wrap::clamp;
    return style == "mirror" ? Wrap::mirror : Wrap::repeat;
}

/// Metal and roughness, from <pbmetallic> or <pbspecular>.
Vec2 pbrOf(pugi::xml_node element) {
    const auto unit = [&](const char* attribute, double otherwise) {
        return element.attribute(attribute) ? std::clamp(numberOf<double>(element, attribute), 0.0, 1.0) : otherwise;
    };
    return {unit("metallicness", unit("metallicfactor", 0)), unit("roughness", 1 - unit("glossiness", 0))};
}

/// Whether the blend is some colour times the texture of the layer at `place`, as glTF would draw it.
bool onlyTints(std::vector<Layer> layers, size_t place, bool onMaterial, bool opaque) {
    const auto with = [&](const Vec4& texel) {
        layers[place].color = texel;
        return blended(layers, onMaterial);
    };
    const Vec4 tint = with(Vec4(1));
    const auto holds = [&](const Vec4& texel, const Vec4& drawn) {
        return glm::distance(with(texel), tint * drawn) < 1e-6;
    };
    const Vec4 faint(0.5, 0.5, 0.5, 0.5);
    return holds({0, 0, 0, 1}, {0, 0, 0, 1}) &&
           (opaque || holds(faint, faint) || (tint.a == 1 && holds(faint, {0.5, 0.5, 0.5, 1})));
}

} // namespace

Properties::Properties(Scene& scene, const Package& package, pugi::xml_node resources, Notes& notes)
    : scene_(scene), package_(package), notes_(notes) {
    // Groups refer to these, which some programs write after them.
    for (const pugi::xml_node resource : resources) {
        const std::string_view kind = localName(resource.name());
        if (kind == "texture2d")
            addImage(resource);
        if (kind == "pbmetallicdisplayproperties" || kind == "pbspeculardisplayproperties")
            for (const pugi::xml_node each : resource)
                pbrs_[resource.attribute("id").as_uint()].push_back(pbrOf(each));
    }
    for (const pugi::xml_node resource : resources)
        if (const std::string_view kind = localName(resource.name());
            kind != "object" && kind != "texture2d" && !pbrs_.contains(resource.attribute("id").as_uint()))
            addResource(resource);
}

void Properties::noteOnce(const std::string& note) {
    if (noted_.insert(note).second)
        notes_.add(Code::approximated, "{}", note);
}

void Properties::addImage(pugi::xml_node element) {
    const std::string path = element.attribute("path").value();
    ImageId& image = imagesByPath_[path];
    if (!image) {
        const Bytes bytes = Bytes::owning(package_.part(path));
        const std::string type(mediaTypeOf(bytes));
        if (type != "image/png" && type != "image/jpeg")
            throw Error("the texture '{}' is not a PNG or a JPEG", path);
        image = scene_.images.add({.name = Path(path).stem(), .mimeType = type, .data = {.bytes = bytes}});
    }
    const auto style = [&](const char* attribute) { return std::string_view(element.attribute(attribute).value()); };
    const Filter filter = style("filter") == "nearest" ? Filter::nearest : Filter::unspecified;
    const SamplerId sampler = scene_.samplers.add({.magFilter = filter,
                                                   .minFilter = filter,
                                                   .wrapS = wrapOf(style("tilestyleu")),
                                                   .wrapT = wrapOf(style("tilestylev"))});
    images_[element.attribute("id").as_uint()] = {scene_.textures.add({.sampler = sampler, .image = image}),
                                                  bytesOf(scene_, image),
                                                  {style("tilestyleu") == "none", style("tilestylev") == "none"}};
}

const Properties::Group& Properties::groupAt(pugi::xml_node user, uint32_t id) const {
    const auto found = groups_.find(id);
    if (found == groups_.end() || found->second.kind == Kind::layers)
        throw Error("<{}> uses {}, which is no group of materials, colours or texture coordinates before it",
                    user.name(), id);
    return found->second;
}

void Properties::readComposites(pugi::xml_node resource, Group& group) const {
    const Group& bases = groupAt(resource, numberOf<uint32_t>(resource, "matid"));
    const std::vector<uint32_t> parts = numbersOf<uint32_t>(resource, "matindices");
    for (const pugi::xml_node composite : resource) {
        std::vector<double> shares = numbersOf<double>(composite, "values");
        shares.resize(parts.size());
        for (double& share : shares)
            share = std::clamp(share, 0.0, 1e30);
        const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
        Vec4& color = group.colors.emplace_back(0);
        for (size_t part = 0; part < parts.size(); ++part)
            color += entry(bases.colors, parts[part], "material") *
                     (sum > 0 ? shares[part] / sum : 1.0 / static_cast<double>(parts.size()));
        color = glm::min(Vec4(Vec4f(color)), 1.0);
        group.names.emplace_back("composite");
    }
}

void Properties::readLayers(pugi::xml_node resource, Group& group) const {
    group.kind = Kind::layers;
    std::string_view methods = resource.attribute("blendmethods").value();
    for (const uint32_t id : numbersOf<uint32_t>(resource, "pids"))
        group.layers.emplace_back(&groupAt(resource, id), !group.layers.empty() && takeWord(methods) == "multiply");
    if (group.layers.empty())
        throw Error("<{}> has no layers", resource.name());
    for (const pugi::xml_node multi : resource)
        group.entries.push_back(numbersOf<uint32_t>(multi, "pindices"));
}

void Properties::addResource(pugi::xml_node resource) {
    const std::string_view kind = localName(resource.name());
    const uint32_t id = resource.attribute("id").as_uint();
    Group group;
    if (kind == "basematerials") {
        for (const pugi::xml_node base : resource) {
            group.names.emplace_back(base.attribute("name").value());
            group.colors.push_back(colorOf(base, "displaycolor"));
        }
    } else if (kind == "compositematerials") {
        readComposites(resource, group);
    } else if (kind == "colorgroup") {
        group.kind = Kind::colors;
        for (const pugi::xml_node color : resource)
            group.colors.push_back(colorOf(color, "color"));
    } else if (kind == "texture2dgroup") {
        const auto image = images_.find(numberOf<uint32_t>(resource, "texid"));
        if (image == images_.end())
            throw Error("<{}> with id {} uses a texture that is not defined", resource.name(), id);
        group.kind = Kind::texture;
        group.image = &image->second;
        for (const pugi::xml_node point : resource)
            group.texCoords.emplace_back(numberOf<float>(point, "u"), 1 - numberOf<float>(point, "v"));
    } else if (kind == "multiproperties") {
        readLayers(resource, group);
    } else {
        return notes_.add(Code::leftOut, "left out the resource <{}> with id {}", kind, id);
    }
    if (const auto found = pbrs_.find(attributeNamed(resource, "displaypropertiesid").as_uint()); found != pbrs_.end())
        group.pbrs = found->second;
    groups_.emplace(id, std::move(group));
}

MaterialId Properties::materialOf(MaterialKey key) {
    const Group* group = key.group;
    if (group && group->kind != Kind::materials) {
        // Colours that have the same metal and roughness share a material.
        const std::vector<Vec2>& all = group->pbrs;
        key.index = key.index < all.size() && all[key.index] != all.front() ? key.index : 0;
    }
    MaterialId& id = materials_[key];
    if (id)
        return id;
    const Vec2 pbr =
        !group || group->pbrs.empty() ? Vec2(0, 1) : group->pbrs[key.index < group->pbrs.size() ? key.index : 0];
    const char* unnamed = key.texture ? "texture" : key.colored ? "colors" : "default";
    return id = scene_.materials.add(
               {.name = group && key.index < group->names.size() ? group->names[key.index] : unnamed,
                .baseColor = key.plain ? group->colors[key.index] : Vec4(1),
                .metallic = pbr[0],
                .roughness = pbr[1],
                .baseColorTexture = {key.texture},
                .alphaMode = key.blends ? AlphaMode::blend : AlphaMode::opaque});
}

/// None past the limit.
TextureId Properties::flatten(const Image& top, const std::vector<Layer>& layers, bool onMaterial, glm::bvec2 border) {
    std::string key = fmt::format("{} {} {}", onMaterial, border.x, border.y);
    for (const Layer& layer : layers)
        key += fmt::format(" {} {} {} {} {} {}", layer.multiplies, fmt::ptr(layer.picture), layer.color.r,
                           layer.color.g, layer.color.b, layer.color.a);
    TextureId& id = flattened_[key];
    if (id || (flattenedPixels_ += extentOf(layers).area()) > mostFlattenedPixels)
        return id;
    const Texture texture = scene_.textures[top.texture];
    const ImageId image = scene_.images.add({.name = scene_.images[texture.image].name,
                                             .mimeType = "image/png",
                                             .data = {.bytes = encodePng(flattened(layers, onMaterial, border))}});
    return id = scene_.textures.add({.sampler = texture.sampler, .image = image});
}

Properties::LayerStack Properties::stackOf(const Group& group, const Indices& indices) {
    const auto indexAt = [&](size_t corner, size_t layer) {
        const std::vector<uint32_t>& places = entry(group.entries, indices[corner], "property");
        return layer < places.size() ? places[layer] : 0;
    };
    LayerStack stack{.bottom = {group.layers.front().first, indexAt(0, 0)}};
    for (size_t layer = 0; layer < group.layers.size(); ++layer) {
        const auto [from, multiplies] = group.layers[layer];
        Image* image = from->image;
        if (image && !image->picture)
            image->opaque = image->picture.emplace(decodeImage(image->encoded)).opaque();
        std::array<Vec2f, 3> texCoords{};
        for (size_t corner = 0; corner < 3; ++corner) {
            stack.corners[corner].push_back(
                image ? Layer{Vec4(1), multiplies, &*image->picture, image->ends}
                      : Layer{entry(from->colors, indexAt(corner, layer), "colour"), multiplies});
            texCoords[corner] = image ? entry(from->texCoords, indexAt(corner, layer), "texture coordinate") : Vec2f(0);
        }
        if (!image)
            continue;
        stack.aligned = stack.aligned && (!stack.top || stack.texCoords == texCoords);
        stack.texCoords = texCoords;
        stack.top = image;
        stack.topLayer = layer;
        ++stack.textures;
    }
    return stack;
}

/// glTF has a colour for each vertex times one texture. Layers that come to more are flattened into a picture.
Appearance Properties::layered(const LayerStack& stack) {
    MaterialKey key = stack.bottom;
    const bool onMaterial = key.group->kind == Kind::materials;
    key.blends = onMaterial && stack.corners[0].front().color.a < 1;
    const glm::bvec2 border = stack.top ? stack.top->ends : glm::bvec2(false);
    const auto tints = [&](const std::vector<Layer>& layers) {
        return onlyTints(layers, stack.topLayer, onMaterial, stack.top->opaque && !border.x && !border.y);
    };
    Appearance appearance{.texCoords = stack.top ? std::optional(stack.texCoords) : std::nullopt};
    if (stack.top && (stack.textures > 1 || border.x || border.y || !std::ranges::all_of(stack.corners, tints))) {
        const auto even = [&](const std::vector<Layer>& layers) {
            return std::ranges::equal(layers, stack.corners[0], {}, &Layer::color, &Layer::color);
        };
        key.texture = flatten(*stack.top, stack.corners[0], onMaterial, border);
        if (!key.texture || !stack.aligned || !std::ranges::all_of(stack.corners, even))
            noteOnce(
                "some layers of colours and textures are only approximated, since glTF has one texture for a colour");
    }
    if (key.texture) {
        const PixelSize extent = extentOf(stack.corners[0]);
        const Vec2f size(extent.width, extent.height);
        for (Vec2f& point : *appearance.texCoords)
            point = (point * size + Vec2f(border)) / (size + 2.0F * Vec2f(border));
    } else {
        key.texture = stack.top ? stack.top->texture : TextureId();
        key.colored = true;
        std::ranges::transform(stack.corners, appearance.colors.emplace().begin(),
                               [&](const std::vector<Layer>& layers) { return Vec4f(blended(layers, onMaterial)); });
    }
    appearance.material = materialOf(key);
    return appearance;
}

Appearance Properties::appearance(uint32_t id, const Indices& indices) {
    const auto found = groups_.find(id);
    if (found == groups_.end()) {
        if (id != 0)
            noteOnce(fmt::format("some triangles are white, since they use {}, which is no group of properties", id));
        return {materialOf({})};
    }
    const Group& group = found->second;
    if (group.kind == Kind::layers)
        return layered(stackOf(group, indices));
    MaterialKey key{&group, indices[0]};
    Appearance appearance;
    if (group.kind == Kind::materials) {
        key.plain = true;
        key.blends = entry(group.colors, indices[0], "material").a < 1;
    } else if (group.kind == Kind::colors) {
        key.colored = true;
        // Alpha counts only in a layer.
        std::ranges::transform(indices, appearance.colors.emplace().begin(),
                               [&](uint32_t index) { return Vec4f(Vec3(entry(group.colors, index, "colour")), 1); });
    } else {
        key.texture = group.image->texture;
        std::ranges::transform(indices, appearance.texCoords.emplace().begin(),
                               [&](uint32_t index) { return entry(group.texCoords, index, "texture coordinate"); });
    }
    appearance.material = materialOf(key);
    return appearance;
}

} // namespace scene::threemf
