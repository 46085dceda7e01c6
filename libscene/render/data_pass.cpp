#include "libscene/render/data_pass.h"

#include "libscene/render/material_inputs.h"
#include "libscene/render/nearest_fragments.h"

#include <algorithm>

namespace scene::render {
namespace {

/// For each pixel that shows something, its lane of what `measure` gives for the fragments.
template <class Value, class Measure>
std::vector<std::optional<Value>> measured(std::span<const Draw> draws, const View& view, const Measure& measure) {
    std::vector<std::optional<Value>> values(view.size.area());
    forEachNearestFragment(draws, Projection(view), 0, [&](const Fragments& fragments, std::span<const size_t> pixels) {
        const auto lanes = measure(fragments);
        for (size_t lane = 0; lane < pixels.size(); ++lane)
            values[pixels[lane]] = lanes[lane];
    });
    return values;
}

template <class Value, class Color>
void fill(Rendering& rendering, const std::vector<std::optional<Value>>& values, const Color& color) {
    for (size_t pixel = 0; pixel < values.size(); ++pixel) {
        if (const std::optional<Value>& value = values[pixel]) {
            rendering.picture.pixels[pixel] = color(*value);
            ++rendering.stats.coveredPixels;
        }
    }
}

void drawDepth(Rendering& rendering, std::span<const Draw> draws, const View& view) {
    const auto depths = measured<float>(draws, view, [](const Fragments& fragments) { return -fragments.position.z; });
    Vec2f range(infinity, -infinity);
    for (const std::optional<float>& depth : depths)
        if (depth)
            range = {std::min(range.x, *depth), std::max(range.y, *depth)};
    if (range.x > range.y)
        return;
    // A wall that faces the eye is all at one depth, but for rounding.
    range.y = std::max(range.y, range.x + std::abs(range.x) * 1e-3F);
    rendering.depthRange = range;
    fill(rendering, depths, [&](float depth) {
        return plainPixel(Vec3f(1 - saturate((depth - range.x) / (range.y - range.x)) * 254 / 255));
    });
}

void drawNormals(Rendering& rendering, std::span<const Draw> draws, const View& view) {
    const auto normals =
        measured<Vec3f>(draws, view, [](const Fragments& fragments) { return evaluateMaterial(fragments).normal; });
    // The bias settles a zero, which lies between two bytes, whichever way it was rounded.
    fill(rendering, normals,
         [&](const Vec3f& normal) { return plainPixel(transformVector(view.worldFromEye, normal) * 0.5 + 0.5001); });
}

void drawIds(Rendering& rendering, std::span<const Draw> draws, const View& view) {
    std::vector<NodeId>& nodes = rendering.nodes;
    const auto ids = measured<NodeId>(draws, view, [](const Fragments& fragments) {
        return std::array{fragments.draw.node, fragments.draw.node, fragments.draw.node, fragments.draw.node};
    });
    fill(rendering, ids, [&](NodeId node) {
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
