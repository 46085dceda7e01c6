#pragma once

#include "formats/io/file.h"
#include "libscene/core/scene.h"

#include <map>

namespace scene {

/// False for stdout and devices.
bool canHaveSideFiles(const Path& main);

/// The bare name for a file beside the export `main`: its stem, without spaces, and `suffix`.
std::string sideFileName(const Path& main, std::string_view suffix);

/// "wood.png", from an image's name or file and its content. Other programs stumble over none of its characters.
std::string imageFileName(const Scene& scene, ImageId image, const Bytes& content);

/// Makes names differ, by adding numbers to those that have been taken.
class UniqueNames {
public:
    std::string take(const std::string& wanted);

private:
    std::map<std::string, size_t> uses_;
};

/// The same for the files of one folder, which must differ in more than letter case.
class FileNames {
public:
    void reserve(std::string_view file) { uses_[toLower(file)] = 1; }
    /// `stem`, made harmless and with `_2`, `_3` where needed, then `extension`.
    std::string take(std::string_view stem, std::string_view extension);

private:
    std::map<std::string, size_t> uses_;
};

} // namespace scene
