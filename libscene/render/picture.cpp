#include "libscene/render/picture.h"

#include "libscene/core/error.h"

#include <algorithm>

namespace scene {

bool Picture::opaque() const {
    return std::all_of(pixels.begin(), pixels.end(), [](const Pixel& pixel) { return pixel.a == UINT8_MAX; });
}

void checkPictureSize(PixelSize size) {
    if (size.area() == 0)
        throw Error("a picture of {}x{} has no pixels", size.width, size.height);
    if (size.area() > limits::picturePixels)
        throw Error("a picture of {}x{} is past the limit of {} pixels", size.width, size.height,
                    limits::picturePixels);
}

} // namespace scene
