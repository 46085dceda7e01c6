#include "formats/image/codecs.h"
#include "formats/image/header.h"
#include "libscene/base/error.h"

#include <webp/decode.h>
#include <webp/encode.h>

#include <algorithm>

namespace scene {

Picture decodeWebp(std::span<const std::byte> encoded) {
    Picture picture(checkedImageSize(encoded));
    size_t first = 0;
    // Of an animation, a texture shows the first frame.
    const std::vector<Chunk> chunks = chunksOf(encoded);
    if (const auto frame = std::ranges::find(chunks, "ANMF", &Chunk::type); frame != chunks.end()) {
        const Header place{asBytes(frame->content)};
        const auto offsetAt = [&](size_t at) { return size_t{2} * (place.little32(at) & 0xFFFFFFU); };
        first = std::min(offsetAt(3) * picture.size.width + offsetAt(0), picture.pixels.size() - 1);
        encoded = place.bytes.subspan(std::min<size_t>(16, place.bytes.size()));
    }
    if (WebPDecodeRGBAInto(reinterpret_cast<const uint8_t*>(encoded.data()), encoded.size(), &picture.pixels[first].r,
                           (picture.pixels.size() - first) * sizeof(Pixel),
                           static_cast<int>(picture.size.width * sizeof(Pixel))) == nullptr)
        throw Error("corrupt WebP");
    return picture;
}

Bytes encodeWebp(const Picture& picture) {
    checkPictureSize(picture.size);
    if (picture.size.width > WEBP_MAX_DIMENSION || picture.size.height > WEBP_MAX_DIMENSION)
        throw Error("WebP holds at most {} pixels each way; write PNG", WEBP_MAX_DIMENSION);

    WebPConfig config;
    WebPPicture source;
    WebPMemoryWriter writer;
    if (WebPConfigInit(&config) == 0 || WebPConfigLosslessPreset(&config, 1) == 0 || WebPPictureInit(&source) == 0)
        throw Error("the WebP library has another version than this program was built for");
    config.exact = 1;
    WebPMemoryWriterInit(&writer);
    source.use_argb = 1;
    source.width = static_cast<int>(picture.size.width);
    source.height = static_cast<int>(picture.size.height);
    source.writer = WebPMemoryWrite;
    source.custom_ptr = &writer;
    const bool done = WebPPictureImportRGBA(&source, &picture.pixels[0].r, source.width * 4) != 0 &&
                      WebPEncode(&config, &source) != 0;
    WebPPictureFree(&source);
    const std::shared_ptr<uint8_t> owner(writer.mem, WebPFree);
    if (!done)
        throw Error("cannot write WebP: the encoder ran out of memory");
    return {std::as_bytes(std::span(writer.mem, writer.size)), owner};
}

} // namespace scene
