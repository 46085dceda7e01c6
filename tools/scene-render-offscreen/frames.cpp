#include "tools/scene-render-offscreen/frames.h"

#include "formats/image/image.h"
#include "libscene/base/json.h"
#include "libscene/query/animation.h"
#include "tools/common/shown_branches.h"
#include "tools/common/text.h"
#include "tools/scene-render-offscreen/report.h"

#include <map>

namespace scene::cli {
namespace {

constexpr double secondsPerTurn = 4;

Sequence sequenceFor(Job& job, const RenderSettings& settings) {
    const double secondsApart = settings.frames > 0 ? secondsPerFrame(job.scene, settings) : 0;
    const CameraOptions camera = settings.camera.resolve(job);
    return {shownBranches(job).value_or(job.scene.nodes.roots().toVector()), camera, settings.display.display(),
            !settings.display.level,
            evenCues(std::max(settings.frameCount(), 1U), settings.display.moment(job.scene), secondsApart,
                     settings.turntable > 0)};
}

RenderOptions optionsFor(const Scene& scene, const RenderSettings& settings) {
    RenderOptions options = settings.render;
    if (!settings.variant.empty())
        options.variant = findNamed("variant", settings.variant, scene.variants);
    return options;
}

std::string labelOf(std::string label, const Cue& cue, const RenderSettings& settings) {
    if (settings.turntable > 0)
        label += fmt::format(" {:.4g} deg", cue.turn * 180 / std::numbers::pi);
    if (settings.frames > 0)
        label += fmt::format(" {:.2f} s", cue.moment.value_or(Moment()).seconds);
    return label.starts_with(' ') ? label.substr(1) : label;
}

/// Whether two animations drive the same thing, as a character's walk and run do.
bool animationsCompete(const Scene& scene) {
    std::map<std::pair<NodeId, Property>, AnimationId> drivers;
    for (const AnimationId id : scene.animations.ids())
        for (const Channel& channel : scene.animations[id].channels)
            if (channel.property != Property::other &&
                drivers.try_emplace({channel.node, channel.property}, id).first->second != id)
                return true;
    return false;
}

/// What the file holds outside its materials that the pictures lack.
void noteOmissions(const Scene& scene, const std::optional<Moment>& moment, Notes& notes) {
    constexpr std::array<std::string_view, 4> visible{"CESIUM_primitive_outline", "EXT_lights_ies",
                                                      "EXT_lights_image_based", "KHR_gaussian_splatting"};
    const auto among = [](const auto& names, std::string_view name) {
        return std::find(names.begin(), names.end(), name) != names.end();
    };
    JsonParser parser;
    for (const Json& used : parser.parse(scene.source)["extensionsUsed"]) {
        const std::string_view name = used.string();
        if (among(visible, name) || (among(scene.requiredExtensions, name) && among(scene.pinningExtensions, name)))
            notes.add(Code::leftOut, "{} is not drawn", name);
    }
    if (moment && !moment->animation && animationsCompete(scene))
        notes.add(Code::assumed,
                  "several animations move the same nodes, and the last one wins; choose with --animation");
}

void checkNotBlank(const FrameReport& report, Notes& notes) {
    if (report.blankFrames() == report.frames())
        throw CheckFailed("nothing is in view: {}",
                          report.totals().primitives == 0
                              ? "no visible geometry lies in front of the camera"
                              : "what lies ahead faces away, is transparent or is too small; try another --view");
    if (report.blankFrames() > 0)
        notes.add(Code::remark, "nothing is in view in {} of {}", report.blankFrames(),
                  counted(report.frames(), "picture"));
}

} // namespace

std::vector<Path> readInput(Job& job) {
    job.take(readScene(job.file, job.read, job.notes));
    std::vector<Path> files{job.file};
    files.insert(files.end(), job.sources.files().begin(), job.sources.files().end());
    return files;
}

double secondsPerFrame(const Scene& scene, const RenderSettings& settings) {
    const Moment start = settings.display.moment(scene).value_or(Moment());
    if (settings.frames > 0 && scene.animations.empty())
        throw Error("--frames needs an animation, and the scene has none; try --turntable");
    if (settings.framesPerSecond)
        return 1 / *settings.framesPerSecond;
    if (settings.frames == 0)
        return secondsPerTurn / settings.frameCount();
    const double end = duration(scene, start.animation);
    if (end <= start.seconds)
        throw Error("no frames are left after {} s: the animation ends at {:.4g} s", start.seconds, end);
    return (end - start.seconds) / settings.frames;
}

void drawFrames(Job& job, const RenderSettings& settings, const KeptFraming& kept,
                const std::function<void(Frame)>& take) {
    Sequence sequence = sequenceFor(job, settings);
    Renderer renderer(job.scene, decodeImage, optionsFor(job.scene, settings));
    FrameReport report(job.scene, settings.render.pass);
    const bool manySides = settings.camera.sides.size() > 1;
    bool departed = false;
    for (const Side side : manySides ? settings.camera.sides : std::vector{sequence.camera.side}) {
        sequence.camera.side = side;
        const std::string name(manySides ? sideNames.at(static_cast<size_t>(side)) : "");
        Framings framings;
        if (const std::optional<Framing> fitted =
                settings.reference.empty() ? std::nullopt : fittedFraming(job.scene, sequence)) {
            framings[framingKey(settings.sheet ? job.index : 0, name)] = *fitted;
            sequence.framing = kept(name);
            // The comparison then says why the picture may be blank.
            departed |= sequence.framing && departure(*sequence.framing, *fitted) > settings.tolerance();
        }
        size_t number = 0;
        drawSequence(job.scene, sequence, renderer, [&](Rendering rendering, const View& view) {
            Frame frame{std::move(rendering),
                        view,
                        name,
                        settings.frameCount() > 0 ? std::optional(number) : std::nullopt,
                        labelOf(name, sequence.cues[number], settings),
                        framings};
            ++number;
            report.add(frame);
            // Checked at once, since what goes to stdout cannot be taken back.
            if (frame.label.empty() && !departed)
                checkNotBlank(report, job.notes);
            take(std::move(frame));
        });
    }

    job.notes.append(renderer.notes());
    noteOmissions(job.scene, sequence.cues.front().moment, job.notes);
    if (!departed)
        checkNotBlank(report, job.notes);
    if (renderer.lacksTextures() && !settings.reference.empty())
        throw CheckFailed("a picture that lacks textures cannot be compared; give them PNG or JPEG fallbacks");
    report.write(job.json);
    if (settings.stats)
        job.text += report.text();
}

} // namespace scene::cli
