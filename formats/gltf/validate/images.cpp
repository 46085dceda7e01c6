#include "formats/gltf/validate/checks.h"
#include "formats/image/header.h"
#include "formats/image/image.h"

#include <bit>

namespace scene::gltf::rules {
namespace {

/// The extensions that let a texture take an image of another type.
constexpr std::array imageExtensions = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"EXT_texture_webp", "image/webp"}, {"KHR_texture_basisu", "image/ktx2"}});

constexpr std::string_view coreTypes = "image/jpeg image/png";

/// The PNG chunks whose length is fixed.
constexpr std::array pngChunkSizes = std::to_array<std::pair<std::string_view, size_t>>(
    {{"IHDR", 13}, {"cHRM", 32}, {"gAMA", 4}, {"pHYs", 9}, {"sRGB", 1}});

/// Like `mediaTypeOf`, but it takes the whole of a signature and some bytes after it, as the Khronos validator does.
std::string_view imageTypeOf(const Bytes& bytes) {
    constexpr size_t shortest = 14;
    const std::string_view type = mediaTypeOf(bytes);
    const std::string_view text = asText(bytes);
    const bool whole = text.size() >= shortest && (type != "image/png" || text.substr(6, 2) == "\x1a\n") &&
                       (type != "image/webp" || text.substr(12, 2) == "VP");
    return whole ? type : "";
}

// These two walk an image's header, up to its pixels. They return whether it is all there, and throw Error if it is
// malformed.

bool walkPng(const Header& png) {
    // By colour type, the bit depths that it allows, added up.
    constexpr std::array<uint32_t, 7> depths{31, 0, 24, 15, 24, 0, 24};
    for (size_t offset = 8; offset + 8 <= png.bytes.size();) {
        const std::string_view type = asText(png.bytes).substr(offset + 4, 4);
        const size_t size = png.big32(offset);
        if ((offset == 8) != (type == "IHDR"))
            throw Error("the PNG does not start with its one header chunk");
        const auto* fixed = std::ranges::find(pngChunkSizes, type, &std::pair<std::string_view, size_t>::first);
        if (fixed != pngChunkSizes.end() ? size != fixed->second : size > INT32_MAX)
            throw Error("the PNG's chunk at byte {} cannot have {} bytes", offset, size);
        if (type == "IEND")
            throw Error("the PNG has no pixels");
        if (type == "IDAT") {
            if (png.byte(25) >= depths.size() || !std::has_single_bit(png.byte(24)) ||
                (depths.at(png.byte(25)) & png.byte(24)) == 0)
                throw Error("PNG has no colour type {} with {} bits", png.byte(25), png.byte(24));
            return true;
        }
        offset += size + 12;
    }
    return false;
}

bool walkJpeg(const Header& jpeg) {
    for (size_t offset = 2; offset + 4 <= jpeg.bytes.size();) {
        const uint32_t marker = jpeg.byte(offset + 1);
        if (jpeg.byte(offset) != 0xFF)
            throw Error("the JPEG has no marker at byte {}", offset);
        if (marker == 0xFF || marker == 0x01 || (marker >= 0xD0 && marker <= 0xD9)) {
            offset += marker == 0xFF ? 1 : 2; // Padding, or a marker without a segment.
            continue;
        }
        const size_t size = jpeg.big16(offset + 2);
        if (size < 2)
            throw Error("the JPEG's segment at byte {} is shorter than its own length field", offset);
        offset += 2 + size;
        if ((marker & 0xF0U) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC)
            return offset <= jpeg.bytes.size();
    }
    return false;
}

