#include "formats/image/codecs.h"
#include "formats/image/header.h"
#include "libscene/base/error.h"

#include <glm/vec3.hpp>
#include <turbojpeg.h>

#include <algorithm>

namespace scene {
namespace {

constexpr int quality = 92;

using Handle = std::unique_ptr<void, decltype(&tjDestroy)>;

/// What pixels hold before they are decoded. libjpeg's status does not tell how far it got.
constexpr Pixel unwritten(1, 254, 2, 3);

/// libjpeg warns both of stray bytes and of pixels that are missing or damaged.
bool harmless(std::string_view message) {
    return message.find("extraneous bytes") != std::string_view::npos || message.starts_with("Warning: unknown JFIF") ||
           message.starts_with("Invalid SOS parameters") || message.starts_with("Unknown Adobe");
}

/// Whether every row was written. Sets the picture's `damage`.
bool decompress(std::span<const std::byte> encoded, TJPF format, Picture& picture) {
    const Handle handle(tjInitDecompress(), tjDestroy);
    if (tjDecompress2(handle.get(), reinterpret_cast<const uint8_t*>(encoded.data()), encoded.size(),
                      &picture.pixels[0].r, static_cast<int>(picture.size.width), 0,
                      static_cast<int>(picture.size.height), format, TJFLAG_LIMITSCANS) == 0)
        return true;
    const bool whole = picture.pixels.back() != unwritten;
    if (const std::string_view message = tjGetErrorStr2(handle.get());
        picture.damage.empty() && !(whole && harmless(message)))
        picture.damage = message;
    return whole;
}

/// A progressive file that breaks off in a table, or in a scan's header, still has the scans before that.
std::span<const std::byte> withoutLastSegment(std::span<const std::byte> encoded) {
    size_t end = 0;
    for (const std::string_view marker : {"\xFF\xC4", "\xFF\xDA"})
        if (const size_t start = asText(encoded).rfind(marker); start != std::string_view::npos)
            end = std::max(end, start);
    return encoded.first(end);
}

/// Photoshop stores what each ink lets through, and browsers take every file to do so.
void inksToRgb(Picture& picture) {
    for (Pixel& pixel : picture.pixels)
        pixel = Pixel((glm::uvec3(pixel) * unsigned{pixel.a} + 127U) / 255U, UINT8_MAX);
}

} // namespace

Picture decodeJpeg(std::span<const std::byte> encoded) {
    Picture picture(checkedImageSize(encoded));
    picture.pixels.back() = unwritten;
    const Header header{encoded};
    const TJPF format = header.byte(jpegFrameStart(header) + 9) == 4 ? TJPF_CMYK : TJPF_RGBA;
    if (!decompress(encoded, format, picture) && !decompress(withoutLastSegment(encoded), format, picture))
        throw Error("corrupt JPEG: {}", picture.damage);
    if (format == TJPF_CMYK)
        inksToRgb(picture);
    return picture;
}

Bytes encodeJpeg(const Picture& picture) {
    checkPictureSize(picture.size);
    const Handle handle(tjInitCompress(), tjDestroy);
    uint8_t* data = nullptr;
    unsigned long size = 0;
    const int status =
        tjCompress2(handle.get(), &picture.pixels[0].r, static_cast<int>(picture.size.width), 0,
                    static_cast<int>(picture.size.height), TJPF_RGBA, &data, &size, TJSAMP_444, quality, 0);
    const std::shared_ptr<uint8_t> owner(data, tjFree);
    if (status != 0)
        throw Error("cannot write JPEG: {}", tjGetErrorStr2(handle.get()));
    return {std::as_bytes(std::span(data, size)), owner};
}

} // namespace scene
