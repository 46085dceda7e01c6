#pragma once

#include "libscene/core/bytes.h"

#include <filesystem>
#include <string>
#include <vector>

namespace scene {

using Path = std::filesystem::path;

/// A file's bytes, mapped where it is a regular file, and followed by at least 64 readable zeros. "-" is stdin.
/// Throws Error with the cause, but not the path.
Bytes readFile(const Path& path);

/// Text without its byte order mark.
std::string_view withoutBom(std::string_view text);

/// ".glb" for "MODEL.GLB".
std::string lowerExtension(const Path& path);
std::string toLower(std::string_view text);

/// What to write, in order. It is never joined in memory.
using Pieces = std::vector<Bytes>;
size_t totalSize(const Pieces& pieces);
Bytes joined(const Pieces& pieces);

/// Files that appear whole and together, or not at all: each is written under a temporary name, and `commit` renames
/// them in order. Folders are made as needed. Symbolic links are written through; so are "-" (stdout), devices and
/// FIFOs, at once. Throws Error, naming the path. `add` is safe to call from several threads.
class Transaction {
public:
    Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    /// Removes whatever was not committed.
    ~Transaction();

    void add(const Path& path, const Pieces& content);
    /// For a file that a scene refers to, which must never replace another scene's. It takes the name `wanted` if that
    /// is free or holds the same bytes, and else that name with a hash of the content. Returns the path that it took.
    Path addBeside(const Path& wanted, const Pieces& content);
    /// Returns the files that `add` has made.
    std::vector<Path> commit();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Whether `path` is a file with exactly this content.
bool holds(const Path& path, const Pieces& content);

/// A transaction of one file.
void writeFile(const Path& path, const Pieces& content);

/// A scene's name as one harmless file name: no separators, control characters or leading dot or dash, and not empty.
std::string safeFileName(std::string_view name);

} // namespace scene
