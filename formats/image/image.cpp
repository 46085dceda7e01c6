#include "formats/image/image.h"

#include "formats/image/codecs.h"
#include "formats/io/locator.h"
#include "libscene/base/error.h"

namespace scene {

ImageFormat imageFormatNamed(std::string_view name) {
    if (name == "png")
        return ImageFormat::png;
    if (name == "jpg" || name == "jpeg")
        return ImageFormat::jpeg;
    if (name == "webp")
        return ImageFormat::webp;
    throw Error("cannot write a picture as '{}'; use png, jpg or webp", name);
}

Picture decodeImage(std::span<const std::byte> encoded) {
    const std::string_view type = mediaTypeOf(encoded);
    if (type == "image/png")
        return decodePng(encoded);
    if (type == "image/jpeg")
        return decodeJpeg(encoded);
    if (type == "image/webp")
        return decodeWebp(encoded);
    throw Error("not a PNG, JPEG or WebP image");
}

Bytes encodeImage(const Picture& picture, ImageFormat format) {
    if (format == ImageFormat::png)
        return encodePng(picture);
    return format == ImageFormat::jpeg ? encodeJpeg(picture) : encodeWebp(picture);
}

} // namespace scene
