#include "formats/io/descriptor.h"
#include "formats/io/file.h"
#include "formats/io/interrupt.h"
#include "libscene/core/hash.h"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <optional>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

namespace scene {
namespace {

namespace fs = std::filesystem;

/// Maps a large piece of an input in one go. A write that faults on each few pages takes twice as long.
void prefault(const Bytes& piece) {
    constexpr size_t large = 1 << 16;
    if (piece.size() < large)
        return;
    const size_t intoPage = reinterpret_cast<uintptr_t>(piece.data()) % ::getpagesize();
    ::madvise(const_cast<std::byte*>(piece.data()) - intoPage, intoPage + piece.size(), MADV_POPULATE_READ);
}

void writeAll(int file, const Pieces& content) {
    std::ranges::for_each(content, prefault);
    std::vector<iovec> parts;
    for (const Bytes& piece : content)
        if (!piece.empty())
            parts.push_back({const_cast<std::byte*>(piece.data()), piece.size()});
    for (std::span<iovec> left = parts; !left.empty();) {
        size_t written = checked(::writev(file, left.data(), static_cast<int>(std::min<size_t>(left.size(), IOV_MAX))));
        for (; !left.empty() && written >= left.front().iov_len; left = left.subspan(1))
            written -= left.front().iov_len;
        if (written > 0)
            left.front() = {static_cast<std::byte*>(left.front().iov_base) + written, left.front().iov_len - written};
    }
}

/// Whether writing means sending bytes to something that must stay: a device, a FIFO, an open descriptor.
bool isStream(const Path& path) {
    const fs::file_status status = fs::status(path);
    return path == "/dev/stderr" || path.parent_path() == "/dev/fd" || path.parent_path() == "/proc/self/fd" ||
           (fs::exists(status) && !fs::is_regular_file(status));
}

/// Where a chain of symbolic links leads, even if nothing is there yet.
Path followLinks(Path path) {
    while (fs::is_symlink(path))
        path = path.parent_path() / fs::read_symlink(path);
    return path;
}

Path withHash(const Path& path, const Pieces& content) {
    const auto hash = static_cast<uint32_t>(hashBytes(joined(content)));
    return path.parent_path() / fmt::format("{}-{:08x}{}", path.stem().native(), hash, path.extension().native());
}

/// Runs `work`, and puts the path before the cause of any failure.
template <class Work>
auto writing(const Path& path, const Work& work) {
    const std::string name = path == "-" ? "stdout" : path.native();
    try {
        return work();
    } catch (const fs::filesystem_error& error) {
        throw Error("cannot write {}: {}", name, error.code().message());
    } catch (const Error& error) {
        throw Error("cannot write {}: {}", name, error.what());
    }
}

} // namespace

struct Transaction::State {
    std::mutex mutex;
    /// Temporary names and what they become.
    std::vector<std::pair<Path, Path>> renames;
    /// Files and folders to remove, last first, unless the transaction is committed.
    std::vector<Path> made;
    size_t temporaries = 0;
    std::optional<InterruptGuard> guard;

    void makeFolders(const Path& folder) {
        std::vector<Path> missing;
        for (Path above = folder; !above.empty() && !fs::exists(above); above = above.parent_path())
            missing.push_back(above);
        for (; !missing.empty(); missing.pop_back())
            if (fs::create_directory(missing.back()))
                made.push_back(missing.back());
    }

    /// Writes `content` under a hidden name in the folder of `path`.
    Path stage(const Path& path, const Pieces& content) {
        std::unique_lock lock(mutex);
        if (!guard)
            guard.emplace();
        InterruptGuard::check();
        makeFolders(path.parent_path());
        Path temporary;
        int number = -1;
        do {
            temporary = path.parent_path() / fmt::format(".scene-{}-{}.tmp", ::gettid(), temporaries++);
            number = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        } while (number < 0 && errno == EEXIST);
        const Descriptor file(number);
        made.push_back(temporary);
        lock.unlock();

        if (struct stat old{}; ::stat(path.c_str(), &old) == 0)
            ::fchmod(file.get(), old.st_mode & 0777U);
        // Only a hint: with its blocks reserved, ext4 does not stop to flush the file when it replaces another.
        ::fallocate(file.get(), 0, 0, static_cast<off_t>(totalSize(content)));
        writeAll(file.get(), content);
        return temporary;
    }

    /// Puts `content` at `path` now, unless something is there. Two runs cannot both take the name.
    bool claim(const Path& path, const Pieces& content) {
        if (fs::exists(fs::symlink_status(path)))
            return false;
        const Path temporary = stage(path, content);
        int result = ::renameat2(AT_FDCWD, temporary.c_str(), AT_FDCWD, path.c_str(), RENAME_NOREPLACE);
        // Network file systems refuse the flag, and there the test above has to do.
        if (result < 0 && errno == EINVAL)
            result = std::rename(temporary.c_str(), path.c_str());
        if (result < 0 && errno == EEXIST) {
            fs::remove(temporary);
            return false;
        }
        checked(result);
        const std::scoped_lock lock(mutex);
        made.push_back(path);
        return true;
    }
};

Transaction::Transaction() : state_(std::make_unique<State>()) {}

Transaction::~Transaction() {
    for (auto path = state_->made.rbegin(); path != state_->made.rend(); ++path)
        std::remove(path->c_str());
}

void Transaction::add(const Path& path, const Pieces& content) {
    writing(path, [&] {
        if (path == "-" || path == "/dev/stdout") {
            widenPipe(STDOUT_FILENO);
            writeAll(STDOUT_FILENO, content);
        } else if (isStream(path)) {
            writeAll(Descriptor(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)).get(), content);
        } else {
            const Path target = followLinks(path);
            const Path temporary = state_->stage(target, content);
            const std::scoped_lock lock(state_->mutex);
            state_->renames.emplace_back(temporary, target);
        }
    });
}

Path Transaction::addBeside(const Path& wanted, const Pieces& content) {
    return writing(wanted, [&] {
        Path path = wanted;
        while (!state_->claim(path, content) && !holds(path, content))
            path = withHash(path, content);
        return path;
    });
}

std::vector<Path> Transaction::commit() {
    InterruptGuard::check();
    std::vector<Path> paths;
    for (const auto& rename : state_->renames) {
        writing(rename.second, [&] { fs::rename(rename.first, rename.second); });
        paths.push_back(rename.second);
    }
    state_->renames.clear();
    state_->made.clear();
    state_->guard.reset();
    return paths;
}

bool holds(const Path& path, const Pieces& content) {
    if (!fs::is_regular_file(path) || fs::file_size(path) != totalSize(content))
        return false;
    const Bytes bytes = readFile(path);
    size_t offset = 0;
    return std::all_of(content.begin(), content.end(), [&](const Bytes& piece) {
        return asText(bytes).substr(std::exchange(offset, offset + piece.size()), piece.size()) == asText(piece);
    });
}

void writeFile(const Path& path, const Pieces& content) {
    Transaction files;
    files.add(path, content);
    files.commit();
}

} // namespace scene
