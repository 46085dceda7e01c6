#include "formats/io/locator.h"

#include "formats/io/private_folders.h"
#include "libscene/base/error.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>

#include <unistd.h>

namespace scene {
namespace {

namespace fs = std::filesystem;

/// A buffer may be any bytes, so nothing but its name can show that it is not a secret.
constexpr std::array bufferAndSceneExtensions =
    std::to_array<std::string_view>({".bin", ".glbin", ".glbuf", ".glb", ".gltf", ".mtl", ".obj", ".fbx", ".dae",
                                     ".ply", ".stl", ".3mf", ".3ds", ".dxf", ".ifc", ".off", ".x", ".hw", ".asc"});

struct MediaType {
    std::string_view name;
    /// The first is the usual one.
    std::array<std::string_view, 3> extensions;
    /// How the file starts; '?' is any byte.
    std::array<std::string_view, 5> signatures;
};

using namespace std::string_view_literals;

constexpr std::array mediaTypes = std::to_array<MediaType>({
    {"image/png", {".png"}, {"\x89PNG\r\n"}},
    {"image/jpeg", {".jpg", ".jpeg", ".jfif"}, {"\xff\xd8\xff"}},
    {"image/webp", {".webp"}, {"RIFF????WEBP"}},
    {"image/ktx2", {".ktx2"}, {"\xabKTX 20\xbb"}},
    {"image/avif", {".avif"}, {"????ftypavif"}},
    {"image/vnd-ms.dds", {".dds"}, {"DDS |"}},
    {"image/gif", {".gif"}, {"GIF87a", "GIF89a"}},
    {"image/bmp", {".bmp"}, {"BM????\0\0\0\0"sv}},
    {"image/tiff", {".tif", ".tiff"}, {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}},
    {"image/vnd.adobe.photoshop", {".psd"}, {"8BPS"}},
    {"image/vnd.radiance", {".hdr"}, {"#?RADIANCE", "#?RGBE"}},
    {"image/x-exr", {".exr"}, {"v/1\x01"}},
    {"audio/mpeg", {".mp3"}, {"ID3", "\xff\xfb", "\xff\xfa", "\xff\xf3", "\xff\xe3"}},
    {"audio/wav", {".wav"}, {"RIFF????WAVE"}},
    {"audio/ogg", {".ogg", ".oga", ".opus"}, {"OggS"}},
    {"audio/flac", {".flac"}, {"fLaC"}},
    {"application/x-ies-lm-63", {".ies"}, {"IES", "\xef\xbb\xbfIES", "TILT=", "[TEST]"}},
    // TGA has no signature; these are its colour map and image types.
    {"image/x-tga", {".tga"}, {"?\0\x02"sv, "?\0\x03"sv, "?\0\x0a"sv, "?\0\x0b"sv, "?\x01\x01"}},
});

template <class List>
bool contains(const List& list, std::string_view text) {
    return !text.empty() && std::find(list.begin(), list.end(), text) != list.end();
}

bool hasAssetExtension(const Path& file) {
    const std::string extension = lowerExtension(file);
    return contains(bufferAndSceneExtensions, extension) ||
           std::any_of(mediaTypes.begin(), mediaTypes.end(),
                       [&](const MediaType& type) { return contains(type.extensions, extension); });
}

/// Whether `file` is inside `folder`, and nothing on the way down is hidden.
bool liesOpenlyUnder(const Path& file, const Path& folder) {
    const Path below = file.lexically_relative(folder);
    return !below.empty() &&
           std::none_of(below.begin(), below.end(), [](const Path& part) { return part.native().starts_with('.'); });
}

Path resolved(const Path& path) {
    std::error_code ignored;
    return fs::canonical(path, ignored);
}

/// The files that `relative` could mean in `folder`: itself, or else those that differ from it only in letter case.
std::vector<Path> spellings(const Path& folder, const Path& relative) {
    std::error_code ignored;
    if (fs::exists(folder / relative, ignored))
        return {folder / relative};
    std::vector<Path> found{folder};
    for (const Path& part : relative) {
        std::vector<Path> deeper;
        for (const Path& above : found) {
            if (part == "." || part == ".." || part == "/") {
                deeper.push_back(above / part);
                continue;
            }
            for (const fs::directory_entry& entry : fs::directory_iterator(above, ignored))
                if (toLower(entry.path().filename().native()) == toLower(part.native()))
                    deeper.push_back(entry.path());
        }
        found = std::move(deeper);
    }
    std::sort(found.begin(), found.end());
    return found;
}

bool isUrl(std::string_view reference) {
    return reference.find("://") != std::string_view::npos && !reference.starts_with("file://");
}

/// The path, then its last few parts, longest first: exporters write the folders of the artist's own machine.
std::vector<Path> endings(std::string_view reference) {
    constexpr ptrdiff_t mostParts = 4;
    std::string slashed(reference.substr(reference.starts_with("file://") ? 7 : 0));
    std::replace(slashed.begin(), slashed.end(), '\\', '/');
    const Path path = slashed;
    const std::vector<Path> parts(path.begin(), path.end());
    std::vector<Path> paths{path};
    for (ptrdiff_t count = std::min(mostParts, std::ssize(parts) - 1); count > 0; --count)
        paths.push_back(std::accumulate(parts.end() - count, parts.end(), Path(), std::divides()));
    return paths;
}

/// Whether `folder` leads to `file` without entering a hidden or a private folder.
bool leadsTo(const Path& folder, const Path& file) {
    if (!liesOpenlyUnder(file, folder))
        return false;
    for (Path between = file.parent_path(); between != folder; between = between.parent_path())
        if (isPrivateFolder(between))
            return false;
    return true;
}

/// The same for a folder that the input does not lie in.
bool opensOnto(const Path& folder, const Path& file) {
    return leadsTo(folder, file) && !isPrivateFolder(folder);
}

} // namespace

void checkReadable(const Path& file, std::string_view reference) try {
    std::error_code ignored;
    if (fs::file_size(file, ignored) < LfsPointer::sizeLimit || ::access(file.c_str(), R_OK) != 0)
        readFile(file);
} catch (const LfsPointer&) {
    throw LfsPointer(fmt::format("'{}'", reference));
} catch (const Error& error) {
    throw Error("'{}' is not read: {}", reference, error.what());
}

Locator::Locator(const Path& input, Access access)
    : piped_(input == "-"), folders_{input.has_parent_path() ? input.parent_path() : "."}, access_(std::move(access)) {
    if (const Path target = piped_ ? input : followLinks(input); target.parent_path() != input.parent_path())
        folders_.push_back(target.parent_path());
}

bool Locator::isOwn(const Path& file) const {
    return std::ranges::any_of(folders_, [&](const Path& given) {
        const Path folder = resolved(given);
        return (!piped_ && file.parent_path() == folder) || opensOnto(folder, file);
    });
}

std::optional<std::string> Locator::objection(const Path& file) const {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored))
        return "it is not a regular file";
    if (!hasAssetExtension(file))
        return "its extension is not an asset's";
    if (!access_.confine.empty() && !liesOpenlyUnder(file, resolved(access_.confine)))
        return "it is outside --confine";
    const auto fromInput = [&](const Path& given) {
        const Path folder = resolved(given);
        // Stdin may come from anywhere, so it gets nothing of a private working directory.
        return (!piped_ && leadsTo(folder, file)) || opensOnto(folder.parent_path(), file);
    };
    const auto fromSearchPath = [&](const Path& folder) { return liesOpenlyUnder(file, resolved(folder)); };
    if (std::ranges::any_of(folders_, fromInput) || opensOnto(resolved("."), file) ||
        std::ranges::any_of(access_.searchPaths, fromSearchPath))
        return std::nullopt;
    return "it is hidden or outside the input's folders; allow its folder with --search-path";
}

