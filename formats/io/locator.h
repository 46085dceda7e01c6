#pragma once

#include "formats/io/file.h"

#include <optional>

namespace scene {

/// Where an input may take other files from.
struct Access {
    std::vector<Path> searchPaths;
    /// If set, nothing outside this folder is read.
    Path confine;
    /// If set, it is told each file that is found, from any thread.
    std::function<void(const Path&)> noteFile;
};

/// Finds the files that an input refers to, and keeps it from reading any others. A file is allowed if, once links are
/// resolved, it is a regular file with an asset's extension, under the input's folder, that folder's parent, the
/// working directory or a search path, with no hidden part below that. Only a search path leads into a home folder or a
/// shared temporary folder, and the parent and the working directory do not count if they are one. URLs are never
/// opened.
class Locator {
public:
    /// `input` is the referring file, or "-" for stdin, whose folder is the working directory. A link has two folders:
    /// its own, and then its target's.
    Locator(const Path& input, Access access);

    /// The allowed file that `reference` means. It may be spelt as on Windows, with backslashes and in another letter
    /// case. It is looked for from the input's folder and then from each search path, and after that by its bare name.
    /// Throws Error, naming the reference and the fix, if it is missing, ambiguous, unreadable or not allowed.
    Path find(std::string_view reference) const;
    /// What `reference` most nearly names, allowed or not, with its links unresolved. Empty if there is nothing.
    std::vector<Path> meanings(std::string_view reference) const;

    /// Whether a real path is plainly in the input's folder. The subfolders of a home or temporary folder are not.
    bool isOwn(const Path& file) const;

private:
    std::optional<std::string> objection(const Path& file) const;
    std::vector<Path> searched() const;

    bool piped_;
    std::vector<Path> folders_;
    Access access_;
};

/// Throws Error, naming `reference`, if `file` may not be read or is a Git LFS pointer. `Locator::find` checks this.
void checkReadable(const Path& file, std::string_view reference);

/// The media type of an image or a sound, by its first bytes: "image/png", "audio/mpeg". Empty for anything else.
std::string_view mediaTypeOf(std::span<const std::byte> bytes);
/// ".png" for "image/png"; ".bin" for what is not known.
std::string_view extensionFor(std::string_view mediaType);

/// Reads an image or a sound that `Locator::find` gave. Throws Error if its signature shows that it is neither.
Bytes readMedia(const Path& file);

} // namespace scene
