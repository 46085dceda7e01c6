#include "libscene/render/front.h"

#include "libscene/render/finish.h"
#include "libscene/render/tile.h"

namespace scene::render {
namespace {

std::optional<Element> frontElement(Tile& tile, uint32_t x, uint32_t y, float least) {
    for (const Fragment& layer : tile.layers(x, y)) {
        const Spots spots = tile.spotsAt(layer.element, splat(Vec2f(x, y) + 0.5F));
        if (alphaAt(*spots.draw.paint, spots)[0] > least)
            return layer.element;
    }
    std::optional<Element> front;
    tile.forEachOpaque(x, y, [&](const Element* element, SampleMask) {
        if (element != nullptr)
            front = *element;
    });
    return front;
}

} // namespace

void forEachFrontSpot(std::span<const Draw> draws, const Projection& projection, float least,
                      const FrontVisitor& visit) {
    drawTiles(draws, projection, SamplePattern(1), [&](Tile& tile) {
        Batches<size_t, FrontVisitor> batches(draws, projection, visit);
        while (tile.next()) {
            tile.forEachPixel([&](uint32_t x, uint32_t y) {
                if (const std::optional<Element> element = frontElement(tile, x, y, least))
                    batches.add(*element, x, y, Vec2f(0.5F), size_t{y} * projection.size().width + x);
            });
        }
        batches.flush();
    });
}

} // namespace scene::render
