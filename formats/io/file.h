#pragma once

#include "libscene/base/bytes.h"
#include "libscene/base/error.h"
#include "libscene/base/text.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace scene {

using Path = std::filesystem::path;

/// The few lines that Git LFS leaves in place of a file that it has not fetched.
class LfsPointer : public Error {
public:
    /// Every pointer is smaller.
    static constexpr size_t sizeLimit = 1024;

    explicit LfsPointer(std::string_view subject)
        : Error(Code::missingFile, "{} is a Git LFS pointer, not the file itself; run git lfs pull", subject) {}
};

/// A file's bytes, mapped where it is a regular file, and followed by at least 64 readable zeros. "-" is stdin.
/// Throws LfsPointer, or another Error with the cause, but not the path.
Bytes readFile(const Path& path);

/// Where a chain of symbolic links leads, even if nothing is there yet.
Path followLinks(Path path);
/// One spelling for a file, which need not exist yet: absolute, with its links resolved.
Path realPath(const Path& path);
/// The same, but a link at its end stands for itself.
Path entryOf(const Path& path);
/// The shorter spelling of a real path, for messages: from the working directory, or whole.
std::string shownPath(const Path& real);
/// Whether `path` is `folder` or lies below it, going by their spelling.
bool liesUnder(const Path& path, const Path& folder);

/// ".glb" for "MODEL.GLB".
std::string lowerExtension(const Path& path);

/// What to write, in order. It is never joined in memory.
using Pieces = std::vector<Bytes>;
size_t totalSize(const Pieces& pieces);
Bytes joined(const Pieces& pieces);

class FileUsers;

/// New content for a file that a scene refers to.
struct Replacement {
    Path path;
    /// A second name for the content, while the old scene still needs `path`. Empty if it does not.
    Path standIn;
    Pieces content;
};

/// Files that appear whole and together, or not at all: each is written under a temporary name, and `commit` renames
/// them in order. Folders are made as needed. Symbolic links are written through; so are "-" (stdout), devices and
/// FIFOs, at once. A read-only file is refused. Throws Error, naming the path. Several threads may add files.
class Transaction {
public:
    Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    /// Removes whatever was not committed.
    ~Transaction();

    /// For one of many that run at once. `awaitTurn` is called before each look at the files of other scenes, and
    /// returns when the earlier transactions have ended, so that names do not depend on timing.
    void joinBatch(std::shared_ptr<FileUsers> users, std::function<void()> awaitTurn);
    const std::shared_ptr<FileUsers>& users();

    /// Whether a file is there that must not be changed. Its mode binds root too, unless `overrideModes` was called.
    bool isReadOnly(const Path& path) const;
    void overrideModes();

    void add(const Path& path, const Pieces& content);
    /// For a file that a scene refers to, which must never replace another scene's. It takes the name `wanted` if that
    /// is free or holds the same bytes, and else that name with a hash of the content. Returns the path that it took.
    Path addBeside(const Path& wanted, const Pieces& content);
    /// Sets a file aside for a `Replacement`. False if something in this transaction has taken it.
    bool reserve(const Path& path);
    /// Replaces a scene and files that it refers to, so that they agree at every moment: first come the stand-ins, then
    /// `meanwhile`, which refers to them, then the files, and then `content`. The stand-ins go again.
    void replace(const Path& path, const Pieces& content, const Pieces& meanwhile, std::span<const Replacement> parts);
    /// Removes a file after the last rename, if `unused` says so then.
    void removeIf(const Path& path, std::function<bool()> unused);
    /// Returns the files that `add` has made.
    std::vector<Path> commit();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The stem of a file's name, without the hashes that `addBeside` gives it.
std::string stemWithoutHashes(const Path& path);

/// Whether `path` is a file with exactly this content.
bool holds(const Path& path, const Pieces& content);

/// A transaction of one file.
void writeFile(const Path& path, const Pieces& content);

/// A scene's name as one harmless file name: no separators, control characters or leading dot or dash, and not empty.
std::string safeFileName(std::string_view name);

} // namespace scene
