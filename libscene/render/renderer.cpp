#include "libscene/render/renderer.h"

#include "libscene/render/auto_exposure.h"
#include "libscene/render/composite.h"
#include "libscene/render/data_pass.h"

#include <algorithm>

namespace scene {

using namespace render;

namespace {

/// sRGB #d5dae0: light, and tinted so that white, grey and black things all stand out.
constexpr Vec3f defaultBackground(0.6654F, 0.7011F, 0.7454F);
/// What overexposing lights are dimmed to: about the studio's strength.
constexpr float dimmedLux = 2;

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
                 [](const Draw& draw) { return !isGlass(*draw.material().source); });
    background.color.a = 1;
    const uint32_t samples = shading.options.samples;
    const Projection projection(reduced(view, 128 * std::max(samples, 4U)));
    const Shader shader = [&](const Fragments& fragments) { return shading.shade(fragments); };
    return {composite(behind, projection, std::min(samples, 4U), shader, background).picture, ColorSpace::srgb};
}

} // namespace

class Renderer::State {
public:
    State(const Scene& scene, ImageDecoder decoder, RenderOptions options)
        : materials(scene, std::move(decoder), options.variant), options_(std::move(options)) {}

    Rendering draw(const Shot& shot) {
        const std::vector<Box> branchBounds = looseBranchBounds(shot.geometry);
        materials.follow(shot.geometry.pose().scene());
        DrawStats stats;
        const std::vector<Draw> draws = collectDraws(shot, branchBounds, materials, stats);
        materials.decodeImages();
        Rendering rendering = drawPass(shot, draws, branchBounds);
        stats.coveredPixels = rendering.stats.coveredPixels;
        rendering.stats = stats;
        return rendering;
    }

    MaterialCache materials;

private:
    Rendering drawPass(const Shot& shot, std::span<const Draw> draws, std::span<const Box> branchBounds) {
        const Vec4f background = backgroundOf(options_);
        if (options_.pass == Pass::color)
            return drawColor(shot, draws, lightsOf(shot, draws, branchBounds));
        if (options_.pass == Pass::wireframe) {
            const float lineWidth = pointRadius(shot.view.size);
            const Shader shader = [&](const Fragments& fragments) { return wireframeShade(fragments, lineWidth); };
            return composite(draws, Projection(shot.view), options_.samples, shader, {background});
        }
        return drawData(draws, shot.view, options_.pass, plainBackground(background));
    }

    Rendering drawColor(const Shot& shot, std::span<const Draw> draws, std::span<const PunctualLight> lights) {
        Shading shading{options_, Projection(shot.view), {options_.environment.get(), shot.view.worldFromEye}, lights};
        Background background{backgroundOf(options_)};
        std::optional<Occluders> occluders;
        std::optional<Occlusion> occlusion;
        if (!draws.empty() && (options_.shadows || options_.ambientOcclusion || options_.ground)) {
            const Occluders& built = occluders.emplace(shot, materials);
            materials.decodeImages();
            shading.occlusion = &occlusion.emplace(built, shot, draws, options_);
            if (options_.ground)
                background.shadow = [&](const Vec2f& place) { return shading.occlusion->groundShadow(place, lights); };
        }
        std::optional<Mipmap> backdrop;
        if (std::any_of(draws.begin(), draws.end(), [](const Draw& draw) { return refracts(draw.material()); }))
            shading.backdrop = &backdrop.emplace(drawBackdrop(draws, shot.view, shading, background));
        const Shader shader = [&](const Fragments& fragments) { return shading.shade(fragments); };
        return composite(draws, shading.projection, options_.samples, shader, background);
    }

    std::vector<PunctualLight> lightsOf(const Shot& shot, std::span<const Draw> draws,
                                        std::span<const Box> branchBounds) {
        std::vector<PunctualLight> lights = options_.sceneLights ? collectLights(shot) : std::vector<PunctualLight>();
        if (!dimming_ && !options_.exposure && !lights.empty()) {
            Box bounds;
            for (const NodeId branch : shot.branches)
                bounds.add(branchBounds[branch.index]);
            dimming_ = dimmingFor(overexposingLux(lights, bounds, draws, shot.view));
        }
        for (PunctualLight& light : lights)
            light.dim(dimming_.value_or(1));
        return lights;
    }

    float dimmingFor(std::optional<float> lux) {
        if (!lux)
            return 1;
        materials.note(fmt::format("the scene's lights give about {:.0f} lux and are dimmed to {:.0f}; set an exposure "
                                   "to draw them as they are",
                                   *lux, dimmedLux));
        return dimmedLux / *lux;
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
    return state_->materials.notes();
}

bool Renderer::lacksTextures() const {
    return state_->materials.lacksTextures();
}

} // namespace scene
