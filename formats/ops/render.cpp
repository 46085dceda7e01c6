#include "formats/ops/render.h"

#include "formats/ops/render/output.h"
#include "libscene/picture/sheet.h"

#include <iterator>

namespace scene {
namespace {

using namespace render;

bool samePath(const Path& a, const Path& b) {
    return !a.empty() && !b.empty() &&
           std::filesystem::weakly_canonical(absolute(a)) == std::filesystem::weakly_canonical(absolute(b));
}

/// `holderOf` gives the reference picture that keeps a side's framing.
std::optional<References> referencesOf(const PictureFileOptions& options, size_t input,
                                       const std::function<Path(const std::string& side)>& holderOf) {
    if (options.reference.empty())
        return std::nullopt;
    const auto keptFraming = [&options, input, holderOf](const std::string& side) {
        const Framings kept = options.update ? Framings() : readFramings(holderOf(side));
        const auto found = kept.find(framingKey(input, side));
        return found == kept.end() ? std::nullopt : std::optional(found->second);
    };
    return References{keptFraming, options.threshold};
}

Framings framingsOf(const SequenceFrame& frame, size_t input) {
    return frame.framing ? Framings{{framingKey(input, frame.side), *frame.framing}} : Framings();
}

} // namespace

void checkOptions(const PictureFileOptions& options, const SequenceOptions& sequence) {
    const bool animated = isAnimation(options, sequence);
    if (options.output == "-" && (sequence.frameCount() > 0 || sequence.sides.size() > 1) && !animated)
        throw Error("stdout holds one picture; give -o, --sheet or, for frames, --format webp");
    if (samePath(options.output, options.reference) || samePath(options.diff, options.reference) ||
        samePath(options.diff, options.output))
        throw Error("the output, --compare and --diff must be different files; --update writes the reference");
    if (options.update && formatOf(options.reference) == ImageFormat::jpeg)
        throw Error("JPEG would change the reference; use PNG or WebP");
    if (formatOf(options) == ImageFormat::jpeg && sequence.render.background.value_or(Vec4(1)).a < 1)
        throw Error("JPEG cannot hold a transparent background; use PNG or WebP");
}

RenderReport renderToFiles(const Scene& scene, const SequenceOptions& sequence, const PictureFileOptions& options,
                           Transaction& files) {
    checkOptions(options, sequence);
    Output output(options, isAnimation(options, sequence), files);
    const auto firstReference = [&](const std::string& side) {
        return pathFor(options.reference, side, sequence.frameCount() > 0 ? std::optional<size_t>(0) : std::nullopt);
    };
    RenderReport report;
    report.sequence = drawSequence(
        scene, sequence, [&](const SequenceFrame& frame) { output.add(frame, framingsOf(frame, 0)); },
        referencesOf(options, 0, firstReference));
    report.reference = output.finish(report.sequence.secondsPerFrame);
    return report;
}

struct SheetRenderer::Entry {
    std::string name;
    std::vector<SheetCell> cells;
    Framings framings;
};

SheetRenderer::SheetRenderer(std::span<const std::string> names, PictureFileOptions options)
    : options_(std::move(options)) {
    checkOptions(options_, {});
    for (const std::string& name : names)
        entries_.push_back({name, {{Picture(), name + " (failed)"}}});
}

SheetRenderer::~SheetRenderer() = default;

SequenceReport SheetRenderer::draw(size_t index, const Scene& scene, const SequenceOptions& sequence) {
    Entry& entry = entries_.at(index);
    std::vector<SheetCell> cells;
    const auto addCell = [&](SequenceFrame frame) {
        entry.framings.merge(framingsOf(frame, index));
        const std::string named = frame.label.empty() ? entry.name : fmt::format("{} {}", entry.name, frame.label);
        cells.push_back({std::move(frame.picture), entries_.size() > 1 || frame.label.empty() ? named : frame.label});
    };
    SequenceReport report =
        drawSequence(scene, sequence, addCell,
                     referencesOf(options_, index, [&](const std::string&) { return options_.reference; }));
    entry.cells = std::move(cells);
    return report;
}

ReferenceReport SheetRenderer::write(std::span<const Path> sources, Transaction& files) {
    std::vector<SheetCell> cells;
    Framings framings;
    for (Entry& entry : entries_) {
        framings.merge(entry.framings);
        std::move(entry.cells.begin(), entry.cells.end(), std::back_inserter(cells));
    }
    options_.sources.insert(options_.sources.end(), sources.begin(), sources.end());
    Output output(options_, false, files);
    output.add({contactSheet(cells)}, framings);
    return output.finish(0);
}

} // namespace scene
