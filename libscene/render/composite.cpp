#include "libscene/render/composite.h"

#include "libscene/render/material_inputs.h"
#include "libscene/render/tile.h"

#include <atomic>

namespace scene::render {
namespace {

/// Less than this fraction of a pixel cannot change it.
constexpr float negligible = 1e-4F;

/// Mixes the fragments of each tile's pixels, front to back. A Float4 here is one colour and its alpha.
class Compositor {
public:
    Compositor(Tile& tile, const Shader& shader, const Background& background)
        : tile_(tile), pattern_(tile.pattern()), shader_(shader), background_(background),
          batches_(tile.draws(), tile.projection(), {*this}) {
        sums_.reserve(tilePixels);
    }

    /// Writes the pixels that are not plain background, and returns in how many the scene shows.
    size_t compositeInto(Picture& picture) {
        sums_.clear();
        layers_.clear();
        remaining_.clear();
        bare_ = 0;
        const Srgb& srgb = Srgb::tables();
        size_t unmixed = 0;
        const auto writeFour = [&](uint32_t x, uint32_t y, const Fragments& fragments) {
            const Lanes3 color = shader_(fragments).color;
            Pixel* pixel = &picture.at(x, y);
            for (const Float4 each : transposed(color.x, color.y, color.z, splat(1)))
                *pixel++ = srgb.pixel(each);
            unmixed += laneCount;
        };
        tile_.forEachPixel([&](uint32_t x, uint32_t y) { start(x, y); }, writeFour);
        batches_.flush();
        // What a layer lets through is known only once it is shaded, so stacks go down by one layer in each round.
        while (!stacks_.empty()) {
            std::erase_if(stacks_, [&](Stack& stack) { return descend(stack); });
            batches_.flush();
        }
        for (const Sum& sum : sums_) {
            const float alpha = sum.color[3];
            const Float4 straight = alpha < 1 ? sum.color / Float4{alpha, alpha, alpha, 1} : sum.color;
            picture.at(sum.x, sum.y) = alpha > 0.5F / UINT8_MAX ? srgb.pixel(straight) : Pixel(0);
        }
        return unmixed + sums_.size() - bare_;
    }

private:
    struct Sum {
        /// Multiplied by its alpha.
        Float4 color;
        uint32_t x;
        uint32_t y;
    };
    /// A pixel with layers: its sum, the range of `layers_` that is left, and its first sample in `remaining_`.
    struct Stack {
        uint32_t sum;
        size_t next;
        size_t end;
        size_t samples;
    };
    /// What to do with one fragment's shade.
    struct Order {
        Float4 weight;
        uint32_t sum;
        /// For a layer: the samples to attenuate, and the pixel's first in `remaining_`.
        SampleMask attenuated;
        size_t samples;
    };
    struct Take {
        Compositor& compositor;
        void operator()(const Fragments& fragments, std::span<const Order> orders) const {
            compositor.apply(fragments, orders);
        }
    };

    void start(uint32_t x, uint32_t y) {
        const std::span<const CoveredSamples> layers = tile_.layers(x, y);
        if (layers.empty() && !background_.shadow && tile_.bare(x, y))
            return;
        const auto sum = static_cast<uint32_t>(sums_.size());
        sums_.push_back({Float4{0, 0, 0, 1}, x, y});
        if (layers.empty())
            return addOpaque(sum, [](SampleMask, float fraction) { return splat(fraction); });
        stacks_.push_back({sum, layers_.size(), layers_.size() + layers.size(), remaining_.size()});
        layers_.insert(layers_.end(), layers.begin(), layers.end());
        remaining_.resize(remaining_.size() + pattern_.count(), splat(1));
    }

    /// Orders the next layer that has to be waited for. True if none was left, and the pixel is complete.
    bool descend(Stack& stack) {
        const Sum& sum = sums_[stack.sum];
        while (stack.next < stack.end) {
            CoveredSamples layer = layers_[stack.next++];
            if (!shows(weightOf(stack, layer.samples)))
                continue;
            if (tile_.draws()[layer.element.draw].material().source->alphaMode == AlphaMode::mask)
                layer.samples &= unmasked(layer.element, Vec2f(sum.x, sum.y));
            if (const Float4 weight = weightOf(stack, layer.samples); shows(weight)) {
                batches_.add(layer.element, sum.x, sum.y, pattern_.patch(layer.samples).centre,
                             {weight, stack.sum, layer.samples, stack.samples});
                return false;
            }
        }
        addOpaque(stack.sum, [&](SampleMask samples, float) { return weightOf(stack, samples); });
        return true;
    }

