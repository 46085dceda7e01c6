#include "formats/gltf/side_files.h"

#include "formats/io/locator.h"
#include "formats/io/uri.h"

#include <algorithm>

namespace scene::gltf {
namespace {

namespace fs = std::filesystem;

constexpr FileUsers::Format gltfFormat{isGltfName, mentionedFiles};
/// A file with this mark is taken to be ours and is removed, so it is none that a user would choose.
constexpr std::string_view standInMark = ".scene-tools-saving";

/// A scene may name any asset as its buffer, and must not get a picture or another scene removed that way.
bool hasBufferExtension(const Path& file) {
    const std::string extension = lowerExtension(file);
    return extension == ".bin" || extension == ".glbin" || extension == ".glbuf";
}

Path standInFor(Path buffer) {
    return buffer.replace_extension(std::string(standInMark) + buffer.extension().native());
}

/// The reverse, for a scene whose run was killed halfway. Any other name stays.
Path lastingName(const Path& buffer) {
    if (buffer.stem().extension() != standInMark)
        return buffer;
    return buffer.parent_path() / buffer.stem().stem().concat(buffer.extension().native());
}

/// How much of a file's name is hashes.
size_t hashesIn(const Path& file) {
    return (file.stem().native().size() - stemWithoutHashes(file).size()) / std::string_view("-1f3a9c07").size();
}

bool isPlain(const Path& name) {
    return name.is_relative() &&
           std::ranges::all_of(name, [](const Path& part) { return safeFileName(part.native()) == part.native(); });
}

/// The bare name, cut short before its extension if need be.
Path harmless(const Path& name) {
    const Path stem = safeFileName(name.stem().native());
    return name.has_extension() ? stem.native() + '.' + safeFileName(name.extension().native().substr(1))
                                : stem.native();
}

bool isThere(const Path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

} // namespace

SideFiles::SideFiles(const Path& gltf, Transaction& files)
    : given_(gltf), gltf_(realPath(followLinks(gltf))), folder_(followLinks(gltf).parent_path()), files_(files) {
    const bool byLink = realPath(given_.parent_path()) != gltf_.parent_path();
    const Locator locator(gltf_, {});
    for (const LinkedFile& file : linkedFiles(gltf_)) {
        openedByLink_ = openedByLink_ || (byLink && isThere(given_.parent_path() / file.name));
        const std::vector<Path> found = locator.meanings(file.name);
        if (found.size() != 1)
            continue;
        for (const Path& path : {entryOf(found.front()), realPath(found.front())}) {
            earlier_.insert(path);
            if (!file.isBuffer || !hasBufferExtension(path) || !locator.isOwn(path))
                continue;
            for (const Path& name : {lastingName(path), standInFor(lastingName(path))})
                if (isThere(name))
                    earlierBuffers_.insert(name);
        }
    }
}

Path SideFiles::nameFor(const Resource& resource, const Pieces& content, std::string_view extension) const {
    if (resource.uri.empty())
        return gltf_.stem().concat(extension);
    std::string spelt = percentDecoded(resource.uri);
    std::ranges::replace(spelt, '\\', '/');
    Path name = Path(spelt).lexically_normal();
    const Path entry = entryOf(folder_ / name);
    const bool inside = isPlain(name) && liesUnder(entry, gltf_.parent_path());
    const bool ours = name.is_relative() && earlierBuffers_.contains(entry);
    if (!inside && !ours && !(name.is_relative() && realPath(entry) == resource.path && holds(entry, content)))
        name = harmless(name);
    // A name from a scene never decides what kind of file we create.
    if (resource.path.empty() && lowerExtension(name) != extension && extension != ".jpg")
        name += extension;
    return name;
}

std::string SideFiles::use(const Path& name, const Resource& resource) {
    const Path entry = entryOf(folder_ / name);
    const bool replaced = !replacements_.empty() && entryOf(replacements_.back().path) == entry;
    const Path file = replaced ? entry : realPath(entry);
    const Path byLink = given_.parent_path() / name;
    if (openedByLink_ && realPath(byLink) != file)
        throw Error("{} is a link, and would no longer open from its folder, which lacks {}; write to {} itself",
                    given_.native(), name.native(), shownPath(gltf_));
    used_.insert({entry, file});
    return name == Path(percentDecoded(resource.uri)).lexically_normal() ? resource.uri : percentEncoded(name.native());
}

std::string SideFiles::place(const Resource& resource, const Pieces& content, std::string_view extension) {
    Path name = nameFor(resource, content, extension);
    return use(name.replace_filename(files_.addBeside(folder_ / name, content).filename()), resource);
}

std::optional<std::string> SideFiles::reasonToKeep(const Path& buffer) const {
    FileUsers& users = *files_.users();
    if (const std::optional<Path> user = users.otherThan(gltf_, realPath(buffer), gltfFormat))
        return fmt::format("{} uses it", shownPath(*user));
    // A doubt spares only the name that others knew, or each run would leave one more buffer behind.
    if (const std::optional<Path> doubt = users.unreadableNear(gltf_); doubt && hashesIn(buffer) == 0)
        return fmt::format("{} cannot be read and may use it", shownPath(*doubt));
    return std::nullopt;
}

bool SideFiles::mayReplace(const Path& buffer) const {
    const Path standIn = standInFor(buffer);
    return earlierBuffers_.contains(buffer) && hashesIn(buffer) < 2 && !reasonToKeep(buffer) &&
           (!isThere(standIn) || !reasonToKeep(standIn));
}

SideFiles::Uris SideFiles::placeBuffer(const Resource& resource, const Pieces& content) {
    Path name = nameFor(resource, content, ".bin");
    // Data that comes with no name takes over that of the buffer which it succeeds.
    const auto isVacant = [&](const Path& buffer) {
        return !used_.contains(buffer) && (holds(buffer, content) || mayReplace(buffer));
    };
    if (resource.uri.empty() && !earlierBuffers_.contains(entryOf(folder_ / name)))
        if (const auto vacant = std::ranges::find_if(earlierBuffers_, isVacant); vacant != earlierBuffers_.end())
            name = vacant->lexically_relative(gltf_.parent_path());
    if (earlierBuffers_.contains(entryOf(folder_ / name)))
        name = lastingName(name);

    const Path entry = entryOf(folder_ / name);
    if (!earlierBuffers_.contains(entry) || holds(entry, content) || !mayReplace(entry) || !files_.reserve(entry))
        return {use(name.replace_filename(files_.addBeside(folder_ / name, content).filename()), resource), {}};
    const Path standIn = earlier_.contains(entry) ? standInFor(name) : Path();
    replacements_.push_back({folder_ / name, standIn.empty() ? standIn : folder_ / standIn, content});
    return {use(name, resource), percentEncoded(standIn.native())};
}

void SideFiles::finish(const Pieces& content, const Pieces& meanwhile, Notes& notes) {
    files_.replace(given_, content, meanwhile, replacements_);
    if (!used_.empty())
        files_.users()->add(gltf_, used_);
    earlier_.insert(earlierBuffers_.begin(), earlierBuffers_.end());
    for (const Path& file : earlier_) {
        if (used_.contains(file))
            continue;
        const bool readOnly = files_.isReadOnly(file);
        std::optional<std::string> reason =
            readOnly ? "it is read-only" : "only buffers in the scene's folder are removed";
        if (earlierBuffers_.contains(file) && !readOnly) {
            reason = reasonToKeep(file);
            // Its other user may be a scene of this transaction, which lets go of it too.
            if (!reason || hashesIn(file) > 0)
                files_.removeIf(file, [users = files_.users(), gltf = gltf_, real = realPath(file)] {
                    return !users->otherThan(gltf, real, gltfFormat);
                });
        }
        if (reason)
            notes.add(Code::kept, "{} is no longer used here, but stays: {}", shownPath(file), *reason);
    }
}

} // namespace scene::gltf
