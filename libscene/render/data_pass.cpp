#include "libscene/render/data_pass.h"

#include "libscene/render/finish.h"
#include "libscene/render/tile.h"

namespace scene::render {
namespace {

/// What `measure` gives for the front spot of each pixel that has one.
template <class Value, class Measure>
std::vector<std::optional<Value>> measured(std::span<const Draw> draws, const View& view, const Measure& measure) {
    std::vector<std::optional<Value>> values(view.size.area());
    forEachTile(draws, Projection(view), SamplePattern(1), [&](Tile& tile) {
        tile.forEachPixel([&](uint32_t x, uint32_t y) {
            if (const std::optional<Spot> spot = frontSpot(tile, x, y, 0))
                values[size_t{y} * view.size.width + x] = measure(*spot);
        });
    });
    return values;
}

template <class Value, class Color>
void paint(Rendering& rendering, const std::vector<std::optional<Value>>& values, const Color& color) {
    for (size_t pixel = 0; pixel < values.size(); ++pixel) {
        if (const std::optional<Value>& value = values[pixel]) {
            rendering.picture.pixels[pixel] = color(*value);
            ++rendering.stats.coveredPixels;
        }
    }
}

void drawDepth(Rendering& rendering, std::span<const Draw> draws, const View& view) {
    const auto depths = measured<float>(draws, view, [](const Spot& spot) { return -spot.position.z; });
    Vec2f range(infinity, -infinity);
    for (const std::optional<float>& depth : depths)
        if (depth)
            range = {std::min(range.x, *depth), std::max(range.y, *depth)};
    // A wall that faces the eye is all at one depth, but for rounding.
    range.y = std::max(range.y, range.x + std::abs(range.x) * 1e-3F);
    rendering.depthRange = range;
    paint(rendering, depths, [&](float depth) {
        const uint8_t grey = Srgb::byteOf(1 - saturate((depth - range.x) / (range.y - range.x)) * 254 / 255);
        return Pixel(grey, grey, grey, UINT8_MAX);
    });
}

void drawNormals(Rendering& rendering, std::span<const Draw> draws, const View& view) {
    const auto colors = measured<Pixel>(draws, view, [&](const Spot& spot) {
        // The bias settles a zero, which lies between two bytes, whichever way it was rounded.
        const Vec3f share = transformVector(view.worldFromEye, finishAt(spot).normal) * 0.5 + 0.5001;
        return Pixel(Srgb::byteOf(share.x), Srgb::byteOf(share.y), Srgb::byteOf(share.z), UINT8_MAX);
    });
    paint(rendering, colors, std::identity());
}

void drawIds(Rendering& rendering, std::span<const Draw> draws, const View& view) {
    std::vector<NodeId>& nodes = rendering.nodes;
    const auto ids = measured<NodeId>(draws, view, [](const Spot& spot) { return spot.facet->draw().node; });
    paint(rendering, ids, [&](NodeId node) {
        if (nodes.empty() || nodes.back() != node)
            nodes.push_back(node);
        return idColor(node);
    });
    std::sort(nodes.begin(), nodes.end());
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
}

} // namespace

Rendering drawData(std::span<const Draw> draws, const View& view, Pass pass, Pixel background) {
    Rendering rendering{Picture(view.size, background)};
    if (pass == Pass::depth)
        drawDepth(rendering, draws, view);
    else if (pass == Pass::normal)
        drawNormals(rendering, draws, view);
    else
        drawIds(rendering, draws, view);
    return rendering;
}

} // namespace scene::render
