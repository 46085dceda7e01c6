#include "tools/scene-render-offscreen/output.h"

#include "formats/image/annotation.h"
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
Path pathFor(const Path& path, const std::string& side, std::optional<size_t> number) {
    if ((side.empty() && !number) || std::filesystem::is_other(path))
        return path;
    std::string stem = path.stem().string() + (side.empty() ? "" : "_" + side);
    if (const std::optional<NumberPattern> pattern = numberPattern(stem); number && pattern)
        stem.replace(pattern->start, pattern->length, fmt::format("{:0{}}", *number, std::max(pattern->digits, 1)));
    else if (number)
        stem += fmt::format("_{:04}", *number);
    return path.parent_path() / (stem + path.extension().string());
}

Path pathFor(const Path& path, const Frame& frame) {
    return pathFor(path, frame.side, frame.number);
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

/// What `decode` makes of a reference's bytes, or an empty result if it is missing.
template <class Result>
Result readReference(const Path& path, Result (*decode)(std::span<const std::byte>)) {
    try {
        return std::filesystem::exists(path) ? decode(readFile(path)) : Result();
    } catch (const Error& error) {
        throw error.within(path.string());
    }
}

Framings framingsIn(std::span<const std::byte> encoded) {
    return parseFramings(annotationOf(encoded));
}

std::string extentOf(const Box& box) {
    const Vec3 size = box.size();
    const Vec3 centre = box.center();
    return fmt::format("{:.4g} x {:.4g} x {:.4g} m around {:.9g},{:.9g},{:.9g}", size.x, size.y, size.z, centre.x,
                       centre.y, centre.z);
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

std::optional<Framing> Output::keptFraming(size_t input, const std::string& side) const {
    if (settings_.update)
        return std::nullopt;
    const std::optional<size_t> number = settings_.frameCount() > 0 ? std::optional<size_t>(0) : std::nullopt;
    const Framings kept = readReference(settings_.sheet ? reference_ : pathFor(reference_, side, number), framingsIn);
    const auto found = kept.find(framingKey(input, side));
    return found == kept.end() ? std::nullopt : std::optional(found->second);
}

void Output::add(const Frame& frame) {
    if (animated_ && !path_.empty())
        animation_.push_back(encodeImage(frame.rendering.picture, format_));
    else if (!path_.empty())
        save(pathFor(path_, frame), encodeImage(frame.rendering.picture, format_));
    if (settings_.update) {
        const Bytes plain = encodeImage(frame.rendering.picture, formatOf(reference_));
        save(pathFor(reference_, frame), frame.framings.empty() ? plain : annotated(plain, toJson(frame.framings)));
    } else if (!reference_.empty()) {
        compare(frame);
    }
}

void Output::compare(const Frame& frame) {
    const Picture& picture = frame.rendering.picture;
    const Path path = pathFor(reference_, frame);
    const bool exists = std::filesystem::exists(path);
    const Picture reference = readReference(path, decodeImage);
    const double threshold = settings_.tolerance();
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
    if (exists && frame.number.value_or(0) == 0)
        compareFramings(readReference(path, framingsIn), frame.framings, path);
    if (!diff_.empty())
        saveDiff(frame, result);
}

/// Pixels cannot show what has left the reference's frame.
void Output::compareFramings(const Framings& kept, const Framings& now, const Path& path) {
    if (kept.empty() && !now.empty() && notes_.empty())
        notes_.add(Code::remark, "{} keeps no framing, so a change of size or place would pass; --update adds it",
                   path.string());
    for (const auto& [key, framing] : now) {
        const auto before = kept.find(key);
        const double difference = before == kept.end() ? 0 : departure(before->second, framing);
        greatestDifference_ = std::max(greatestDifference_, difference);
        if (difference > settings_.tolerance()) {
            differences_.push_back(fmt::format("the model has left the framing of {}: it is {}, and was {}",
                                               path.string(), extentOf(framing.bounds),
                                               extentOf(before->second.bounds)));
            return;
        }
    }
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
