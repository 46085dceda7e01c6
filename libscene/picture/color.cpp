#include "libscene/picture/color.h"

namespace scene::render {

Srgb::Srgb() {
    size_t step = 0;
    for (size_t value = 0; value < linear_.size(); ++value) {
        const auto level = static_cast<double>(value);
        linear_[value] = static_cast<float>(linearFromSrgb(level / UINT8_MAX));
        const double end = value < UINT8_MAX ? linearFromSrgb((level + 0.5) / UINT8_MAX) : 1;
        for (; static_cast<double>(step) <= end * steps; ++step)
            encoded_[step] = static_cast<uint8_t>(value);
    }
}

const Srgb& Srgb::tables() {
    static const Srgb tables;
    return tables;
}

} // namespace scene::render
