#include "formats/io/descriptor.h"
#include "formats/io/file.h"
#include "formats/io/interrupt.h"
#include "formats/io/users.h"
#include "libscene/base/hash.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <optional>
#include <set>
#include <tuple>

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

/// "-1f3a9c07"
constexpr size_t hashLength = 9;

bool isHash(std::string_view text, std::string_view digits = "0123456789abcdef") {
    return text.starts_with('-') && text.find_first_not_of(digits, 1) == std::string_view::npos;
}

bool mayBeDate(std::string_view hash) {
    return isHash(hash, "0123456789");
}

/// The name for the first hash from `hash` on that will be known as one, which it moves past.
Path withHash(const Path& path, uint32_t& hash) {
    std::string suffix;
    for (; suffix.empty() || mayBeDate(suffix); ++hash)
        suffix = fmt::format("-{:08x}", hash);
    return path.parent_path() / (safeFileName(stemWithoutHashes(path)) + suffix + path.extension().native());
}

/// Runs `work`, and puts the path before the cause of any failure.
template <class Work>
auto writing(const Path& path, const Work& work) {
    const std::string name = path == "-" ? "stdout" : path.native();
    try {
        return work();
    } catch (const fs::filesystem_error& error) {
        throw Error(Code::systemFailure, "cannot write {}: {}", name, error.code().message());
    } catch (const Error& error) {
        throw Error("cannot write {}: {}", name, error.what());
    }
}

} // namespace

struct Transaction::State {
    std::mutex mutex;
    /// Temporary names and what they become.
    std::vector<std::pair<Path, Path>> renames;
    std::vector<Path> added;
    /// Files and folders to remove, last first, unless the transaction is committed.
    std::vector<Path> made;
    std::vector<std::pair<Path, std::function<bool()>>> removals;
    /// The side files that scenes count on as they are, and those that get new content.
    std::set<Path> taken;
    std::set<Path> reserved;
    size_t temporaries = 0;
    std::optional<InterruptGuard> guard;
    std::shared_ptr<FileUsers> users;
    std::function<void()> awaitTurn = [] {};
    bool modesBindRoot = true;

    bool isReadOnly(const Path& path) const {
        struct stat status{};
        return ::lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
               ((modesBindRoot && (status.st_mode & S_IWUSR) == 0) ||
                (::access(path.c_str(), W_OK) != 0 && errno == EACCES));
    }

    void makeFolders(const Path& folder) {
        std::vector<Path> missing;
        for (Path above = folder; !above.empty() && !fs::exists(above); above = above.parent_path())
            missing.push_back(above);
        for (; !missing.empty(); missing.pop_back())
            if (fs::create_directory(missing.back()))
                made.push_back(missing.back());
    }

    /// Writes `content` under a hidden name in the folder of `path`, with the owner and mode of the file `like`.
    Path stage(const Path& path, const Pieces& content, const Path& like) {
        if (isReadOnly(path))
            throw Error("it is read-only; allow writing with chmod u+w, or write elsewhere");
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

        if (struct stat old{}; ::stat(like.c_str(), &old) == 0 && S_ISREG(old.st_mode)) {
            // Only root may give a file away, but a member may keep its group.
            if (::fchown(file.get(), old.st_uid, old.st_gid) != 0)
                std::ignore = ::fchown(file.get(), -1, old.st_gid);
            ::fchmod(file.get(), (old.st_mode & 0777U) | (like == path ? 0U : S_IWUSR));
        }
        // Only a hint: with its blocks reserved, ext4 does not stop to flush the file when it replaces another.
        ::fallocate(file.get(), 0, 0, static_cast<off_t>(totalSize(content)));
        writeAll(file.get(), content);
        return temporary;
    }

    /// Another temporary name for a staged file, or a copy where the file system has no hard links.
    Path twinOf(const Path& temporary, const Pieces& content) {
        Path twin = Path(temporary).replace_extension(".twin.tmp");
        if (::link(temporary.c_str(), twin.c_str()) != 0)
            return stage(twin, content, temporary);
        const std::scoped_lock lock(mutex);
        made.push_back(twin);
        return twin;
    }

    void renameLater(const Path& temporary, const Path& path) {
        const std::scoped_lock lock(mutex);
        renames.emplace_back(temporary, path);
    }

