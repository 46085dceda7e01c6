#pragma once

#include "libscene/base/bytes.h"
#include "libscene/picture/picture.h"

#include <optional>

// Pictures from and to PNG, JPEG and WebP. All of it is safe to call from several threads. Errors give the cause, but
// do not name the image.
namespace scene {

enum class ImageFormat : uint8_t { png, jpeg, webp };

/// For "png", "jpg", "jpeg" or "webp", in lower case. Throws Error for any other name.
ImageFormat imageFormatNamed(std::string_view name);

/// The size that the header of a PNG, JPEG, WebP or KTX2 states. Nothing for other data or a broken header.
/// It needs no codec, so calling it loads none.
std::optional<PixelSize> imageSize(std::span<const std::byte> encoded);

/// Knows the format by content. As glTF asks, colour profiles and orientation tags are ignored. A damaged JPEG is
/// decoded as far as it goes, as in a browser. Throws Error if the data is otherwise corrupt, cut short, in another
/// format or past `limits::picturePixels`.
Picture decodeImage(std::span<const std::byte> encoded);

/// PNG and WebP are lossless. JPEG has no alpha, and ignores it. Throws Error if the format cannot hold this size.
Bytes encodeImage(const Picture& picture, ImageFormat format);

/// Joins encoded WebP pictures of one size into an animation that loops.
Bytes animatedWebp(std::span<const Bytes> frames, double secondsPerFrame);

} // namespace scene
