#pragma once

#include <string>
#include <string_view>

namespace scene::gltf {

/// With each %XX as its byte. A percent sign that starts no such code stays.
std::string percentDecoded(std::string_view uri);
/// A relative path as a URI.
std::string percentEncoded(std::string_view path);

} // namespace scene::gltf
