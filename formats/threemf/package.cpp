#include "formats/threemf/package.h"

#include "formats/gltf/uri.h"
#include "formats/helper/process.h"
#include "libscene/core/limits.h"

#include <unzip.h>
#include <zip.h>

#include <algorithm>

namespace scene::threemf {
namespace {

constexpr size_t chunk = size_t{1} << 24U;

} // namespace

Package::Package(const Bytes& bytes)
    : size_(bytes.size()), file_(helper::memoryFile({bytes})),
      archive_(unzOpen64(helper::pathOf(file_).c_str()), unzClose) {
    if (!archive_)
        throw Error("not a 3MF file, or cut short: it is no whole ZIP archive");
}

std::string Package::part(std::string_view name) const {
    constexpr int anyCase = 2;
    const std::string stored(name.substr(name.starts_with('/') ? 1 : 0));
    if (unzLocateFile(archive_.get(), stored.c_str(), anyCase) != UNZ_OK &&
        unzLocateFile(archive_.get(), gltf::percentDecoded(stored).c_str(), anyCase) != UNZ_OK)
        throw Error("the package has no part '{}'", name);
    unz_file_info64 info{};
    unzGetCurrentFileInfo64(archive_.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0);
    if (info.uncompressed_size > std::min(limits::decodedBytes, limits::expansionOf(size_)))
        throw Error("the part '{}' would expand past the limit for a file of this size", name);

    // It grows with what is really there, whatever size the archive states.
    std::string content;
    bool whole = unzOpenCurrentFile(archive_.get()) == UNZ_OK;
    while (whole && content.size() < info.uncompressed_size) {
        const size_t size = std::min<size_t>(chunk, info.uncompressed_size - content.size());
        content.resize(content.size() + size);
        whole = unzReadCurrentFile(archive_.get(), &content[content.size() - size], size) == static_cast<int>(size);
    }
    if (!whole || unzCloseCurrentFile(archive_.get()) != UNZ_OK)
        throw Error("the part '{}' is damaged", name);
    return content;
}

Bytes pack(const std::map<std::string, Bytes>& parts) {
    const Descriptor file(helper::memoryFile({}));
    zipFile archive = zipOpen64(helper::pathOf(file).c_str(), APPEND_STATUS_CREATE);
    zip_fileinfo info{};
    info.tmz_date.tm_mday = 1;
    info.tmz_date.tm_year = 1980;
    bool whole = archive != nullptr;
    for (const auto& [name, content] : parts) {
        whole =
            whole && zipOpenNewFileInZip64(archive, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                                           Z_BEST_SPEED, content.size() >= UINT32_MAX ? 1 : 0) == ZIP_OK;
        for (size_t done = 0; whole && done < content.size(); done += chunk)
            whole =
                zipWriteInFileInZip(archive, content.data() + done, std::min(chunk, content.size() - done)) == ZIP_OK;
        whole = whole && zipCloseFileInZip(archive) == ZIP_OK;
    }
    if (zipClose(archive, nullptr) != ZIP_OK || !whole)
        throw Error("cannot put the 3MF package together");
    return readFile(helper::pathOf(file));
}

} // namespace scene::threemf
