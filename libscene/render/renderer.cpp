#include "libscene/render/renderer.h"

#include "libscene/render/compose.h"
#include "libscene/render/data_pass.h"
#include "libscene/render/meter.h"

#include <algorithm>

namespace scene {

using namespace render;

namespace {

/// sRGB #d5dae0: light, and tinted so that white, grey and black things all stand out.
constexpr Vec3f defaultBackground(0.6654F, 0.7011F, 0.7454F);
/// What blinding lights are dimmed to: about the studio's strength.
constexpr float pleasantLux = 2;

Vec4f backgroundOf(const RenderOptions& options) {
    const bool data = options.pass != Pass::color && options.pass != Pass::wireframe;
    const Vec4f usual(data ? Vec3f(0) : defaultBackground, 1);
    if (!options.background)
        return usual;
    // Glass needs something to show, and wholly transparent is no colour.
    return options.background->a > 0 ? Vec4f(*options.background) : Vec4f(Vec3f(usual), 0);
}

/// The picture without its glass, for glass that blurs or bends it. That needs less than the full size.
Mipmap drawBackdrop(std::span<const Draw> draws, const View& view, const Shading& shading, Background background) {
    std::vector<Draw> behind;
    std::copy_if(draws.begin(), draws.end(), std::back_inserter(behind),
                 [](const Draw& draw) { return !isGlass(*draw.look().material); });
    background.color.a = 1;
    const uint32_t samples = shading.options.samples;
    const Projection projection(reduced(view, 128 * std::max(samples, 4U)));
    const Shader shader = [&](const Spots& spots) { return shading.shade(spots); };
    return {compose(behind, projection, std::min(samples, 4U), shader, background).picture, ColorSpace::srgb};
}

} // namespace

class Renderer::State {
public:
    State(const Scene& scene, ImageDecoder decoder, RenderOptions options)
        : palette(scene, std::move(decoder), options.variant), options_(std::move(options)) {}

    Rendering draw(const Shot& shot) {
        const std::vector<Box> branchBounds = looseBranchBounds(shot.geometry);
        palette.follow(shot.geometry.pose().scene());
        DrawStats stats;
        const std::vector<Draw> draws = collectDraws(shot, branchBounds, palette, stats);
        palette.decodeImages();
        Rendering rendering = drawPass(shot, draws, branchBounds);
        stats.coveredPixels = rendering.stats.coveredPixels;
        rendering.stats = stats;
        return rendering;
    }

    Palette palette;

private:
    Rendering drawPass(const Shot& shot, std::span<const Draw> draws, std::span<const Box> branchBounds) {
        const Vec4f background = backgroundOf(options_);
        if (options_.pass == Pass::color)
            return drawColor(shot, draws, lampsOf(shot, draws, branchBounds));
        if (options_.pass == Pass::wireframe) {
            const float lineWidth = pointRadius(shot.view.size);
            const Shader shader = [&](const Spots& spots) { return wireframeShade(spots, lineWidth); };
            return compose(draws, Projection(shot.view), options_.samples, shader, {background});
        }
        return drawData(draws, shot.view, options_.pass, plainBackground(background));
    }

    Rendering drawColor(const Shot& shot, std::span<const Draw> draws, std::span<const Lamp> lamps) {
        Shading shading{options_, Projection(shot.view), {options_.environment.get(), shot.view.worldFromEye}, lamps};
        Background background{backgroundOf(options_)};
        std::optional<Blockers> blockers;
        std::optional<Occlusion> occlusion;
        if (!draws.empty() && (options_.shadows || options_.ambientOcclusion || options_.ground)) {
            const Blockers& built = blockers.emplace(shot, palette);
            palette.decodeImages();
            shading.occlusion = &occlusion.emplace(built, shot, draws, options_);
            if (options_.ground)
                background.shadow = [&](const Vec2f& place) { return shading.occlusion->groundShadow(place, lamps); };
        }
        std::optional<Mipmap> backdrop;
        if (std::any_of(draws.begin(), draws.end(), [](const Draw& draw) { return bendsLight(draw.look()); }))
            shading.backdrop = &backdrop.emplace(drawBackdrop(draws, shot.view, shading, background));
        const Shader shader = [&](const Spots& spots) { return shading.shade(spots); };
        return compose(draws, shading.projection, options_.samples, shader, background);
    }

    std::vector<Lamp> lampsOf(const Shot& shot, std::span<const Draw> draws, std::span<const Box> branchBounds) {
        std::vector<Lamp> lamps = options_.sceneLights ? collectLamps(shot) : std::vector<Lamp>();
        if (!dimming_ && !options_.exposure && !lamps.empty()) {
            Box bounds;
            for (const NodeId branch : shot.branches)
                bounds.add(branchBounds[branch.index]);
            dimming_ = dimmingFor(blindingLux(lamps, bounds, draws, shot.view));
        }
        for (Lamp& lamp : lamps)
            lamp.dim(dimming_.value_or(1));
        return lamps;
    }

    float dimmingFor(std::optional<float> lux) {
        if (!lux)
            return 1;
        palette.note(fmt::format("the scene's lights give about {:.0f} lux and are dimmed to {:.0f}; set an exposure "
                                 "to draw them as they are",
                                 *lux, pleasantLux));
        return pleasantLux / *lux;
    }

    RenderOptions options_;
    /// Settled by the first picture, so that a sequence does not flicker.
    std::optional<float> dimming_;
};

Pixel idColor(NodeId node) {
    const uint32_t bits = (node.index + 1) * 0x9E3779U;
    return {bits >> 16U & UINT8_MAX, bits >> 8U & UINT8_MAX, bits & UINT8_MAX, UINT8_MAX};
}

Renderer::Renderer(const Scene& scene, ImageDecoder decoder, RenderOptions options) {
    if (options.samples < 1 || options.samples > mostSamples)
        throw Error("the number of samples must be from 1 to {}", mostSamples);
    state_ = std::make_unique<State>(scene, std::move(decoder), std::move(options));
}

Renderer::~Renderer() = default;

Rendering Renderer::draw(const Shot& shot) {
    return state_->draw(shot);
}

const Notes& Renderer::notes() const {
    return state_->palette.notes();
}

bool Renderer::lacksTextures() const {
    return state_->palette.lacksTextures();
}

} // namespace scene
