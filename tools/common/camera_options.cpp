#include "tools/common/camera_options.h"

#include <numbers>

namespace scene::cli {
namespace {

double parseFov(std::string_view text) {
    const double degrees = parseNumber(text);
    if (!(degrees > 0 && degrees < 180))
        throw Error("expected an angle between 0 and 180 degrees");
    return degrees * std::numbers::pi / 180;
}

} // namespace

PixelSize parseSize(std::string_view text) {
    const size_t cross = text.find_first_of("xX");
    const std::string_view width = text.substr(0, cross);
    const std::string_view height = cross == std::string_view::npos ? width : text.substr(cross + 1);
    for (const std::string_view part : {width, height})
        if (part.empty() || part.find_first_not_of("0123456789") != std::string_view::npos)
            throw Error("expected a size in pixels, such as 800x600");
    const PixelSize size{parseCount(width), parseCount(height)};
    checkPictureSize(size);
    return size;
}

void CameraArguments::addTo(Command& command) {
    command.option("--size", "WxH", options.size, parseSize, "The picture's size in pixels (default 1024x1024)");
    command.text("--camera", "NAME", cameraName, "Look through one of the scene's cameras: its name, index or node");
    command.option("--eye", "X,Y,Z", options.eye, parseVec3, "Where to look from (default: so that everything fits)");
    command.option("--target", "X,Y,Z", options.target, parseVec3, "What to look at (default: the middle)");
    command.option("--up", "X,Y,Z", options.up, parseVec3, "The direction that is up in the picture (default 0,1,0)");
    command.option("--fov", "DEGREES", options.fov, parseFov, "The vertical field of view (default 35)");
    command
        .pick("--view", {sideNames.begin(), sideNames.end()}, "The side to look at (default three-quarters)",
              [this](size_t index) { sides.push_back(static_cast<Side>(index)); })
        .repeatable();
    command.flag("--ortho", options.orthographic, "Project in parallel, without perspective");
}

bool CameraArguments::given() const {
    return !cameraName.empty() || options.eye || options.target || options.up || options.fov || !sides.empty() ||
           options.orthographic;
}

CameraOptions CameraArguments::resolve(const Job& job) const {
    if (!cameraName.empty() && (options.eye || options.target || options.up || !sides.empty() || options.orthographic))
        throw Error("--camera cannot be combined with --eye, --target, --up, --view or --ortho");
    if (options.eye && !sides.empty())
        throw Error("--eye and --view both say where to look from; give one");
    CameraOptions resolved = options;
    if (!cameraName.empty())
        resolved.node = findCamera(job.scene, cameraName);
    if (!sides.empty())
        resolved.side = sides.back();
    return resolved;
}

void DisplayArguments::addTo(Command& command) {
    command.option("--mask", "BITS", mask, parseCount, "Take only nodes whose visibility mask has all these bits");
    command.option("--lod", "N", level, parseCount, "Take this detail level everywhere, 0 being the finest");
    command.option("--time", "SECONDS", seconds, parseNumber, "Play the animations to this time (default: at rest)");
    command.text("--animation", "NAME", animation, "Play only this animation, by name or index");
}

std::optional<Moment> DisplayArguments::moment(const Scene& scene) const {
    if (!seconds && animation.empty())
        return std::nullopt;
    return Moment{seconds.value_or(0),
                  animation.empty() ? AnimationId() : findNamed("animation", animation, scene.animations)};
}

Display DisplayArguments::display() const {
    return {.mask = mask, .level = level.value_or(0)};
}

Display DisplayArguments::display(const View& view, const Geometry& geometry) const {
    Display result = display();
    if (!level)
        result.coverage = coverageIn(view, geometry);
    return result;
}

} // namespace scene::cli
