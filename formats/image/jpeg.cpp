#include "formats/image/codecs.h"
#include "formats/image/header.h"
#include "libscene/core/error.h"

#include <turbojpeg.h>

namespace scene {
namespace {

constexpr int quality = 92;

using Handle = std::unique_ptr<void, decltype(&tjDestroy)>;

/// libjpeg warns both of stray bytes, which every viewer passes over, and of pixels that are missing or damaged.
bool harmless(const Handle& handle) {
    const std::string_view message = tjGetErrorStr2(handle.get());
    return tjGetErrorCode(handle.get()) == TJERR_WARNING &&
           (message.find("extraneous bytes") != std::string_view::npos ||
            message.starts_with("Warning: unknown JFIF") || message.starts_with("Invalid SOS parameters"));
}

} // namespace

Picture decodeJpeg(std::span<const std::byte> encoded) {
    Picture picture(checkedImageSize(encoded));
    const Handle handle(tjInitDecompress(), tjDestroy);
    if (tjDecompress2(handle.get(), reinterpret_cast<const uint8_t*>(encoded.data()), encoded.size(),
                      &picture.pixels[0].r, static_cast<int>(picture.size.width), 0,
                      static_cast<int>(picture.size.height), TJPF_RGBA, TJFLAG_LIMITSCANS) != 0 &&
        !harmless(handle))
        throw Error("corrupt JPEG: {}", tjGetErrorStr2(handle.get()));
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
