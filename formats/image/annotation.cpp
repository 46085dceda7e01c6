#include "formats/image/annotation.h"

#include "formats/image/header.h"
#include "formats/io/locator.h"
#include "libscene/base/error.h"

#include <webp/mux.h>

#include <memory>
#include <string>

namespace scene {
namespace {

constexpr std::string_view pngKeyword("libscene\0", 9);
constexpr const char* webpChunk = "lscn";

Bytes annotatedPng(const Bytes& encoded, std::string_view text) {
    constexpr size_t headerEnd = 33;
    std::string png(asText(encoded).substr(0, headerEnd));
    addPngChunk(png, "tEXt", std::string(pngKeyword).append(text));
    png += asText(encoded).substr(headerEnd);
    return Bytes::owning(std::move(png));
}

Bytes annotatedWebp(const Bytes& encoded, std::string_view text) {
    const WebPData picture{reinterpret_cast<const uint8_t*>(encoded.data()), encoded.size()};
    const WebPData content{reinterpret_cast<const uint8_t*>(text.data()), text.size()};
    const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxCreate(&picture, 0), WebPMuxDelete);
    WebPData joined{};
    if (WebPMuxSetChunk(mux.get(), webpChunk, &content, 0) != WEBP_MUX_OK ||
        WebPMuxAssemble(mux.get(), &joined) != WEBP_MUX_OK)
        throw Error("cannot add a chunk to the WebP; write PNG");
    const std::shared_ptr<const void> owner(joined.bytes, [joined](const void*) mutable { WebPDataClear(&joined); });
    return {std::as_bytes(std::span(joined.bytes, joined.size)), owner};
}

} // namespace

Bytes annotated(const Bytes& encoded, std::string_view text) {
    return mediaTypeOf(encoded) == "image/png" ? annotatedPng(encoded, text) : annotatedWebp(encoded, text);
}

std::string_view annotationOf(std::span<const std::byte> encoded) {
    for (const auto& [type, content] : chunksOf(encoded)) {
        if (type == webpChunk)
            return content;
        if (type == "tEXt" && content.starts_with(pngKeyword))
            return content.substr(pngKeyword.size());
    }
    return {};
}

} // namespace scene
