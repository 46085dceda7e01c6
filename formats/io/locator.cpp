#include "formats/io/locator.h"

#include "libscene/core/error.h"

#include <algorithm>
#include <array>
#include <numeric>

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

/// The path, then its last few parts, longest first: exporters write the folders of the artist's own machine.
std::vector<Path> endings(const Path& path) {
    constexpr ptrdiff_t mostParts = 4;
    const std::vector<Path> parts(path.begin(), path.end());
    std::vector<Path> paths{path};
    for (ptrdiff_t count = std::min(mostParts, std::ssize(parts) - 1); count > 0; --count)
        paths.push_back(std::accumulate(parts.end() - count, parts.end(), Path(), std::divides()));
    return paths;
}

} // namespace

Locator::Locator(const Path& input, Access access)
    : folder_(input == "-" || !input.has_parent_path() ? Path(".") : input.parent_path()), access_(std::move(access)) {}

std::optional<std::string> Locator::objection(const Path& file) const {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored))
        return "it is not a regular file";
    if (!hasAssetExtension(file))
        return "its extension is not an asset's";
    if (!access_.confine.empty() && !liesOpenlyUnder(file, resolved(access_.confine)))
        return "it is outside --confine";
    std::vector<Path> folders{folder_, folder_ / "..", "."};
    folders.insert(folders.end(), access_.searchPaths.begin(), access_.searchPaths.end());
    for (const Path& folder : folders)
        if (liesOpenlyUnder(file, resolved(folder)))
            return std::nullopt;
    return "it is hidden or outside the input's folders; allow its folder with --search-path";
}

Path Locator::find(std::string_view reference) const {
    if (reference.find("://") != std::string_view::npos && !reference.starts_with("file://"))
        throw Error("'{}' is a URL, and URLs are never opened", reference);
    if (reference.find('\0') != std::string_view::npos)
        throw Error("a file name holds a zero byte");
    std::string slashed(reference.substr(reference.starts_with("file://") ? 7 : 0));
    std::replace(slashed.begin(), slashed.end(), '\\', '/');
    std::vector<Path> folders{folder_};
    folders.insert(folders.end(), access_.searchPaths.begin(), access_.searchPaths.end());

    std::optional<std::string> refusal;
    for (const Path& relative : endings(slashed)) {
        for (const Path& folder : folders) {
            const std::vector<Path> found = spellings(folder, relative);
            if (found.size() > 1)
                throw Error("'{}' could be {} or {}; rename one", reference, found[0].native(), found[1].native());
            if (found.empty())
                continue;
            Path file = resolved(found.front());
            const std::optional<std::string> reason = objection(file);
            if (!reason && access_.noteFile)
                access_.noteFile(file);
            if (!reason)
                return file;
            refusal = refusal.value_or(*reason);
        }
    }
    if (refusal)
        throw Error("'{}' is not read: {}", reference, *refusal);
    throw Error("'{}' is missing; name its folder with --search-path", reference);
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
