#include "libscene/render/nearest_fragments.h"

#include "libscene/render/material_inputs.h"
#include "libscene/render/tile.h"

namespace scene::render {
namespace {

std::optional<Element> nearestElement(Tile& tile, uint32_t x, uint32_t y, float least) {
    for (const CoveredSamples& layer : tile.layers(x, y)) {
        const Fragments fragments = tile.fragmentsAt(layer.element, splat(Vec2f(x, y) + 0.5F));
        if (alphaAt(*fragments.draw.binding, fragments)[0] > least)
            return layer.element;
    }
    std::optional<Element> nearest;
    tile.forEachOpaque(x, y, [&](const Element* element, SampleMask) {
        if (element != nullptr)
            nearest = *element;
    });
    return nearest;
}

} // namespace

void forEachNearestFragment(std::span<const Draw> draws, const Projection& projection, float least,
                            const FragmentVisitor& visit) {
    drawTiles(draws, projection, SamplePattern(1), [&](Tile& tile) {
        Batches<size_t, FragmentVisitor> batches(draws, projection, visit);
        while (tile.next()) {
            tile.forEachPixel([&](uint32_t x, uint32_t y) {
                if (const std::optional<Element> element = nearestElement(tile, x, y, least))
                    batches.add(*element, x, y, Vec2f(0.5F), size_t{y} * projection.size().width + x);
            });
        }
        batches.flush();
    });
}

} // namespace scene::render
