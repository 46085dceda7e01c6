#include "formats/io/names.h"

#include "formats/io/locator.h"

#include <algorithm>

namespace scene {
namespace {

/// MTL files cannot quote a name, and COLLADA and 3MF take it for a URI.
std::string plainName(std::string_view name) {
    constexpr size_t longest = 80;
    std::string plain(name.substr(0, longest));
    std::ranges::replace_if(plain, [](unsigned char c) { return c > 'z' || (std::isalnum(c) == 0 && c != '-'); }, '_');
    return safeFileName(plain);
}

} // namespace

bool canHaveSideFiles(const Path& main) {
    return main != "-" && main.parent_path() != "/dev" && !std::filesystem::is_other(main);
}

std::string sideFileName(const Path& main, std::string_view suffix) {
    return plainName(main.stem().native()).append(suffix);
}

std::string imageFileName(const Scene& scene, ImageId image, const Bytes& content) {
    const Image& from = scene.images[image];
    const std::string name = Path(from.name.empty() ? from.data.path : from.name).stem().native();
    return (name.empty() ? fmt::format("image{}", image.index) : plainName(name)) +
           std::string(extensionFor(mediaTypeOf(content)));
}

std::string UniqueNames::take(const std::string& wanted) {
    size_t& uses = uses_[wanted];
    std::string name = wanted;
    for (bool taken = uses++ > 0; taken;) {
        name = fmt::format("{}_{}", wanted, uses);
        taken = !uses_.emplace(name, 1).second;
        uses += taken ? 1 : 0;
    }
    return name;
}

std::string FileNames::take(std::string_view stem, std::string_view extension) {
    const std::string safe = safeFileName(stem);
    std::string file = fmt::format("{}{}", safe, extension);
    // Going on from the last number keeps many files of one name from trying all the earlier ones.
    size_t& number = uses_[toLower(file)];
    for (bool taken = number++ > 0; taken; number += taken ? 1 : 0) {
        file = fmt::format("{}_{}{}", safe, number, extension);
        taken = !uses_.emplace(toLower(file), 1).second;
    }
    return file;
}

} // namespace scene