    /// Puts `content` at `path` now, unless something is there. Two runs cannot both take the name.
    bool claim(const Path& path, const Pieces& content, const Path& like) {
        if (fs::exists(fs::symlink_status(path)))
            return false;
        const Path temporary = stage(path, content, like);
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

    /// Whether `path` has this content now, and will keep it.
    bool take(const Path& path, const Pieces& content, const Path& like) {
        if (!claim(path, content, like) && !holds(path, content))
            return false;
        const std::array names{entryOf(path), realPath(path)};
        const std::scoped_lock lock(mutex);
        if (reserved.contains(names[0]) || reserved.contains(names[1]))
            return false;
        taken.insert(names.begin(), names.end());
        return true;
    }
};

Transaction::Transaction() : state_(std::make_unique<State>()) {}

Transaction::~Transaction() {
    for (auto path = state_->made.rbegin(); path != state_->made.rend(); ++path)
        std::remove(path->c_str());
}

void Transaction::joinBatch(std::shared_ptr<FileUsers> users, std::function<void()> awaitTurn) {
    state_->users = std::move(users);
    state_->awaitTurn = std::move(awaitTurn);
}

const std::shared_ptr<FileUsers>& Transaction::users() {
    state_->awaitTurn();
    const std::scoped_lock lock(state_->mutex);
    if (!state_->users)
        state_->users = std::make_shared<FileUsers>();
    return state_->users;
}

bool Transaction::isReadOnly(const Path& path) const {
    return state_->isReadOnly(path);
}

void Transaction::overrideModes() {
    state_->modesBindRoot = false;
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
            state_->renameLater(state_->stage(target, content, target), target);
            const std::scoped_lock lock(state_->mutex);
            state_->added.push_back(target);
        }
    });
}

Path Transaction::addBeside(const Path& wanted, const Pieces& content) {
    state_->awaitTurn();
    return writing(wanted, [&] {
        if (state_->take(wanted, content, {}))
            return wanted;
        for (auto hash = static_cast<uint32_t>(hashBytes(joined(content)));;)
            if (Path path = withHash(wanted, hash); state_->take(path, content, wanted))
                return path;
    });
}

bool Transaction::reserve(const Path& path) {
    const Path entry = entryOf(path);
    const std::scoped_lock lock(state_->mutex);
    return !state_->taken.contains(entry) && state_->reserved.insert(entry).second;
}

void Transaction::replace(const Path& path, const Pieces& content, const Pieces& meanwhile,
                          std::span<const Replacement> parts) {
    std::vector<std::pair<Path, Path>> later;
    for (const Replacement& part : parts) {
        writing(part.path, [&] {
            const Path temporary = state_->stage(part.path, part.content, part.path);
            if (part.standIn.empty())
                return state_->renameLater(temporary, part.path);
            state_->renameLater(state_->twinOf(temporary, part.content), part.standIn);
            later.emplace_back(temporary, part.path);
            removeIf(part.standIn, [] { return true; });
        });
    }
    if (const Path target = followLinks(path); !later.empty())
        writing(path, [&] { state_->renameLater(state_->stage(target, meanwhile, target), target); });
    for (const auto& [temporary, target] : later)
        state_->renameLater(temporary, target);
    add(path, content);
}

void Transaction::removeIf(const Path& path, std::function<bool()> unused) {
    const std::scoped_lock lock(state_->mutex);
    state_->removals.emplace_back(path, std::move(unused));
}

std::vector<Path> Transaction::commit() {
    InterruptGuard::check();
    for (const auto& rename : state_->renames) {
        writing(rename.second, [&] { fs::rename(rename.first, rename.second); });
        // From here on a scene may need its new side files, whatever fails later.
        if (&rename == state_->renames.data())
            std::erase_if(state_->made, [](const Path& path) { return path.extension() != ".tmp"; });
    }
    state_->made.clear();
    for (const auto& removal : state_->removals)
        if (removal.second())
            writing(removal.first, [&] { fs::remove(removal.first); });
    state_->renames.clear();
    state_->removals.clear();
    state_->reserved.clear();
    state_->guard.reset();
    return std::exchange(state_->added, {});
}

std::string stemWithoutHashes(const Path& path) {
    std::string stem = path.stem();
    size_t end = stem.size();
    while (end > hashLength && isHash(std::string_view(stem).substr(end - hashLength, hashLength)))
        end -= hashLength;
    stem.resize(mayBeDate(std::string_view(stem).substr(end, hashLength)) ? end + hashLength : end);
    return stem;
}

bool holds(const Path& path, const Pieces& content) try {
    std::error_code ignored;
    if (fs::file_size(path, ignored) != totalSize(content))
        return false;
    const Bytes bytes = readFile(path);
    size_t offset = 0;
    return std::all_of(content.begin(), content.end(), [&](const Bytes& piece) {
        return asText(bytes).substr(std::exchange(offset, offset + piece.size()), piece.size()) == asText(piece);
    });
} catch (const Error&) {
    return false;
}

void writeFile(const Path& path, const Pieces& content) {
    Transaction files;
    files.add(path, content);
    files.commit();
}

} // namespace scene
