#pragma once

#include "libscene/render/batches.h"
#include "libscene/render/bins.h"
#include "libscene/render/samples.h"

// Visibility: which point, line or triangle each sample of the picture sees. Nothing here reads a texture or a light.
namespace scene::render {

/// The samples of one pixel that see one element.
struct Fragment {
    Element element;
    SampleMask samples;
};

/// One square of the picture, rasterised. It is for one thread.
class Tile {
public:
    Tile(std::span<const Draw> draws, const Projection& projection, const SamplePattern& pattern);

    /// Forgets the last tile, and draws the one with this top left pixel.
    void draw(uint32_t left, uint32_t top, std::span<const Run> runs);

    std::span<const Draw> draws() const { return draws_; }
    const Projection& projection() const { return projection_; }
    const SamplePattern& pattern() const { return pattern_; }
    bool empty() const { return elements_.size() == 1; }

    /// Calls `take(x, y)` with each of its pixels' places in the picture.
    template <class Take>
    void forEachPixel(const Take& take) const {
        for (uint32_t y = top_; y <= bottom_; ++y)
            for (uint32_t x = left_; x <= right_; ++x)
                take(x, y);
    }

    /// The elements through which something may show and that lie in front of all else, nearest first. Valid until the
    /// next call.
    std::span<const Fragment> layers(uint32_t x, uint32_t y) {
        return layers_.empty() ? std::span<const Fragment>() : sortedLayers(pixelIndex(x, y));
    }

    /// Whether no opaque element shows in a pixel.
    bool bare(uint32_t x, uint32_t y) const { return empty() || samplesSeeing(pixelIndex(x, y), 0) == pattern_.all(); }

    /// Calls `take(element, samples)` for each opaque element in a pixel, and with null for the background.
    template <class Take>
    void forEachOpaque(uint32_t x, uint32_t y, const Take& take) const {
        if (empty())
            return take(nullptr, pattern_.all());
        const size_t pixel = pixelIndex(x, y);
        for (SampleMask left = pattern_.all(); left != 0;) {
            const auto sample = static_cast<size_t>(std::countr_zero(left));
            const int32_t id = seen_[pixel * groups_ + sample / laneCount].id[sample % laneCount];
            const SampleMask samples = samplesSeeing(pixel, id);
            take(id != 0 ? &elements_[static_cast<uint32_t>(id)] : nullptr, samples);
            left &= ~samples;
        }
    }

    /// Four spots on one element.
    Spots spotsAt(Element element, const Lanes2& pixels) const {
        return {projection_, draws_[element.draw], Int4{} + static_cast<int32_t>(element.index), pixels, pixels};
    }

private:
    /// What four samples see.
    struct Seen {
        Float4 nearness;
        Int4 id;
    };
    struct Layer {
        float nearness;
        uint32_t id;
        SampleMask samples;
        /// One more than the position of the pixel's previous layer, or zero.
        size_t previous;
    };
    class Edges;

    size_t pixelIndex(uint32_t x, uint32_t y) const { return size_t{y - top_} * tileSize + (x - left_); }
    SampleMask samplesSeeing(size_t pixel, int32_t id) const {
        SampleMask samples = 0;
        for (size_t group = 0; group < groups_; ++group)
            samples |= SampleMask{bitsOf(seen_[pixel * groups_ + group].id == id)} << (laneCount * group);
        return samples & pattern_.all();
    }
    std::span<const uint32_t> candidates(const Run& run, Projector& projector);
    template <bool layered>
    void drawRun(const Run& run);
    template <bool layered>
    bool drawTriangle(const ScreenTriangle& triangle);
    bool drawOpaque(const Edges& edges, uint32_t x, uint32_t y);
    bool drawLayer(const Edges& edges, uint32_t x, uint32_t y);
    std::span<const Fragment> sortedLayers(size_t pixel);

    std::span<const Draw> draws_;
    const Projection& projection_;
    const SamplePattern& pattern_;
    size_t groups_;
    uint32_t left_ = 0;
    uint32_t top_ = 0;
    uint32_t right_ = 0;
    uint32_t bottom_ = 0;
    /// By id. The first stands for the background.
    std::vector<Element> elements_;
    std::vector<Seen> seen_;
    std::vector<Layer> layers_;
    /// By pixel, as `Layer::previous`.
    std::vector<size_t> lastLayers_;
    std::vector<Layer> sorted_;
    std::vector<Fragment> fragments_;
    std::vector<Float4> vertices_;
    std::vector<uint32_t> candidates_;
};

/// Rasterises `draws`, and calls `shade` with each tile of the picture, on all cores.
void forEachTile(std::span<const Draw> draws, const Projection& projection, const SamplePattern& pattern,
                 const std::function<void(Tile&)>& shade);

} // namespace scene::render
