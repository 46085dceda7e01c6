#include "formats/ops/extract_images.h"

#include "formats/io/locator.h"
#include "formats/io/names.h"

namespace scene {

std::string_view imageExtension(std::span<const std::byte> encoded) {
    return extensionFor(mediaTypeOf(encoded)).substr(1);
}

std::vector<Path> extractImages(std::span<const ListedImage> images, const Path& folder, Transaction& files) {
    FileNames names;
    std::vector<Path> paths;
    for (const ListedImage& image : images) {
        Path& path = paths.emplace_back();
        if (!image.bytes)
            continue;
        const Path name = safeFileName(image.label);
        const std::string stated = lowerExtension(name);
        const std::string_view actual = extensionFor(mediaTypeOf(*image.bytes));
        const bool fits = stated == actual || (stated == ".jpeg" && actual == ".jpg");
        path = folder /
               (fits ? names.take(name.stem().native(), name.extension().native()) : names.take(name.native(), actual));
        files.add(path, {*image.bytes});
    }
    return paths;
}

} // namespace scene
