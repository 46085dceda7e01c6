#include "formats/threemf/package.h"

#include "formats/io/uri.h"
#include "formats/process/process.h"
#include "libscene/base/limits.h"

#include <unzip.h>
#include <zip.h>

#include <algorithm>

namespace scene::threemf {
namespace {

constexpr size_t chunk = size_t{1} << 24U;

std::string keyOf(std::string_view name) {
    std::string key = toLower(gltf::percentDecoded(name));
    std::ranges::replace(key, '\\', '/');
    return key.substr(key.starts_with('/') ? 1 : 0);
}

} // namespace

Package::Package(const Bytes& bytes)
    : size_(bytes.size()), file_(process::memoryFile({bytes})),
      archive_(unzOpen64(process::pathOf(file_).c_str()), unzClose) {
    if (!archive_)
        throw Error("not a 3MF file, or cut short: it is no whole ZIP archive");
    std::string name(UINT16_MAX, '\0');
    for (int status = unzGoToFirstFile(archive_.get()); status == UNZ_OK; status = unzGoToNextFile(archive_.get())) {
        unz_file_info64 info{};
        unz64_file_pos place{};
        unzGetCurrentFileInfo64(archive_.get(), &info, name.data(), name.size(), nullptr, 0, nullptr, 0);
        unzGetFilePos64(archive_.get(), &place);
        places_.try_emplace(keyOf(std::string_view(name).substr(0, info.size_filename)), place.pos_in_zip_directory,
                            place.num_of_file);
    }
}

const Package::Place* Package::find(std::string_view name) const {
    const auto found = places_.find(keyOf(name));
    return found == places_.end() ? nullptr : &found->second;
}

std::string Package::part(std::string_view name) const {
    const Place* found = find(name);
    const unz64_file_pos place{found ? found->first : 0, found ? found->second : 0};
    if (!found || unzGoToFilePos64(archive_.get(), &place) != UNZ_OK)
        throw Error("the package has no part '{}'", name);
    unz_file_info64 info{};
    unzGetCurrentFileInfo64(archive_.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0);
    if (info.uncompressed_size > std::min(limits::decodedBytes, limits::expansionOf(size_)))
        throw Error(Code::pastLimit, "the part '{}' would expand past the limit for a file of this size", name);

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

Document::Document(const Package& package, std::string_view name) : text_(package.part(name)) {
    if (const pugi::xml_parse_result parsed = xml_.load_buffer_inplace(text_.data(), text_.size()); !parsed)
        throw Error("{}, byte {}: broken XML: {}", name, parsed.offset, parsed.description());
}

Bytes pack(const std::map<std::string, Bytes>& parts) {
    const Descriptor file(process::memoryFile({}));
    zipFile archive = zipOpen64(process::pathOf(file).c_str(), APPEND_STATUS_CREATE);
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
    return readFile(process::pathOf(file));
}

} // namespace scene::threemf
