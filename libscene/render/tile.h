#pragma once

#include "libscene/render/bins.h"
#include "libscene/render/facet.h"
#include "libscene/render/samples.h"

// Visibility: which point, line or triangle each sample of the picture sees. Nothing here reads a texture or a light.
namespace scene::render {

/// The samples of one pixel that see one element.
struct Fragment {
    /// For `Tile::facet`. Zero is the background.
    uint32_t id;
    SampleMask samples;
};

/// One square of the picture, rasterised. It is for one thread.
class Tile {
public:
    Tile(std::span<const Draw> draws, const Projection& projection, const SamplePattern& pattern);

    /// Forgets the last tile, and draws the one with this top left pixel.
    void draw(uint32_t left, uint32_t top, std::span<const Run> runs);

    bool empty() const { return elements_.size() == 1; }

    /// Calls `take(x, y)` with each of its pixels' places in the picture.
    template <class Take>
    void forEachPixel(const Take& take) const {
        for (uint32_t y = top_; y <= bottom_; ++y)
            for (uint32_t x = left_; x <= right_; ++x)
                take(x, y);
    }

    /// First the layers through which something may show, nearest first. Then the opaque elements and the background,
    /// which take each sample once between them. Valid until the next call.
    std::span<const Fragment> fragments(uint32_t x, uint32_t y);

    /// Valid until the next call.
    const Facet& facet(uint32_t id);

private:
    struct Element {
        uint32_t draw;
        uint32_t index;
    };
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
    struct CachedFacet {
        uint32_t id = 0;
        std::optional<Facet> facet;
    };
    class Edges;

    size_t pixelIndex(uint32_t x, uint32_t y) const { return size_t{y - top_} * tileSize + (x - left_); }
    template <bool layered>
    void drawRun(const Run& run);
    template <bool layered>
    bool drawTriangle(const ScreenTriangle& triangle);
    bool drawOpaque(const Edges& edges, uint32_t x, uint32_t y);
    bool drawLayer(const Edges& edges, uint32_t x, uint32_t y);
    void addLayers(size_t pixel);

    std::span<const Draw> draws_;
    const Projection& projection_;
    const SamplePattern& pattern_;
    size_t groups_;
    uint32_t left_ = 0;
    uint32_t top_ = 0;
    uint32_t right_ = 0;
    uint32_t bottom_ = 0;
    /// By id.
    std::vector<Element> elements_;
    std::vector<Seen> seen_;
    std::vector<Layer> layers_;
    /// By pixel, as `Layer::previous`.
    std::vector<size_t> lastLayers_;
    std::vector<Layer> sorted_;
    std::vector<Fragment> fragments_;
    std::vector<CachedFacet> facets_;
};

/// Rasterises `draws`, and calls `shade` with each tile of the picture, on all cores.
void forEachTile(std::span<const Draw> draws, const Projection& projection, const SamplePattern& pattern,
                 const std::function<void(Tile&)>& shade);

/// The nearest element under a pixel whose alpha there is above `least`, with where it is met. `tile` has one sample.
std::optional<Spot> frontSpot(Tile& tile, uint32_t x, uint32_t y, float least);

} // namespace scene::render
