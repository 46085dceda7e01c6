#include "formats/io/private_folders.h"

#include <pwd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

namespace scene {
namespace {

/// The usual places, with those of a Windows drive under WSL.
constexpr std::array usualPlaces{"/",
                                 "/root",
                                 "/home",
                                 "/home/*",
                                 "/var/home/*",
                                 "/Users/*",
                                 "/mnt/?/Users",
                                 "/mnt/?/Users/*",
                                 "/mnt/?/Users/*/AppData/Local/Temp",
                                 "/tmp",
                                 "/var/tmp",
                                 "/dev/shm"};

/// Empty unless `text` is an absolute path.
Path folderNamed(const char* text) {
    return text != nullptr && *text == '/' ? (realPath(text) / "").parent_path() : Path();
}

Path homeOf(uid_t user) {
    std::array<char, 4096> room{};
    passwd entry{};
    passwd* found = nullptr;
    ::getpwuid_r(user, &entry, room.data(), room.size(), &found);
    return folderNamed(found != nullptr ? found->pw_dir : nullptr);
}

} // namespace

bool isPrivateFolder(const Path& folder) {
    constexpr mode_t shared = S_ISVTX | S_IWOTH;
    struct stat status{};
    const auto matches = [&](const char* pattern) { return ::fnmatch(pattern, folder.c_str(), FNM_PATHNAME) == 0; };
    return ::stat(folder.c_str(), &status) != 0 || (status.st_mode & shared) == shared ||
           std::ranges::any_of(usualPlaces, matches) || folder == folderNamed(secure_getenv("TMPDIR")) ||
           liesUnder(folderNamed(secure_getenv("HOME")), folder) || liesUnder(homeOf(::getuid()), folder) ||
           (status.st_uid != ::getuid() && liesUnder(homeOf(status.st_uid), folder));
}

} // namespace scene