    template <class Weigh>
    void addOpaque(uint32_t index, const Weigh& weigh) {
        Sum& sum = sums_[index];
        tile_.forEachOpaque(sum.x, sum.y, [&](const Element* element, SampleMask samples) {
            const SamplePattern::Patch patch = pattern_.patch(samples);
            const Float4 weight = weigh(samples, patch.fraction);
            if (element != nullptr && shows(weight))
                batches_.add(*element, sum.x, sum.y, patch.centre, {weight, index});
            else if (element == nullptr)
                addBackground(sum, weight);
        });
    }

    void addBackground(Sum& sum, Float4 passed) {
        const Vec4f& color = background_.color;
        const PixelSize size = tile_.projection().size();
        const float light = background_.shadow && shows(passed)
                                ? 1 - background_.shadow((Vec2f(sum.x, sum.y) + 0.5F) / Vec2f(size.width, size.height))
                                : 1;
        const float clear = passed[3] * (1 - color.a);
        sum.color += (Float4{color.r, color.g, color.b, 0} * (passed - clear) - Float4{0, 0, 0, clear}) * light;
        bare_ += passed[3] > 1 - negligible ? 1 : 0;
    }

    void apply(const Fragments& fragments, std::span<const Order> orders) {
        const ShadedColor shade = shader_(fragments);
        const auto colors = transposed(shade.color.x, shade.color.y, shade.color.z, Float4{});
        for (size_t lane = 0; lane < orders.size(); ++lane) {
            const Order& order = orders[lane];
            sums_[order.sum].color += colors[lane] * order.weight;
            forEachBit(order.attenuated, [&](size_t sample) {
                const Vec3f transmittance = shade.transmittance.xyz[lane];
                remaining_[order.samples + sample] *=
                    Float4{transmittance.r, transmittance.g, transmittance.b, shade.transmittance.w[lane]};
            });
        }
    }

    /// Tests an alpha mask at every sample, so that cut edges are as smooth as any others.
    SampleMask unmasked(Element element, const Vec2f& corner) const {
        const Float4 spacing = splat(1 / std::sqrt(static_cast<float>(pattern_.count())));
        SampleMask kept = 0;
        for (size_t group = 0; group < pattern_.groups().size(); ++group) {
            Fragments fragments = tile_.fragmentsAt(element, pattern_.groups()[group] + splat(corner));
            fragments.ddx = fragments.ddx * spacing;
            fragments.ddy = fragments.ddy * spacing;
            kept |= SampleMask{bitsOf(alphaAt(*fragments.draw.binding, fragments) > 0)} << (laneCount * group);
        }
        return kept;
    }

    Float4 weightOf(const Stack& stack, SampleMask samples) const {
        Float4 sum{};
        forEachBit(samples, [&](size_t sample) { sum += remaining_[stack.samples + sample]; });
        return sum / static_cast<float>(pattern_.count());
    }

    static bool shows(Float4 weight) { return any(weight > negligible); }

    Tile& tile_;
    const SamplePattern& pattern_;
    const Shader& shader_;
    const Background& background_;
    Batches<Order, Take> batches_;
    std::vector<Sum> sums_;
    /// Sums in which only the background shows.
    size_t bare_ = 0;
    std::vector<Stack> stacks_;
    std::vector<CoveredSamples> layers_;
    /// What the layers so far let through, as `ShadedColor::transmittance`, for each sample of each stack.
    std::vector<Float4> remaining_;
};

} // namespace

Pixel plainBackground(const Vec4f& color) {
    return color.a > 0 ? Srgb::tables().pixel(std::bit_cast<Float4>(color)) : Pixel(0);
}

Rendering composite(std::span<const Draw> draws, const Projection& projection, uint32_t samples, const Shader& shader,
                    const Background& background) {
    Picture picture(projection.size(), plainBackground(background.color));
    std::atomic<size_t> covered = 0;
    drawTiles(draws, projection, SamplePattern(samples), [&](Tile& tile) {
        Compositor compositor(tile, shader, background);
        while (tile.next())
            if (!tile.empty() || background.shadow)
                covered += compositor.compositeInto(picture);
    });
    return {std::move(picture), {.coveredPixels = covered}};
}

} // namespace scene::render
