#include "formats/gltf/linked_files.h"

#include "formats/gltf/container.h"
#include "formats/io/locator.h"
#include "formats/io/uri.h"
#include "libscene/base/json.h"
#include "libscene/core/gltf/kinds.h"

#include <algorithm>

namespace scene::gltf {
namespace {

/// Takes the next string off `text`, with its quotes. Empty if it has no end.
std::string_view takeString(std::string_view& text) {
    text.remove_prefix(std::min(text.find('"'), text.size()));
    size_t end = 0;
    do
        end = text.find('"', end + 1);
    while (end != std::string_view::npos && text[end - 1] == '\\');
    const std::string_view string = text.substr(0, end + 1);
    text.remove_prefix(string.size());
    return string;
}

} // namespace

std::vector<LinkedFile> linkedFiles(const Path& scene) try {
    std::vector<LinkedFile> files;
    if (std::error_code ignored; !std::filesystem::is_regular_file(scene, ignored))
        return files;
    const Bytes bytes = readFile(scene);
    JsonParser parser;
    for (const JsonOutline& member : outlineJson(openContainer(bytes).json)) {
        for (const Kind kind : allKinds) {
            const std::vector<std::string_view> path = pathOf(kind);
            if (member.key != path.front() || (kind != Kind::buffer && !isMediaKind(kind)))
                continue;
            const Json& value = parser.parse(member.text);
            for (const Json& row : path.size() == 1 ? value : value[path[1]][path[2]])
                if (const std::string_view uri = row["uri"].string(); !uri.empty() && !uri.starts_with("data:"))
                    files.push_back({percentDecoded(uri), kind == Kind::buffer});
        }
    }
    return files;
} catch (const Error&) {
    return {};
}

bool isGltfName(const Path& path) {
    return lowerExtension(path) == ".glb" || lowerExtension(path) == ".gltf";
}

std::set<Path> mentionedFiles(const Path& scene) {
    const Bytes bytes = readFile(scene);
    const Locator locator(scene, {});
    std::set<Path> files;
    JsonParser parser;
    try {
        constexpr std::string_view key = "\"uri\"";
        std::string_view text = asText(bytes).starts_with("glTF") ? openContainer(bytes).json : asText(bytes);
        for (size_t place = 0; (place = text.find(key)) != std::string_view::npos;) {
            text.remove_prefix(place + key.size());
            const size_t next = text.find_first_not_of(": \t\r\n");
            const std::string_view quoted = next < text.size() && text[next] == '"' ? takeString(text) : "";
            const std::string_view uri = quoted.starts_with("\"data:") ? "" : parser.parse(quoted).string();
            // A browser takes what follows ? or # for no part of the name.
            for (const std::string_view name : std::set{uri, uri.substr(0, uri.find_first_of("?#"))})
                for (const Path& file : locator.meanings(percentDecoded(name)))
                    files.insert(realPath(file));
        }
    } catch (const Error&) {
        return files;
    }
    return files;
}

} // namespace scene::gltf
