#include "libscene/render/sequence.h"

#include "libscene/base/json.h"
#include "libscene/base/text.h"
#include "libscene/query/animation.h"
#include "libscene/render/camera_path.h"

#include <map>
#include <numbers>

namespace scene {
namespace {

using namespace render;

double secondsPerFrame(const Scene& scene, const SequenceOptions& options) {
    constexpr double secondsPerTurn = 4;
    if (options.frames > 0 && scene.animations.empty())
        throw Error("--frames needs an animation, and the scene has none; try --turntable");
    if (options.framesPerSecond)
        return 1 / *options.framesPerSecond;
    if (options.frames == 0)
        return options.turntable > 0 ? secondsPerTurn / options.turntable : 0;
    const Moment start = options.start.value_or(Moment());
    const double end = duration(scene, start.animation);
    if (end <= start.seconds)
        throw Error("no frames are left after {} s: the animation ends at {:.4g} s", start.seconds, end);
    return (end - start.seconds) / options.frames;
}

std::vector<Step> stepsOf(const SequenceOptions& options, double secondsApart) {
    std::vector<Step> steps(std::max(options.frameCount(), 1U), {options.start});
    for (size_t index = 0; index < steps.size(); ++index) {
        const auto number = static_cast<double>(index);
        if (const Moment first = options.start.value_or(Moment()); options.frames > 0)
            steps[index].moment = {first.seconds + number * secondsApart, first.animation};
        if (options.turntable > 0)
            steps[index].angle = 2 * std::numbers::pi * number / options.turntable;
    }
    return steps;
}

std::string labelOf(std::string label, const Step& step, const SequenceOptions& options) {
    if (options.turntable > 0)
        label += fmt::format(" {:.4g} deg", step.angle * 180 / std::numbers::pi);
    if (options.frames > 0)
        label += fmt::format(" {:.2f} s", step.moment.value_or(Moment()).seconds);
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

void addFrame(SequenceReport& report, const Rendering& rendering, const View& view) {
    if (report.frames++ == 0)
        report.view = view;
    report.blankFrames += rendering.stats.coveredPixels == 0 ? 1 : 0;
    for (const auto count :
         {&DrawStats::drawnNodes, &DrawStats::primitives, &DrawStats::triangles, &DrawStats::lines, &DrawStats::points,
          &DrawStats::culledBranches, &DrawStats::culledNodes, &DrawStats::culledPrimitives, &DrawStats::coveredPixels})
        report.stats.*count += rendering.stats.*count;
    report.depthRanges.push_back(rendering.depthRange);
    report.nodes.insert(rendering.nodes.begin(), rendering.nodes.end());
}

void checkNotBlank(SequenceReport& report) {
    if (report.blankFrames == report.frames)
        throw CheckFailed("nothing is in view: {}",
                          report.stats.primitives == 0
                              ? "no visible geometry lies in front of the camera"
                              : "what lies ahead faces away, is transparent or is too small; try another --view");
    if (report.blankFrames > 0)
        report.notes.add(Code::remark, "nothing is in view in {} of {}", report.blankFrames,
                         counted(report.frames, "picture"));
}

} // namespace

double departure(const Framing& before, const Framing& now) {
    const auto fraction = [](double length, double whole) { return length > 0 ? std::min(length / whole, 1.0) : 0; };
    const double corners =
        std::max(glm::distance(before.bounds.min, now.bounds.min), glm::distance(before.bounds.max, now.bounds.max));
    // A new part may lie within the old box, and yet outside the old picture.
    const double eye = before.options == now.options ? glm::distance(before.view.eye(), now.view.eye()) : 0;
    return std::max(fraction(corners, glm::length(before.bounds.size())),
                    fraction(eye, glm::distance(before.view.eye(), before.bounds.center())));
}

void checkOptions(const SequenceOptions& options) {
    if (options.turntable > 0 && options.frames > 0 && options.turntable != options.frames)
        throw Error("--turntable and --frames must give the same number of frames");
    if (options.framesPerSecond && options.frameCount() == 0)
        throw Error("--fps needs --frames or --turntable");
}

SequenceReport drawSequence(const Scene& scene, const SequenceOptions& options,
                            const std::function<void(SequenceFrame)>& take,
                            const std::optional<References>& references) {
    checkOptions(options);
    SequenceReport report{.secondsPerFrame = secondsPerFrame(scene, options)};
    CameraPath path{options.branches ? *options.branches : scene.nodes.roots().toVector(), options.camera,
                    options.display, options.levelsByCoverage, stepsOf(options, report.secondsPerFrame)};
    Renderer renderer(scene, options.decodeImage, options.render);
    const bool manySides = options.sides.size() > 1;
    // If the subject has left its framing, the comparison says why the picture may be blank.
    bool departed = false;
    for (const Side side : options.sides.empty() ? std::vector{options.camera.side} : options.sides) {
        path.camera.side = side;
        const std::string name(manySides ? sideNames.at(static_cast<size_t>(side)) : "");
        const std::optional<Framing> fitted = references ? fittedFraming(scene, path) : std::nullopt;
        if (references && fitted) {
            path.framing = references->keptFraming(name);
            departed |= path.framing && departure(*path.framing, *fitted) > references->threshold;
        }
        size_t number = 0;
        drawPath(scene, path, renderer, [&](Rendering rendering, const View& view) {
            addFrame(report, rendering, view);
            SequenceFrame frame{std::move(rendering.picture), name,
                                options.frameCount() > 0 ? std::optional(number) : std::nullopt,
                                labelOf(name, path.steps[number], options), fitted};
            ++number;
            // Checked at once, since what goes to stdout cannot be taken back.
            if (frame.label.empty() && !departed)
                checkNotBlank(report);
            take(std::move(frame));
        });
    }

    report.notes.append(renderer.notes());
    noteOmissions(scene, path.steps.front().moment, report.notes);
    if (!departed)
        checkNotBlank(report);
    if (renderer.lacksTextures() && references)
        throw CheckFailed("a picture that lacks textures cannot be compared; give them PNG or JPEG fallbacks");
    return report;
}

} // namespace scene
