#include "formats/threemf/layers.h"

#include "formats/snapshot/snapshot.h"

#include <algorithm>
#include <array>

namespace scene::threemf {

Vec4 blended(std::span<const Layer> layers, bool onMaterial) {
    if (onMaterial && layers.size() == 1)
        return layers.front().color;
    const std::span<const Layer> own = layers.subspan(onMaterial ? 1 : 0);
    Vec4 sum(Vec3(own.front().color), onMaterial ? own.front().color.a : 1);
    for (const Layer& layer : own.subspan(1))
        sum = layer.multiplies ? sum * layer.color : glm::mix(sum, Vec4(Vec3(layer.color), 1), layer.color.a);
    const Vec4& material = layers.front().color;
    const double showing = onMaterial ? material.a * (1 - sum.a) : 0;
    return showing == 0 ? sum : Vec4(glm::mix(Vec3(sum), Vec3(material), showing / (sum.a + showing)), sum.a + showing);
}

PixelSize extentOf(std::span<const Layer> layers) {
    PixelSize extent;
    for (const Layer& layer : layers)
        if (layer.picture && layer.picture->size.area() > extent.area())
            extent = layer.picture->size;
    return extent;
}

Picture flattened(std::vector<Layer> layers, bool onMaterial, glm::bvec2 border) {
    std::array<double, 256> linear{};
    for (size_t byte = 0; byte < linear.size(); ++byte)
        linear[byte] = linearFromSrgb(static_cast<double>(byte) / 255);
    const PixelSize inner = extentOf(layers);
    Picture result({inner.width + (border.x ? 2 : 0), inner.height + (border.y ? 2 : 0)});
    for (size_t y = 0; y < result.size.height; ++y)
        for (size_t x = 0; x < result.size.width; ++x) {
            const Vec2 point = (Vec2(x, y) + 0.5 - Vec2(border)) / Vec2(inner.width, inner.height);
            const Vec2 within = glm::clamp(point, 0.0, 1 - 1e-9);
            for (Layer& layer : layers) {
                if (!layer.picture)
                    continue;
                const Pixel& pixel = layer.picture->at(static_cast<size_t>(within.x * layer.picture->size.width),
                                                       static_cast<size_t>(within.y * layer.picture->size.height));
                const bool outside = (layer.ends.x && within.x != point.x) || (layer.ends.y && within.y != point.y);
                layer.color = {linear[pixel.r], linear[pixel.g], linear[pixel.b], outside ? 0 : pixel.a / 255.0};
            }
            const auto [red, green, blue, alpha] = srgbBytes(blended(layers, onMaterial));
            result.at(x, y) = {red, green, blue, alpha};
        }
    return result;
}

} // namespace scene::threemf
