#include "formats/assimp/source.h"
#include "formats/common/lines.h"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace scene::assimp {
namespace {

constexpr uint32_t oldestVersion = 7100;

/// Zero if the file does not tell.
uint32_t versionOf(std::string_view content) {
    constexpr size_t binaryPlace = 23;
    constexpr std::string_view key = "FBXVersion:";
    uint32_t version = 0;
    if (content.starts_with("Kaydara FBX Binary") && content.size() >= binaryPlace + sizeof version) {
        std::memcpy(&version, content.data() + binaryPlace, sizeof version);
    } else if (const size_t place = content.find(key); place != std::string_view::npos) {
        const std::string_view digits = trimmed(content.substr(place + key.size()));
        std::from_chars(digits.begin(), digits.end(), version);
    }
    return version;
}

} // namespace

Source inspectFbx(const Bytes& bytes) {
    const std::string_view content = withoutBom(asText(bytes));
    const uint32_t version = versionOf(content);
    if (version == 0)
        throw Error("not an FBX file: it states no version");
    if (version < oldestVersion)
        throw Error("FBX version {} is too old to read; export it again as FBX 2011 ({}) or later", version,
                    oldestVersion);
    return {.bytes = bytes.slice(bytes.size() - content.size(), content.size()), .replacesRoot = true};
}

} // namespace scene::assimp
