#include "tools/scene-render-offscreen/settings.h"

#include "formats/image/codecs.h"
#include "tools/common/shown_branches.h"

namespace scene::cli {
namespace {

constexpr uint32_t mostFrames = 100'000;
constexpr PixelSize sheetCell{320, 320};

auto countUpTo(uint32_t most) {
    return [most](std::string_view text) {
        const uint32_t count = parseCount(text);
        if (count < 1 || count > most)
            throw Error("expected a number from 1 to {}", most);
        return count;
    };
}

double parsePositive(std::string_view text) {
    const double number = parseNumber(text);
    if (number <= 0)
        throw Error("expected a number above 0");
    return number;
}

double parseFraction(std::string_view text) {
    const double number = parseNumber(text);
    if (number < 0 || number > 1)
        throw Error("expected a number from 0 to 1");
    return number;
}

Vec4 parseBackground(std::string_view text) {
    return toLower(text) == "transparent" ? Vec4(0) : parseColor(text);
}

std::shared_ptr<const Environment> loadEnvironment(const std::string& name) {
    if (name == "studio")
        return studioEnvironment();
    if (name == "none")
        return nullptr;
    try {
        return panoramaEnvironment(decodeHdr(readFile(name)));
    } catch (const Error& error) {
        throw error.within(name);
    }
}

void addLookOptions(Command& command, RenderSettings& settings) {
    RenderOptions& render = settings.sequence.render;
    command.choice("--pass", render.pass, {"color", "depth", "normal", "id", "wireframe"},
                   "What to show (default color)");
    command.option("--samples", "N", render.samples, countUpTo(mostSamples), "Samples in each pixel (default 4)");
    command.option("--background", "COLOR", render.background, parseBackground,
                   "'#rrggbb', '#rrggbbaa' or transparent (default '#d5dae0')");
    command
        .text("--environment", "FILE.hdr", settings.environment, "Light from a panorama, or studio (default) or none")
        .source();
    command.flag("--no-lights", settings.noLights, "Leave out the scene's own lights");
    command.option("--exposure", "FACTOR", render.exposure, parsePositive, "Multiply all light (default 1)");
    command.choice("--tone-map", render.toneMap, {"neutral", "none"},
                   "Khronos PBR Neutral (default), or plain clipping");
    command.flag("--shadows", render.shadows, "Cast shadows from the environment and the scene's lights");
    command.flag("--ao", render.ambientOcclusion, "Darken creases and corners by ambient occlusion");
    command.flag("--ground", render.ground, "Catch the scene's shadow on an unseen floor");
    command.text("--variant", "NAME", settings.variant, "Use a material variant, by name or index");
}

void addRegressionOptions(Command& command, RenderSettings& settings) {
    command
        .text("--compare", "REF.png", settings.reference,
              "Exit 1 if the picture differs from this; a folder in a batch")
        .source();
    command.option("--threshold", "T", settings.threshold, parseFraction,
                   "The difference that passes, where 1 is black against white (default 0.02)");
    command.text("--diff", "OUT.png", settings.diff, "Show where it differs; a folder in a batch");
    command.flag("--update", settings.update, "Write the reference instead of checking it");
}

/// In a batch, `given` is a folder that mirrors the outputs.
Path besideOutput(const Path& given, const Path& output, const Run& run) {
    if (given.empty() || run.outDir.empty())
        return given;
    return given / output.lexically_relative(run.outDir).replace_extension(".png");
}

} // namespace

void RenderSettings::addTo(Command& command) {
    // Left empty until `prepare`, since a sheet has a default of its own.
    camera.options.size = {};
    camera.addTo(command);
    display.addTo(command);
    addLookOptions(command, *this);
    command.option("--turntable", "N", sequence.turntable, countUpTo(mostFrames), "Draw N frames of one full turn");
    command.option("--frames", "N", sequence.frames, countUpTo(mostFrames),
                   "Draw N frames of the animation, from --time on");
    command.option("--fps", "RATE", sequence.framesPerSecond, parsePositive,
                   "Frames in a second (default: N span the animation)");
    command.flag("--stats", stats, "Say what was culled and drawn");
    addRegressionOptions(command, *this);
}

void RenderSettings::prepare(Run& run) {
    run.readsInputs = false; // They are read once the outputs are checked.
    if (reference.empty() && (update || threshold || !diff.empty()))
        throw Error("--update, --threshold and --diff need --compare REF.png");
    checkOptions(sequence);
    if (camera.options.size == PixelSize())
        camera.options.size = sheet ? sheetCell : CameraOptions().size;
    if (sheet && run.inputs.size() == 1 && sequence.frameCount() == 0 && camera.sides.empty() &&
        camera.cameraName.empty() && !camera.options.eye)
        camera.sides = {Side::threeQuarters, Side::front, Side::back, Side::left, Side::right, Side::top, Side::bottom};
    sequence.sides = camera.sides;
    sequence.display = display.display();
    sequence.levelsByCoverage = !display.level;
    sequence.decodeImage = decodeImage;
    sequence.render.sceneLights = !noLights;
    sequence.render.environment = loadEnvironment(environment);
}

SequenceOptions RenderSettings::sequenceFor(Job& job) const {
    SequenceOptions options = sequence;
    options.camera = camera.resolve(job);
    options.branches = shownBranches(job);
    options.start = display.moment(job.scene);
    if (!variant.empty())
        options.render.variant = findNamed("variant", variant, job.scene.variants);
    return options;
}

PictureFileOptions RenderSettings::filesFor(const Run& run, const Path& output) const {
    PictureFileOptions options{.output = output == "-" && !reference.empty() ? Path() : output,
                               .format = run.format,
                               .reference = besideOutput(reference, output, run),
                               .update = update,
                               .threshold = threshold.value_or(noticeableDifference),
                               .diff = besideOutput(diff, output, run),
                               .diffOnlyFailures = !run.outDir.empty()};
    refuseTerminal(options.output);
    if (options.output == "-" && run.json)
        throw Error("--json needs -o, since the picture would go to stdout too");
    // A sheet is one still.
    checkOptions(options, sheet ? SequenceOptions{.render = sequence.render} : sequence);
    return options;
}

} // namespace scene::cli
