#include "tools/scene-render-offscreen/output.h"

#include "tools/common/text.h"

namespace scene::cli {
namespace {

/// Where `%d` or `%0Nd` stands in a file's name.
struct NumberPattern {
    size_t start;
    size_t length;
    int digits;
};

std::optional<NumberPattern> numberPattern(const std::string& name) {
    for (int digits = 0; digits < 10; ++digits) {
        const std::string pattern = digits == 0 ? "%d" : fmt::format("%0{}d", digits);
        if (const size_t start = name.find(pattern); start != std::string::npos)
            return NumberPattern{start, pattern.size(), digits};
    }
    return std::nullopt;
}

/// `out.png` becomes `out_front_0007.png`, with the parts that the frame has. A device or a FIFO takes every frame.
Path pathFor(const Path& path, const Frame& frame) {
    if (frame.label.empty() || std::filesystem::is_other(path))
        return path;
    std::string stem = path.stem().string() + (frame.side.empty() ? "" : "_" + frame.side);
    if (const std::optional<NumberPattern> pattern = numberPattern(stem); frame.number && pattern)
        stem.replace(pattern->start, pattern->length,
                     fmt::format("{:0{}}", *frame.number, std::max(pattern->digits, 1)));
    else if (frame.number)
        stem += fmt::format("_{:04}", *frame.number);
    return path.parent_path() / (stem + path.extension().string());
}

ImageFormat formatOf(const Path& path) {
    const std::string extension = lowerExtension(path);
    return extension.empty() ? ImageFormat::png : imageFormatNamed(extension.substr(1));
}

/// In a batch, `given` is a folder that mirrors the outputs.
Path besideOutput(const Path& given, const Path& output, const Run& run) {
    if (given.empty() || run.outDir.empty())
        return given;
    return given / output.lexically_relative(run.outDir).replace_extension(".png");
}

Picture readReference(const Path& path) {
    try {
        return decodeImage(readFile(path));
    } catch (const Error& error) {
        throw Error("{}: {}", path.string(), error.what());
    }
}

bool samePath(const Path& a, const Path& b) {
    return !a.empty() && !b.empty() &&
           std::filesystem::weakly_canonical(absolute(a)) == std::filesystem::weakly_canonical(absolute(b));
}

} // namespace

Output::Output(const Run& run, const RenderSettings& settings, Path path, Transaction& files)
    : settings_(settings), files_(files), path_(std::move(path)),
      reference_(besideOutput(settings.reference, path_, run)), diff_(besideOutput(settings.diff, path_, run)),
      format_(run.format.empty() ? formatOf(path_) : imageFormatNamed(run.format)),
      animated_(format_ == ImageFormat::webp && settings.frameCount() > 0 && !settings.sheet &&
                !numberPattern(path_.stem().string())),
      inBatch_(!run.outDir.empty()) {
    if (path_ == "-" && !reference_.empty())
        path_.clear();
    refuseTerminal(path_);
    if (path_ == "-" && run.json)
        throw Error("--json needs -o, since the picture would go to stdout too");
    const bool several = settings.frameCount() > 0 || settings.camera.sides.size() > 1;
    if (path_ == "-" && several && !animated_ && !settings.sheet)
        throw Error("stdout holds one picture; give -o, --sheet or, for frames, --format webp");
    if (samePath(path_, reference_) || samePath(diff_, reference_) || samePath(diff_, path_))
        throw Error("the output, --compare and --diff must be different files; --update writes the reference");
    if (settings.update && formatOf(reference_) == ImageFormat::jpeg)
        throw Error("JPEG would change the reference; use PNG or WebP");
    if (format_ == ImageFormat::jpeg && settings.render.background.value_or(Vec4(1)).a < 1)
        throw Error("JPEG cannot hold a transparent background; use PNG or WebP");
}

void Output::checkNotSpared(const Path& path) const {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored))
        for (const Path& source : spared_)
            if (std::filesystem::equivalent(path, source, ignored))
                throw Error("{} is part of the scene, and would be overwritten; choose another name", path.string());
}

void Output::save(const Path& path, const Bytes& content) {
    checkNotSpared(path);
    files_.add(path, {content});
}

void Output::add(const Frame& frame) {
    if (animated_ && !path_.empty())
        animation_.push_back(encodeImage(frame.rendering.picture, format_));
    else if (!path_.empty())
        save(pathFor(path_, frame), encodeImage(frame.rendering.picture, format_));
    if (settings_.update)
        save(pathFor(reference_, frame), encodeImage(frame.rendering.picture, formatOf(reference_)));
    else if (!reference_.empty())
        compare(frame);
}

void Output::compare(const Frame& frame) {
    const Picture& picture = frame.rendering.picture;
    const Path path = pathFor(reference_, frame);
    const bool exists = std::filesystem::exists(path);
    const Picture reference = exists ? readReference(path) : Picture();
    const double threshold = settings_.threshold.value_or(noticeableDifference);
    const Comparison result = comparePictures(picture, reference, threshold);
    greatestDifference_ = std::max(greatestDifference_, result.difference);
    differingPixels_ += result.differingPixels;
    if (!exists)
        differences_.push_back(fmt::format("the reference {} is missing; --update writes it", path.string()));
    else if (reference.size != picture.size)
        differences_.push_back(fmt::format("the picture is {}x{}, but the reference {} is {}x{}", picture.size.width,
                                           picture.size.height, path.string(), reference.size.width,
                                           reference.size.height));
    else if (result.differingPixels > 0)
        differences_.push_back(fmt::format("differs from {} in {}, by up to {:.3g} where the threshold is {}",
                                           path.string(), counted(result.differingPixels, "pixel"), result.difference,
                                           threshold));
    if (!diff_.empty())
        saveDiff(frame, result);
}

/// In a batch, the folder of diffs lists just the pictures that need a look.
void Output::saveDiff(const Frame& frame, const Comparison& comparison) {
    const Path path = pathFor(diff_, frame);
    if (!inBatch_ || comparison.differingPixels > 0) {
        save(path, encodeImage(comparison.marked, formatOf(diff_)));
    } else if (std::filesystem::is_regular_file(path)) {
        checkNotSpared(path);
        stale_.push_back(path);
    }
}

void Output::finish(double secondsPerFrame) {
    if (!animation_.empty())
        save(path_, animatedWebp(animation_, secondsPerFrame));
    for (const Path& path : stale_)
        std::filesystem::remove(path);
}

void Output::write(JsonWriter& json) const {
    if (reference_.empty() || settings_.update)
        return;
    json.member("matches", differences_.empty()).member("difference", greatestDifference_);
    json.member("differingPixels", differingPixels_);
}

} // namespace scene::cli