/// Returns whether the header is valid.
bool checkImageHeader(const Cursor& image, const Bytes& bytes, std::string_view type) {
    constexpr size_t shortestOtherHeader = 30;
    try {
        const bool whole = type == "image/png"    ? walkPng({bytes})
                           : type == "image/jpeg" ? walkJpeg({bytes})
                                                  : bytes.size() >= shortestOtherHeader;
        if (!whole) {
            image.report("IMAGE_UNEXPECTED_EOS");
            return false;
        }
        const std::optional<PixelSize> size = imageSize(bytes);
        if (!size)
            throw Error("the image's header states no size");
        if (!std::has_single_bit(size->width) || !std::has_single_bit(size->height))
            image.report("IMAGE_NPOT_DIMENSIONS", size->width, size->height);
        return true;
    } catch (const Error& failure) {
        image.report("IMAGE_DATA_INVALID", failure.what());
        return false;
    }
}

std::optional<Content> contentOf(Storage& storage, const Cursor& image, const Files& files) {
    const Cursor reference = image["bufferView"];
    if (image->isObject() && wholeNumber(*reference).has_value() == image["uri"]->isString())
        image.report("ONE_OF_MISMATCH", "bufferView", "uri");
    const auto index = storage.document().resolve(Kind::view, *reference);
    if (!index)
        return files.open(image["uri"]);
    const ViewId view(*index);
    storage.use(reference, view, Usage::image);
    if (storage.scene().views[view].stride != 0)
        reference.report("IMAGE_BUFFER_VIEW_WITH_BYTESTRIDE");
    const std::optional<Bytes> bytes = storage.bytesOf(view);
    return bytes ? std::optional(Content{*bytes}) : std::nullopt;
}

/// Returns the image's media type, or nothing if nothing tells.
std::optional<std::string_view> checkImage(Storage& storage, const Cursor& image, const Files& files,
                                           std::string_view allowed) {
    const Cursor mimeType = image["mimeType"];
    const auto claimed = mimeType->isString() ? std::optional(mimeType->string()) : std::nullopt;
    if (claimed && !isAmong(*claimed, allowed))
        mimeType.report("VALUE_NOT_IN_LIST", mimeType.excerpt(), allowed);
    const std::optional<Content> content = contentOf(storage, image, files);
    if (!content)
        return claimed;

    const std::string_view type = imageTypeOf(content->bytes);
    const bool known = isAmong(type, allowed) || type == "image/webp";
    if (content->mediaType && (*content->mediaType != type || !known))
        image["uri"].report("INVALID_URI",
                            fmt::format("the data URI holds {}, but claims '{}'",
                                        known ? type : "no image that glTF allows", *content->mediaType));
    if (!known) {
        image.report("IMAGE_UNRECOGNIZED_FORMAT");
        return claimed;
    }
    if (!checkImageHeader(image, content->bytes, type))
        return claimed;
    if (!isAmong(type, allowed))
        image.report("IMAGE_NON_ENABLED_MIME_TYPE", type);
    if (claimed && claimed != type)
        image[image["uri"] ? "uri" : "bufferView"].report("IMAGE_MIME_TYPE_INVALID", type, mimeType.excerpt());
    // Published files name KTX2 images as a texture's plain source, and the Khronos validator lets them.
    return !claimed && type != "image/ktx2" ? type : claimed;
}

} // namespace

void checkImages(Storage& storage, const Files& files) {
    const Document& document = storage.document();
    std::string allowed(coreTypes);
    for (const auto& [extension, type] : imageExtensions)
        if (document.declares(extension))
            allowed.append(" ").append(type);
    std::vector<std::optional<std::string_view>> types;
    document.forEach(Kind::image, [&](const Cursor& at) { types.push_back(checkImage(storage, at, files, allowed)); });

    const auto checkSource = [&](const Cursor& source, std::string_view wanted) {
        const auto image = document.resolve(Kind::image, *source);
        if (const auto type = image ? types[*image] : std::nullopt; type && !isAmong(*type, wanted))
            source.report("TEXTURE_INVALID_IMAGE_MIME_TYPE", *type, fmt::format("one of ({})", wanted));
    };
    document.forEach(Kind::texture, [&](const Cursor& texture) {
        checkSource(texture["source"], coreTypes);
        for (const auto& [extension, type] : imageExtensions)
            if (document.declares(extension))
                checkSource(texture["extensions"][extension]["source"], type);
    });
}

} // namespace scene::gltf::rules
