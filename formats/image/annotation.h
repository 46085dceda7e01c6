#pragma once

#include "libscene/base/bytes.h"

#include <span>
#include <string_view>

// A text of our own inside a PNG or a WebP, in a chunk that viewers pass over.
namespace scene {

/// `encoded` is from `encodeImage`, and no JPEG. `text` is ASCII.
Bytes annotated(const Bytes& encoded, std::string_view text);

/// Empty if there is none.
std::string_view annotationOf(std::span<const std::byte> encoded);

} // namespace scene
