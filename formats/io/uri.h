#pragma once

#include "libscene/base/bytes.h"

#include <string>

namespace scene::gltf {

/// With each %XX as its byte. A percent sign that starts no such code stays.
std::string percentDecoded(std::string_view uri);
/// A relative path as a URI.
std::string percentEncoded(std::string_view path);

/// The content of a data URI. Throws Error if it is malformed.
Bytes dataOf(std::string_view uri);
std::string dataUri(std::string_view mediaType, std::span<const std::byte> bytes);

} // namespace scene::gltf
