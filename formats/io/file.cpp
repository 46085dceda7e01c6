#include "formats/io/file.h"

#include "formats/io/descriptor.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace scene {
namespace {

namespace fs = std::filesystem;

constexpr size_t padding = 64;

/// Zeroed address space, which costs memory only where it is touched.
class Region {
public:
    explicit Region(size_t size)
        : size_(size), start_(::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
        if (start_ == MAP_FAILED)
            throw std::bad_alloc();
    }
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;
    ~Region() { ::munmap(start_, size_); }

    std::byte* data() const { return static_cast<std::byte*>(start_); }
    size_t size() const { return size_; }

    /// Moves pages instead of copying them.
    void grow() {
        void* moved = ::mremap(start_, size_, 4 * size_, MREMAP_MAYMOVE);
        if (moved == MAP_FAILED)
            throw std::bad_alloc();
        start_ = moved;
        size_ *= 4;
        ::madvise(start_, size_, MADV_HUGEPAGE);
    }

private:
    size_t size_;
    void* start_;
};

Bytes mapFile(int file, size_t size) {
    const auto region = std::make_shared<Region>(size + padding);
    if (::mmap(region->data(), size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) == MAP_FAILED)
        checked(-1);
    return {{region->data(), size}, region};
}

Bytes readStream(int file) {
    widenPipe(file);
    const auto region = std::make_shared<Region>(size_t{1} << 20U);
    for (size_t size = 0;;) {
        if (size + padding == region->size())
            region->grow();
        const ssize_t count = checked(::read(file, region->data() + size, region->size() - padding - size));
        if (count == 0)
            return {{region->data(), size}, region};
        size += count;
    }
}

int openToRead(const Path& path) {
    if (path == "-")
        return ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    const int number = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (number >= 0 || errno != ENOENT)
        return number;
    if (const Path target = followLinks(path); target != path)
        throw Error(Code::missingFile, "it is a link to {}, which is missing", target.native());
    throw Error(Code::missingFile, "{}", std::generic_category().message(ENOENT));
}

} // namespace

Bytes readFile(const Path& path) {
    const Descriptor file(openToRead(path));
    struct stat status{};
    checked(::fstat(file.get(), &status));
    const bool whole = S_ISREG(status.st_mode) && status.st_size > 0 && ::lseek(file.get(), 0, SEEK_CUR) == 0;
    Bytes bytes = whole ? mapFile(file.get(), status.st_size) : readStream(file.get());
    if (bytes.size() < LfsPointer::sizeLimit && withoutBom(asText(bytes)).starts_with("version https://git-lfs"))
        throw LfsPointer("this");
    return bytes;
}

Path followLinks(Path path) {
    constexpr int mostLinks = 40;
    std::error_code ignored;
    for (int links = 0; links < mostLinks && fs::is_symlink(path, ignored); ++links)
        path = path.parent_path() / fs::read_symlink(path, ignored);
    return path;
}

Path realPath(const Path& path) {
    std::error_code failure;
    const Path whole = fs::absolute(path.empty() ? "." : path, failure);
    const Path real = fs::weakly_canonical(whole, failure);
    return failure ? whole.lexically_normal() : real;
}

Path entryOf(const Path& path) {
    return realPath(path.parent_path()) / path.filename();
}

std::string shownPath(const Path& real) {
    const Path relative = real.lexically_proximate(realPath("."));
    return relative.native().size() < real.native().size() ? relative : real;
}

bool liesUnder(const Path& path, const Path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

std::string lowerExtension(const Path& path) {
    return toLower(path.extension().native());
}

size_t totalSize(const Pieces& pieces) {
    size_t size = 0;
    for (const Bytes& piece : pieces)
        size += piece.size();
    return size;
}

Bytes joined(const Pieces& pieces) {
    std::string all;
    all.reserve(totalSize(pieces) + padding);
    for (const Bytes& piece : pieces)
        all += asText(piece);
    all.append(padding, '\0');
    return Bytes::owning(std::move(all)).slice(0, totalSize(pieces));
}

std::string safeFileName(std::string_view name) {
    // Well inside the usual 255 bytes, with room for a suffix, and not cut inside a character.
    size_t length = std::min<size_t>(name.size(), 200);
    while (length > 0 && length < name.size() && (static_cast<unsigned char>(name[length]) & 0xc0U) == 0x80)
        --length;
    std::string safe(name.substr(0, length));
    constexpr std::string_view reserved = "/\\:*?\"<>|\x7f";
    for (char& c : safe)
        if (static_cast<unsigned char>(c) < ' ' || reserved.find(c) != std::string_view::npos)
            c = '_';
    if (safe.starts_with('.') || safe.starts_with('-'))
        safe.front() = '_';
    return safe.empty() ? "_" : safe;
}

} // namespace scene
