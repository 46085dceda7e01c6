#include "formats/phong/images.h"

#include "formats/image/codecs.h"

#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <cstring>

namespace scene::phong {
namespace {

/// Normals point up on average, or are of unit length. Heights are grey.
bool pointsUp(const Picture& picture) {
    Vec3 sum(0);
    size_t units = 0;
    for (const Pixel& pixel : picture.pixels) {
        sum += Vec3(pixel);
        const Vec3 normal = Vec3(pixel) / 127.5 - 1.0;
        const bool isGrey = std::abs(normal.x - normal.z) + std::abs(normal.y - normal.z) < 0.2;
        units += !isGrey && normal.z > 0 && std::abs(glm::dot(normal, normal) - 1) < 0.15 ? 1 : 0;
    }
    const Vec3 mean = sum / static_cast<double>(picture.pixels.size());
    return (mean.b > 180 && std::abs(mean.r - 128) < 32 && std::abs(mean.g - 128) < 32) ||
           2 * units > picture.pixels.size();
}

} // namespace

std::optional<Picture> decodePicture(const Bytes& bytes) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
    int width = 0;
    int height = 0;
    int channels = 0;
    if (stbi_info_from_memory(data, size, &width, &height, &channels) == 0)
        return {};
    // A BMP file whose rows start at the top states a negative height.
    const PixelSize extent{static_cast<uint32_t>(width), static_cast<uint32_t>(std::abs(height))};
    checkPictureSize(extent);
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> samples(
        stbi_load_from_memory(data, size, &width, &height, &channels, 4), stbi_image_free);
    if (!samples || extent != PixelSize{static_cast<uint32_t>(width), static_cast<uint32_t>(height)})
        return {};
    Picture picture(extent);
    std::memcpy(picture.pixels.data(), samples.get(), extent.area() * sizeof(Pixel));
    return picture;
}

std::optional<Bytes> Images::encoded(const std::string& reference) const {
    if (embeds(reference))
        return embedded_.at(reference).encoded.get();
    try {
        return readFile(locator_.find(reference));
    } catch (const Error&) {
        return {};
    }
}

std::string Images::describe(const std::string& reference) const {
    return embeds(reference) ? embedded_.at(reference).name : reference;
}

std::string Images::nameOf(const std::string& reference) const {
    const std::string file = describe(reference);
    return Path(file.substr(file.find_last_of("/\\") + 1)).stem().string();
}

std::optional<Picture> Images::pixels(const std::string& reference) const {
    const std::optional<Bytes> bytes = encoded(reference);
    return bytes ? decodePicture(*bytes) : std::nullopt;
}

bool Images::holdsNormals(const std::string& reference) {
    const auto [entry, isNew] = holdNormals_.try_emplace(reference);
    if (const std::optional<Picture> picture = isNew ? pixels(reference) : std::nullopt)
        entry->second = pointsUp(*picture);
    return entry->second;
}

ImageId Images::addPng(const std::string& reference, const Picture& picture) {
    return scene_.images.add(
        {.name = nameOf(reference), .mimeType = "image/png", .data = {.bytes = encodePng(picture)}});
}

ImageId Images::convert(const std::string& reference) {
    const std::optional<Bytes> bytes = encoded(reference);
    const std::string type(bytes ? mediaTypeOf(*bytes) : "");
    if (!bytes || type == "image/png" || type == "image/jpeg" || type == "image/webp") {
        const Resource data = embeds(reference) ? Resource{.bytes = *bytes} : Resource{.uri = reference};
        return scene_.images.add({.name = nameOf(reference), .mimeType = type, .data = data});
    }
    if (const std::optional<Picture> picture = decodePicture(*bytes))
        return addPng(reference, *picture);
    notes_.add(Code::leftOut, "left out the texture '{}', which is not a PNG, JPEG, WebP, TGA, BMP, GIF or PSD picture",
               describe(reference));
    return {};
}

ImageId Images::image(const std::string& reference) {
    const auto [entry, isNew] = images_.try_emplace(reference);
    if (isNew && !reference.empty())
        entry->second = convert(reference);
    return entry->second;
}

ImageId Images::derived(const std::string& key, const std::string& reference,
                        const std::function<std::optional<Picture>()>& make) {
    const auto [entry, isNew] = images_.try_emplace('\n' + key);
    if (const std::optional<Picture> picture = isNew ? make() : std::nullopt)
        entry->second = addPng(reference, *picture);
    return entry->second;
}

std::string Images::changed(const std::string& reference, std::string_view purpose,
                            const std::function<Pixel(Pixel)>& change) {
    std::string key = fmt::format("{}\n{}", purpose, reference);
    if (!embeds(key)) {
        std::optional<Picture> picture = reference.empty() ? std::nullopt : pixels(reference);
        if (!picture)
            return {};
        std::ranges::transform(picture->pixels, picture->pixels.begin(), change);
        embed(key, describe(reference), encodePng(*picture));
    }
    return key;
}

TextureId Images::texture(ImageId image, Wrap wrapS, Wrap wrapT, bool nearest) {
    SamplerId& sampler = samplers_[{wrapS, wrapT, nearest}];
    if (!sampler && (wrapS != Wrap::repeat || wrapT != Wrap::repeat || nearest))
        sampler = scene_.samplers.add(
            {.magFilter = nearest ? Filter::nearest : Filter::unspecified, .wrapS = wrapS, .wrapT = wrapT});
    TextureId& texture = textures_[{image, sampler}];
    if (texture)
        return texture;
    if (scene_.images[image].mimeType != "image/webp")
        return texture = scene_.textures.add({.sampler = sampler, .image = image});
    requireExtension(scene_, "EXT_texture_webp");
    return texture = scene_.textures.add({.sampler = sampler, .webp = image});
}

} // namespace scene::phong
