#include "formats/image/codecs.h"
#include "libscene/core/error.h"

#include <spng.h>

namespace scene {

Picture decodePng(std::span<const std::byte> encoded) {
    Picture picture = pictureFor(encoded);
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(0), spng_ctx_free);
    int status = spng_set_png_buffer(context.get(), encoded.data(), encoded.size());
    if (status == 0)
        status = spng_decode_image(context.get(), picture.pixels.data(), picture.pixels.size() * sizeof(Pixel),
                                   SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    if (status != 0)
        throw Error("corrupt PNG: {}", spng_strerror(status));
    return picture;
}

} // namespace scene
