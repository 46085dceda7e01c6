#include "formats/ops/render/output.h"

#include "formats/image/annotation.h"

namespace scene::render {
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

} // namespace

ImageFormat formatOf(const Path& path) {
    const std::string extension = lowerExtension(path);
    return extension.empty() ? ImageFormat::png : imageFormatNamed(extension.substr(1));
}

ImageFormat formatOf(const PictureFileOptions& options) {
    return options.format.empty() ? formatOf(options.output) : imageFormatNamed(options.format);
}

bool isAnimation(const PictureFileOptions& options, const SequenceOptions& sequence) {
    return formatOf(options) == ImageFormat::webp && sequence.frameCount() > 0 &&
           !numberPattern(options.output.stem().string());
}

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

Framings readFramings(const Path& reference) {
    return readReference(reference, framingsIn);
}

void Output::checkNotSource(const Path& path) const {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored))
        for (const Path& source : options_.sources)
            if (std::filesystem::equivalent(path, source, ignored))
                throw Error("{} is part of the scene, and would be overwritten; choose another name", path.string());
}

void Output::save(const Path& path, const Bytes& content) {
    checkNotSource(path);
    files_.add(path, {content});
}

void Output::add(const SequenceFrame& frame, const Framings& framings) {
    if (animated_ && !options_.output.empty())
        animation_.push_back(encodeImage(frame.picture, formatOf(options_)));
    else if (!options_.output.empty())
        save(pathFor(options_.output, frame.side, frame.number), encodeImage(frame.picture, formatOf(options_)));
    if (options_.update) {
        const Bytes plain = encodeImage(frame.picture, formatOf(options_.reference));
        save(pathFor(options_.reference, frame.side, frame.number),
             framings.empty() ? plain : annotated(plain, toJson(framings)));
    } else if (!options_.reference.empty()) {
        compare(frame, framings);
    }
}

void Output::compare(const SequenceFrame& frame, const Framings& framings) {
    const Picture& picture = frame.picture;
    const Path path = pathFor(options_.reference, frame.side, frame.number);
    const bool exists = std::filesystem::exists(path);
    const Picture reference = readReference(path, decodeImage);
    const double threshold = options_.threshold;
    const Comparison result = comparePictures(picture, reference, threshold);
    report_.difference = std::max(report_.difference, result.difference);
    report_.differingPixels += result.differingPixels;
    if (!exists)
        report_.failures.push_back(fmt::format("the reference {} is missing; --update writes it", path.string()));
    else if (reference.size != picture.size)
        report_.failures.push_back(fmt::format("the picture is {}x{}, but the reference {} is {}x{}",
                                               picture.size.width, picture.size.height, path.string(),
                                               reference.size.width, reference.size.height));
    else if (result.differingPixels > 0)
        report_.failures.push_back(fmt::format("differs from {} in {}, by up to {:.3g} where the threshold is {}",
                                               path.string(), counted(result.differingPixels, "pixel"),
                                               result.difference, threshold));
    if (exists && frame.number.value_or(0) == 0)
        compareFramings(readFramings(path), framings, path);
    if (!options_.diff.empty())
        saveDiff(frame, result);
}

/// Pixels cannot show what has left the reference's frame.
void Output::compareFramings(const Framings& kept, const Framings& now, const Path& path) {
    if (kept.empty() && !now.empty() && report_.notes.empty())
        report_.notes.add(Code::remark,
                          "{} keeps no framing, so a change of size or place would pass; --update adds it",
                          path.string());
    for (const auto& [key, framing] : now) {
        const auto before = kept.find(key);
        const double difference = before == kept.end() ? 0 : departure(before->second, framing);
        report_.difference = std::max(report_.difference, difference);
        if (difference > options_.threshold) {
            report_.failures.push_back(fmt::format("the model has left the framing of {}: it is {}, and was {}",
                                                   path.string(), extentOf(framing.bounds),
                                                   extentOf(before->second.bounds)));
            return;
        }
    }
}

void Output::saveDiff(const SequenceFrame& frame, const Comparison& comparison) {
    const Path path = pathFor(options_.diff, frame.side, frame.number);
    if (!options_.diffOnlyFailures || comparison.differingPixels > 0) {
        save(path, encodeImage(comparison.marked, formatOf(options_.diff)));
    } else if (std::filesystem::is_regular_file(path)) {
        checkNotSource(path);
        stale_.push_back(path);
    }
}

ReferenceReport Output::finish(double secondsPerFrame) {
    if (!animation_.empty())
        save(options_.output, animatedWebp(animation_, secondsPerFrame));
    for (const Path& path : stale_)
        std::filesystem::remove(path);
    return report_;
}

} // namespace scene::render