std::vector<Path> Locator::searched() const {
    std::vector<Path> folders = folders_;
    folders.insert(folders.end(), access_.searchPaths.begin(), access_.searchPaths.end());
    return folders;
}

std::vector<Path> Locator::meanings(std::string_view reference) const {
    std::vector<Path> found;
    if (isUrl(reference) || reference.empty() || reference.find('\0') != std::string_view::npos)
        return found;
    for (const Path& relative : endings(reference)) {
        for (const Path& folder : searched())
            std::ranges::move(spellings(folder, relative), std::back_inserter(found));
        if (!found.empty())
            break;
    }
    return found;
}

Path Locator::find(std::string_view reference) const {
    if (isUrl(reference))
        throw Error("'{}' is a URL, and URLs are never opened", reference);
    if (reference.find('\0') != std::string_view::npos)
        throw Error("a file name holds a zero byte");
    std::optional<std::string> refusal;
    for (const Path& relative : endings(reference)) {
        for (const Path& folder : searched()) {
            const std::vector<Path> found = spellings(folder, relative);
            if (found.size() > 1)
                throw Error("'{}' could be {} or {}; rename one", reference, found[0].native(), found[1].native());
            if (found.empty())
                continue;
            Path file = resolved(found.front());
            if (const std::optional<std::string> reason = objection(file)) {
                refusal = refusal.value_or(*reason);
                continue;
            }
            if (access_.noteFile)
                access_.noteFile(file);
            checkReadable(file, reference);
            return file;
        }
    }
    if (refusal)
        throw Error("'{}' is not read: {}", reference, *refusal);
    throw Error(Code::missingFile, "'{}' is missing; name its folder with --search-path", reference);
}

std::string_view mediaTypeOf(std::span<const std::byte> bytes) {
    const std::string_view text = asText(bytes);
    for (const MediaType& type : mediaTypes)
        for (const std::string_view signature : type.signatures)
            if (!signature.empty() && text.size() >= signature.size() &&
                std::equal(signature.begin(), signature.end(), text.begin(),
                           [](char wanted, char seen) { return wanted == '?' || wanted == seen; }))
                return type.name;
    return {};
}

std::string_view extensionFor(std::string_view mediaType) {
    for (const MediaType& type : mediaTypes)
        if (type.name == mediaType)
            return type.extensions.front();
    return ".bin";
}

Bytes readMedia(const Path& file) {
    Bytes bytes = readFile(file);
    if (mediaTypeOf(bytes).empty())
        throw Error("{} is not an image or a sound of any known kind", file.filename().native());
    return bytes;
}

} // namespace scene
