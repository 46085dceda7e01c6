#include "formats/image/image.h"
#include "libscene/base/error.h"

#include <webp/mux.h>

#include <algorithm>
#include <cmath>

namespace scene {

Bytes animatedWebp(std::span<const Bytes> frames, double secondsPerFrame) {
    const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxNew(), WebPMuxDelete);
    const auto check = [](WebPMuxError status) {
        if (status != WEBP_MUX_OK)
            throw Error("cannot join the frames as WebP (code {}); write numbered PNG files", static_cast<int>(status));
    };
    // Durations are whole milliseconds. Rounding each frame's end keeps their sum true.
    const auto startOf = [&](size_t index) { return std::round(static_cast<double>(index) * secondsPerFrame * 1000); };
    for (size_t index = 0; index < frames.size(); ++index) {
        WebPMuxFrameInfo frame{};
        frame.bitstream = {reinterpret_cast<const uint8_t*>(frames[index].data()), frames[index].size()};
        frame.duration = static_cast<int>(std::clamp(startOf(index + 1) - startOf(index), 1.0, 16e6));
        frame.id = WEBP_CHUNK_ANMF;
        frame.blend_method = WEBP_MUX_NO_BLEND;
        check(WebPMuxPushFrame(mux.get(), &frame, 0));
    }
    const WebPMuxAnimParams endlessLoop{};
    check(WebPMuxSetAnimationParams(mux.get(), &endlessLoop));
    WebPData joined{};
    check(WebPMuxAssemble(mux.get(), &joined));
    const std::shared_ptr<const void> owner(joined.bytes, [joined](const void*) mutable { WebPDataClear(&joined); });
    return {std::as_bytes(std::span(joined.bytes, joined.size)), owner};
}

} // namespace scene
