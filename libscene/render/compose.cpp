#include "libscene/render/compose.h"

#include "libscene/render/finish.h"
#include "libscene/render/tile.h"

#include <atomic>

namespace scene::render {
namespace {

/// Less than this share of a pixel cannot change it.
constexpr float negligible = 1e-4F;

/// Mixes the fragments of a tile's pixels, front to back.
class Mixer {
public:
    Mixer(Tile& tile, const SamplePattern& pattern, const Shader& shader)
        : tile_(tile), pattern_(pattern), shader_(shader) {}

    /// The scene's light in one pixel, and the shares of the background that pass, as in a Shade.
    Shade mix(uint32_t x, uint32_t y) {
        Shade sum;
        layered_ = false;
        for (const Fragment& fragment : tile_.fragments(x, y)) {
            if (fragment.id == 0)
                sum.passes = weightOf(fragment.samples, pattern_.patch(fragment.samples));
            else
                sum.color += add(tile_.facet(fragment.id), fragment.samples, Vec2f(x, y));
        }
        return sum;
    }

private:
    Vec3f add(const Facet& facet, SampleMask samples, const Vec2f& corner) {
        const Look& look = facet.draw().look();
        if (look.material->alphaMode == AlphaMode::mask)
            samples = unmasked(facet, samples, corner);
        if (samples == 0)
            return Vec3f(0);
        const SamplePattern::Patch patch = pattern_.patch(samples);
        const Vec3f weight = weightOf(samples, patch);
        if (largest(weight) < negligible)
            return Vec3f(0);
        // Off the pixel's centre only where that lies outside the element, so that inner edges leave no seam.
        const bool centred = samples == pattern_.all() || facet.holds(corner + 0.5F);
        const Shade shade = shader_(facet.spotAt(corner + (centred ? Vec2f(0.5F) : patch.centre)));
        if (look.layered())
            attenuate(samples, shade.passes);
        return shade.color * weight;
    }

    /// Tests the mask at each sample that still shows, so that cut edges are as smooth as any others.
    SampleMask unmasked(const Facet& facet, SampleMask samples, const Vec2f& corner) const {
        const float spacing = 1 / std::sqrt(static_cast<float>(pattern_.count()));
        SampleMask kept = 0;
        forEachSample(samples, [&](size_t sample) {
            if (layered_ && largest(remaining_[sample]) <= 0)
                return;
            Place place = facet.placeAt(corner + pattern_.position(sample));
            place.across *= spacing;
            place.down *= spacing;
            if (alphaAt(*facet.draw().paint, place) > 0)
                kept |= SampleMask{1} << sample;
        });
        return kept;
    }

    Vec4f weightOf(SampleMask samples, const SamplePattern::Patch& patch) const {
        if (!layered_)
            return Vec4f(patch.share);
        Vec4f sum(0);
        forEachSample(samples, [&](size_t sample) { sum += remaining_[sample]; });
        return sum / static_cast<float>(pattern_.count());
    }

    void attenuate(SampleMask samples, const Vec4f& passes) {
        if (!layered_)
            std::fill_n(remaining_.begin(), pattern_.count(), Vec4f(1));
        layered_ = true;
        forEachSample(samples, [&](size_t sample) { remaining_[sample] *= passes; });
    }

    Tile& tile_;
    const SamplePattern& pattern_;
    const Shader& shader_;
    /// What the layers so far let through at each sample. It is only kept up once there is a layer.
    std::array<Vec4f, mostSamples> remaining_{};
    bool layered_ = false;
};

/// The result is multiplied by its alpha.
Vec4f overBackground(const Shade& scene, const Vec4f& background, float shadow) {
    const Vec3f light = Vec3f(background) * (1 - shadow);
    const float bare = scene.passes.a;
    const Vec3f shown = Vec3f(scene.passes) - bare * (1 - background.a);
    return {scene.color + light * shown, 1 - bare * (1 - background.a) * (1 - shadow)};
}

} // namespace

Rendering compose(std::span<const Draw> draws, const Projection& projection, uint32_t samples, const Shader& shader,
                  const Background& background) {
    const Srgb& srgb = Srgb::tables();
    const SamplePattern pattern(samples);
    const Vec2f size(projection.size().width, projection.size().height);
    Picture picture(projection.size(), srgb.pixel(overBackground({Vec3f(0), Vec4f(1)}, background.color, 0)));
    std::atomic<size_t> covered = 0;
    forEachTile(draws, projection, pattern, [&](Tile& tile) {
        if (tile.empty() && !background.shadow)
            return;
        Mixer mixer(tile, pattern, shader);
        size_t coveredHere = 0;
        tile.forEachPixel([&](uint32_t x, uint32_t y) {
            const Shade scene = mixer.mix(x, y);
            const bool shadowed = background.shadow && largest(scene.passes) > 0;
            const float shadow = shadowed ? background.shadow((Vec2f(x, y) + 0.5F) / size) : 0;
            coveredHere += scene.passes.a < 1 ? 1 : 0;
            if (scene.passes.a < 1 || shadow > 0)
                picture.at(x, y) = srgb.pixel(overBackground(scene, background.color, shadow));
        });
        covered += coveredHere;
    });
    return {std::move(picture), {.coveredPixels = covered}};
}

} // namespace scene::render
