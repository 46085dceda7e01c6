#pragma once

#include "libscene/base/bytes.h"
#include "libscene/base/percent_encoding.h"

#include <string>

namespace scene::gltf {

/// The content of a data URI. Throws Error if it is malformed.
Bytes dataOf(std::string_view uri);
std::string dataUri(std::string_view mediaType, std::span<const std::byte> bytes);

} // namespace scene::gltf
