#include "formats/phong/baking.h"

#include <algorithm>

namespace scene::phong {
namespace {

uint8_t bakedLevel(const Baking& baking, int channel, int level) {
    const double factor = baking.factors[channel];
    double value = level / 255.0;
    value = channel == 3 || baking.channel ? value * factor : srgbFromLinear(linearFromSrgb(value) * factor);
    if (channel == 3 && baking.cutoff)
        value = value >= *baking.cutoff ? 1 : 0;
    return static_cast<uint8_t>(std::lround(255 * std::clamp(value, 0.0, 1.0)));
}

} // namespace

bool bake(Picture& picture, const Baking& baking) {
    std::array<Pixel, 256> table{};
    for (int level = 0; level < 256; ++level)
        for (int channel = 0; channel < 4; ++channel)
            table[level][channel] = bakedLevel(baking, channel, level);
    bool changed = false;
    for (Pixel& pixel : picture.pixels) {
        const Pixel from = baking.channel ? Pixel(glm::u8vec3(pixel[*baking.channel]), 255) : pixel;
        const Pixel baked(table[from.r].r, table[from.g].g, table[from.b].b, table[from.a].a);
        changed = changed || baked != pixel;
        pixel = baked;
    }
    return changed;
}

} // namespace scene::phong
