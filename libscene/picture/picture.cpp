#include "libscene/picture/picture.h"

#include "libscene/base/error.h"

#include <algorithm>
#include <bit>
#include <memory>

#include <sys/mman.h>

namespace scene {

Picture::Picture(PixelSize extent, Pixel fill) : size(extent) {
    // Faulting in a large texture page by page takes as long as decoding it. The advice is only a hint.
    constexpr size_t hugePage = size_t{2} << 20U;
    pixels.reserve(extent.area());
    void* start = pixels.data();
    if (size_t room = extent.area() * sizeof(Pixel); std::align(hugePage, hugePage, start, room) != nullptr)
        ::madvise(start, room / hugePage * hugePage, MADV_HUGEPAGE);
    // Whole rows are copied quickly, whereas filling goes byte by byte.
    const std::vector<Pixel> row(extent.width, fill);
    for (uint32_t y = 0; y < extent.height; ++y)
        pixels.insert(pixels.end(), row.begin(), row.end());
}

bool Picture::opaque() const {
    uint32_t common = UINT32_MAX;
    for (const Pixel& pixel : pixels)
        common &= std::bit_cast<uint32_t>(pixel);
    return std::bit_cast<Pixel>(common).a == UINT8_MAX;
}

void checkPictureSize(PixelSize size) {
    if (size.area() == 0)
        throw Error("a picture of {}x{} has no pixels", size.width, size.height);
    if (size.area() > limits::picturePixels || std::max(size.width, size.height) > limits::pictureSide)
        throw Error(Code::pastLimit, "a picture of {}x{} is past the limit of {} pixels, or {} each way", size.width,
                    size.height, limits::picturePixels, limits::pictureSide);
}

} // namespace scene
