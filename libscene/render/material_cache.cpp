#include "libscene/render/material_cache.h"

#include "libscene/query/accessor.h"
#include "libscene/query/deform.h"
#include "libscene/render/queue.h"

#include <algorithm>
#include <utility>

namespace scene::render {
namespace {

MaterialId materialUnder(const Primitive& primitive, VariantId variant) {
    for (const VariantMapping& mapping : primitive.variants)
        if (std::find(mapping.variants.begin(), mapping.variants.end(), variant) != mapping.variants.end())
            return mapping.material;
    return primitive.material;
}

/// Empty if the primitive has no such attribute.
template <class T>
Array<T> attribute(const Scene& scene, const Part& part, const std::string& semantic,
                   std::unordered_map<AccessorId, Array<T>>& cache, Array<T> (*read)(const Scene&, AccessorId)) {
    const AccessorId accessor = findAttribute(part.primitive->attributes, semantic);
    if (!accessor)
        return {};
    Array<T>& values = cache[accessor];
    if (values.empty())
        values = read(scene, accessor);
    if (values.size() < part.shape->positions.size())
        throw Error("accessor {}: {} has {} values for {} positions", accessor.index, semantic, values.size(),
                    part.shape->positions.size());
    return values;
}

bool morphsAttributes(const Primitive& primitive) {
    return std::ranges::any_of(primitive.targets, [](const Attributes& target) {
        return std::ranges::any_of(target, [](const Attribute& offsets) {
            return offsets.semantic == "COLOR_0" || offsets.semantic.starts_with("TEXCOORD_");
        });
    });
}

std::string describe(const Scene& scene, ImageId id) {
    const Image& image = scene.images[id];
    const std::string& name = image.data.uri.empty() || image.data.uri == "data:" ? image.name : image.data.uri;
    return name.empty() ? fmt::format("image {}", id.index) : fmt::format("image {} '{}'", id.index, name);
}

} // namespace

MaterialCache::MaterialCache(const Scene& scene, ImageDecoder decoder, VariantId variant)
    : scene_(scene), decoder_(std::move(decoder)), variant_(variant) {}

void MaterialCache::follow(const Scene& posed) {
    morphed_.clear();
    if (std::exchange(posed_, &posed) != &scene_ || &posed != &scene_) {
        bindings_.clear();
        materials_.clear();
    }
}

const MaterialBinding& MaterialCache::bind(const Part& part, std::span<const double> morphWeights) {
    const MaterialBinding& plain = unmorphed(part);
    if (morphWeights.empty() || !morphsAttributes(*part.primitive))
        return plain;
    const auto [entry, added] =
        morphed_.try_emplace({part.primitive, std::vector(morphWeights.begin(), morphWeights.end())}, plain);
    MaterialBinding& binding = entry->second;
    if (added) {
        morph(scene_, *part.primitive, morphWeights, "COLOR_0", binding.colors);
        for (size_t map = 0; map < binding.texCoords.size(); ++map)
            morph(scene_, *part.primitive, morphWeights,
                  "TEXCOORD_" + std::to_string(binding.material->maps[map].texCoord), binding.texCoords[map]);
    }
    return binding;
}

const MaterialBinding& MaterialCache::unmorphed(const Part& part) {
    if (const auto known = bindings_.find(part.primitive); known != bindings_.end())
        return known->second;
    MaterialBinding binding{&material(materialUnder(*part.primitive, variant_))};
    for (const TextureMap& map : binding.material->maps)
        binding.texCoords.push_back(
            attribute(scene_, part, "TEXCOORD_" + std::to_string(map.texCoord), texCoords_, readVec2));
    binding.colors = attribute(scene_, part, "COLOR_0", colors_, readVec4);
    if (part.shape->topology != Topology::triangles && binding.colors.empty() &&
        binding.material->source == &defaultMaterial_)
        binding.material = &bareLines_;
    return bindings_.emplace(part.primitive, std::move(binding)).first->second;
}

const ShadingMaterial& MaterialCache::material(MaterialId id) {
    const auto [entry, added] = materials_.try_emplace(id);
    if (added) {
        const Material& source = id ? posed_->materials[id] : defaultMaterial_;
        entry->second = prepareMaterial(source, id ? imageUsesOf(*posed_, id) : std::vector<ImageUse>(),
                                        [this](const ImageUse& use) { return texture(use); });
        for (const std::string& extension : source.extensions)
            if (extension == "MSFT_lod")
                note("materials are drawn at their finest detail level; only nodes' levels (MSFT_lod) are switched");
            else if (!drawsExtension(extension))
                note(fmt::format("the material extension {} is not drawn", extension));
    }
    return entry->second;
}

const std::optional<Mipmap>* MaterialCache::texture(const ImageUse& use) {
    const bool ktx2 = use.image && (use.image == scene_.textures[use.texture].ktx2 ||
                                    asText(bytesOf(scene_, use.image)).starts_with("\xABKTX 20"));
    if (!use.image || ktx2) {
        lacksTextures_ = true;
        note(ktx2 ? "KTX2 textures (KHR_texture_basisu) without a fallback image are not drawn; their "
                    "materials' factors are used alone"
                  : "textures without a PNG, JPEG or WebP image are not drawn");
        return nullptr;
    }
    return &images_[{use.image, use.colorSpace}];
}

void MaterialCache::decodeImages() {
    std::vector<std::pair<const ImageKey, std::optional<Mipmap>>*> missing;
    std::vector<size_t> sizes;
    for (auto& entry : images_) {
        if (!entry.second) {
            missing.push_back(&entry);
            sizes.push_back(bytesOf(scene_, entry.first.first).size());
        }
    }
    std::vector<std::optional<Error>> failures(missing.size());
    std::vector<std::string> damages(missing.size());
    Queue queue(sizes);
    queue.serve([&] {
        while (const std::optional<size_t> index = queue.take()) {
            auto& [key, mipmap] = *missing[*index];
            try {
                Picture picture = decoder_(bytesOf(scene_, key.first));
                damages[*index] = picture.damage;
                mipmap.emplace(std::move(picture), key.second);
            } catch (const Error& error) {
                failures[*index] = error;
            }
        }
    });
    for (size_t index = 0; index < missing.size(); ++index) {
        const ImageId image = missing[index]->first.first;
        if (const std::optional<Error>& failure = failures[index])
            throw failure->within(describe(scene_, image));
        if (!damages[index].empty())
            note(
                fmt::format("{} is damaged, and drawn as far as it goes: {}", describe(scene_, image), damages[index]));
    }
}

void MaterialCache::note(std::string_view text) {
    const Diagnostic note(Code::leftOut, {}, text);
    constexpr size_t mostNotes = 100;
    if (notes_.size() < mostNotes && std::find(notes_.begin(), notes_.end(), note) == notes_.end())
        notes_.push_back(note);
}

} // namespace scene::render
