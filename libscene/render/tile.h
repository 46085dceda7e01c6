#pragma once

#include "libscene/render/batches.h"
#include "libscene/render/queue.h"
#include "libscene/render/small_triangles.h"

// Visibility: which point, line or triangle each sample of the picture sees. Nothing here reads a texture or a light.
namespace scene::render {

/// The samples of one pixel that see one element.
struct CoveredSamples {
    Element element;
    SampleMask samples;
};

/// One square of the picture, rasterised. It is for one thread.
class Tile {
public:
    Tile(std::span<const Draw> draws, const Projection& projection, const SamplePattern& pattern, const Bins& bins,
         Queue& queue);

    /// Forgets the last tile, and draws one that no thread has taken. False if none is left.
    bool next();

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

    /// The same, but where one opaque draw alone fills four pixels in a row, calls `takeFour(x, y, fragments)` instead.
    template <class Take, class TakeFour>
    void forEachPixel(const Take& take, const TakeFour& takeFour) const {
        for (uint32_t y = top_; y <= bottom_; ++y) {
            for (uint32_t x = left_; x <= right_; x += laneCount) {
                Int4 elements{};
                if (const Draw* filling = x + laneCount <= right_ + 1 ? fillingFour(x, y, elements) : nullptr) {
                    const Lanes2 centres = splat(Vec2f(x, y) + 0.5F) + Lanes2{Float4{0, 1, 2, 3}};
                    takeFour(x, y, Fragments(projection_, *filling, elements, centres, centres));
                    continue;
                }
                for (uint32_t each = x; each < x + laneCount && each <= right_; ++each)
                    take(each, y);
            }
        }
    }

    /// The elements through which something may show and that lie in front of all else, nearest first. Valid until the
    /// next call.
    std::span<const CoveredSamples> layers(uint32_t x, uint32_t y) {
        return layers_.empty() ? std::span<const CoveredSamples>() : sortedLayers(pixelIndex(x, y));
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

    /// Four fragments on one element.
    Fragments fragmentsAt(Element element, const Lanes2& pixels) const {
        return {projection_, draws_[element.draw], Int4{} + static_cast<int32_t>(element.index), pixels, pixels};
    }

private:
    struct Layer {
        float reversedZ;
        uint32_t id;
        SampleMask samples;
        /// One more than the position of the pixel's previous layer, or zero.
        size_t previous;
    };

    size_t pixelIndex(uint32_t x, uint32_t y) const { return size_t{y - top_} * tileSize + (x - left_); }
    SampleMask samplesSeeing(size_t pixel, int32_t id) const {
        SampleMask samples = 0;
        for (size_t group = 0; group < groups_; ++group)
            samples |= SampleMask{bitsOf(seen_[pixel * groups_ + group].id == id)} << (laneCount * group);
        return samples & pattern_.all();
    }
    /// The draw that has one element over all of each of four pixels, or null.
    const Draw* fillingFour(uint32_t x, uint32_t y, Int4& elements) const {
        if (empty())
            return nullptr;
        const size_t pixel = pixelIndex(x, y);
        const auto idAt = [&](size_t lane) { return seen_[(pixel + lane) * groups_].id[0]; };
        const auto at = [&](size_t lane) -> const Element& { return elements_[static_cast<uint32_t>(idAt(lane))]; };
        for (size_t lane = 0; lane < laneCount; ++lane)
            if (idAt(lane) == 0 || samplesSeeing(pixel + lane, idAt(lane)) != pattern_.all() ||
                at(lane).draw != at(0).draw || (!layers_.empty() && lastLayers_[pixel + lane] != 0))
                return nullptr;
        const auto index = [&](size_t lane) { return static_cast<int32_t>(at(lane).index); };
        elements = Int4{index(0), index(1), index(2), index(3)};
        return &draws_[at(0).draw];
    }
    void draw(uint32_t index);
    std::span<const uint32_t> candidates(const Run& run, const SampleGrid& grid, Projector& projector);
    template <bool layered>
    void drawRun(const Run& run, const SampleGrid& grid, SmallTriangles& small);
    template <bool layered>
    bool drawTriangle(const ScreenTriangle& triangle);
    bool drawOpaque(const Edges& edges, uint32_t x, uint32_t y);
    bool drawLayer(const Edges& edges, uint32_t x, uint32_t y);
    std::span<const CoveredSamples> sortedLayers(size_t pixel);

    std::span<const Draw> draws_;
    const Projection& projection_;
    const SamplePattern& pattern_;
    const Bins& bins_;
    Queue& queue_;
    size_t groups_;
    uint32_t left_ = 0;
    uint32_t top_ = 0;
    uint32_t right_ = 0;
    uint32_t bottom_ = 0;
    /// By id. The first stands for the background.
    std::vector<Element> elements_;
    std::vector<DepthSamples> seen_;
    std::vector<Layer> layers_;
    /// By pixel, as `Layer::previous`.
    std::vector<size_t> lastLayers_;
    std::vector<Layer> sorted_;
    std::vector<CoveredSamples> covered_;
    std::vector<Float4> vertices_;
    std::vector<uint32_t> candidates_;
};

/// Rasterises `draws` on all cores. Each call of `work` should go through tiles with `Tile::next` until none is left.
void drawTiles(std::span<const Draw> draws, const Projection& projection, const SamplePattern& pattern,
               const std::function<void(Tile&)>& work);

} // namespace scene::render
