#include "formats/gltf/validate/checks.h"

#include <charconv>

namespace scene::gltf::rules {
namespace {

using Version = std::pair<uint64_t, uint64_t>;

std::optional<uint64_t> digitsOf(std::string_view text) {
    uint64_t number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    return failure == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<Version> checkVersionText(const Cursor& at) {
    if (!at->isString())
        return std::nullopt;
    const std::string_view text = at->string();
    const size_t dot = text.find('.');
    const auto major = digitsOf(text.substr(0, dot));
    const auto minor = dot == std::string_view::npos ? std::nullopt : digitsOf(text.substr(dot + 1));
    if (major && minor)
        return Version(*major, *minor);
    at.report("PATTERN_MISMATCH", at.excerpt(), "a version such as \"2.0\"");
    return std::nullopt;
}

bool hasPrefix(std::string_view extension) {
    const size_t end = extension.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    return end != 0 && end != std::string_view::npos && extension[end] == '_' && end + 1 < extension.size();
}

void checkExtensionLists(const Document& document, const Cursor& root) {
    bool requiresQuantization = false;
    root["extensionsRequired"].forEachElement([&](const Cursor& name) {
        requiresQuantization = requiresQuantization || name->string() == "KHR_mesh_quantization";
        if (name->isString() && !document.declares(name->string()))
            name.report("UNUSED_EXTENSION_REQUIRED", name.excerpt());
    });
    root["extensionsUsed"].forEachElement([&](const Cursor& name) {
        if (!name->isString())
            return;
        if (!hasPrefix(name->string()))
            name.report("INVALID_EXTENSION_NAME_FORMAT", name.excerpt());
        if (!isCheckedExtension(name->string()))
            name.report("UNSUPPORTED_EXTENSION", name.excerpt());
        if (name->string() == "KHR_mesh_quantization" && !requiresQuantization)
            name.report("NON_REQUIRED_EXTENSION", name.excerpt());
    });
}

} // namespace

bool checkHeader(const Document& document) {
    const Cursor root = document.root();
    const Cursor asset = root["asset"];
    const Cursor stated = asset["version"];
    const std::optional<Version> version = checkVersionText(stated);
    if (version && version->first != 2) {
        stated.report("UNKNOWN_ASSET_MAJOR_VERSION", stated.excerpt());
        return false;
    }
    if (version && version->second > 0)
        stated.report("UNKNOWN_ASSET_MINOR_VERSION", stated.excerpt());
    if (const Cursor least = asset["minVersion"]; checkVersionText(least) > version && version)
        least.report("ASSET_MIN_VERSION_GREATER_THAN_VERSION", least.excerpt(), stated.excerpt());
    checkExtensionLists(document, root);
    return true;
}

} // namespace scene::gltf::rules
