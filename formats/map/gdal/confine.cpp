#include "formats/map/gdal/confine.h"

#include <cpl_conv.h>
#include <cpl_vsi.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <cctype>
#include <cstring>

namespace scene::gdal {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder = "/vsimem/input/";

/// Archives, URLs and cloud stores become file systems with nothing in them.
void emptyFileSystems() {
    VSIFilesystemPluginCallbacksStruct* nothing = VSIAllocFilesystemPluginCallbacksStruct();
    nothing->open = [](void*, const char*, const char*) -> void* { return nullptr; };
    nothing->stat = [](void*, const char*, VSIStatBufL*, int) { return -1; };
    // GDAL keeps these names, and leaves the second spelling of its URL handler out of the list.
    for (char** prefix = VSIGetFileSystemsPrefixes(); *prefix != nullptr; ++prefix)
        if (!folder.starts_with(*prefix))
            VSIInstallPluginHandler(*prefix, nothing);
    VSIInstallPluginHandler("/vsicurl?", nothing);
}

void addFile(const std::string& name, void* data, size_t size, bool handOver) {
    VSIFCloseL(VSIFileFromMemBuffer(name.c_str(), static_cast<GByte*>(data), size, handOver ? TRUE : FALSE));
}

} // namespace

void confine() {
    CPLSetErrorHandler(CPLQuietErrorHandler);
    emptyFileSystems();
    OSRSetPROJEnableNetwork(FALSE);
    // The user's settings for other programs must not change what a file means.
    CPLSetConfigOption("GDAL_PAM_ENABLED", "YES");
    CPLSetConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "NO");
    CPLSetConfigOption("GTIFF_POINT_GEO_IGNORE", "NO");
    CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
    CPLSetConfigOption("AAIGRID_DATATYPE", "Float32");
    // Each block is read once.
    GDALSetCacheMax64(GIntBig{8} << 20U);
    GDALRegister_GTiff();
    GDALRegister_AAIGrid();
    GDALRegister_PNG();
}

std::string lastError() {
    std::string message = CPLGetLastErrorMsg();
    for (size_t place = 0; (place = message.find(folder)) != std::string::npos;)
        message.erase(place, folder.size());
    return message.substr(0, message.find('\n'));
}

std::optional<Bytes> sideFile(const Path& grid, const Path& stem, std::string_view extension, const Access& access) {
    std::string capitals(extension);
    std::ranges::transform(capitals, capitals.begin(), [](char letter) { return std::toupper(letter); });
    for (const std::string& ending : {std::string(extension), capitals}) {
        const Path file = grid.parent_path() / (stem.native() + ending);
        if (grid == "-" || !fs::is_regular_file(file))
            continue;
        if (const Path home = fs::canonical(file).parent_path();
            home != fs::canonical(fs::absolute(file).parent_path()) && home != fs::weakly_canonical(grid).parent_path())
            throw Error("{} is a link to another folder; put the file itself beside the grid",
                        file.filename().native());
        if (access.noteFile)
            access.noteFile(fs::canonical(file));
        checkReadable(file, file.filename().native());
        return readFile(file);
    }
    return std::nullopt;
}

std::string mount(const Bytes& bytes, const Path& path, const ReadOptions& options) {
    const std::string stem = fmt::format("{}grid", folder);
    std::string name = stem + "." + options.format;
    addFile(name, const_cast<std::byte*>(bytes.data()), bytes.size(), false);
    const auto addSideFile = [&](const Path& realStem, const std::string& shownStem, const std::string& extension) {
        if (const std::optional<Bytes> file = sideFile(path, realStem, extension, options.access)) {
            const std::string_view content = withoutBom(asText(*file));
            addFile(shownStem + extension, std::memcpy(CPLMalloc(content.size() + 1), content.data(), content.size()),
                    content.size(), true);
        }
    };
    const std::string& format = options.format;
    for (const std::string& world :
         {fmt::format(".{}{}w", format.front(), format.back()), "." + format + "w", std::string(".wld")})
        addSideFile(path.stem(), stem, world);
    for (const char* extension : {".aux.xml", ".msk"})
        addSideFile(path.filename(), name, extension);
    return name;
}

} // namespace scene::gdal
