#pragma once

#include "formats/io/file.h"
#include "libscene/picture/compare.h"
#include "libscene/render/sequence.h"

// Drawing scenes into picture files, and checking them against reference pictures.
namespace scene {

/// Paths that are not wanted stay empty. With several pictures, `out.png` becomes `out_front_0007.png`, or takes the
/// number for a `%d` or `%04d` in its name. Frames into a WebP without one make an animation.
struct PictureFileOptions {
    /// "-" is stdout.
    Path output;
    /// As `imageFormatNamed` takes it. By default it is the output's extension, or else PNG.
    std::string format;
    /// A picture to compare with. The framing that it keeps is used again, so that a change of size or place shows.
    Path reference;
    /// Writes the reference instead of checking it.
    bool update = false;
    /// The greatest difference that passes, as `comparePictures` and `departure` measure it.
    double threshold = noticeableDifference;
    /// Shows where the two differ.
    Path diff;
    /// Writes no diff for a picture that matches, and deletes an earlier one.
    bool diffOnlyFailures = false;
    /// Nothing is written over these. A model's texture often has the name that its picture would get.
    std::vector<Path> sources;
};

struct ReferenceReport {
    /// A line for each picture that differs from its reference, or has none.
    std::vector<std::string> failures;
    /// The greatest in any picture.
    double difference = 0;
    size_t differingPixels = 0;
    Notes notes;
};

struct RenderReport {
    SequenceReport sequence;
    ReferenceReport reference;
};

/// Throws Error if the files cannot hold the sequence, or are not different ones.
void checkOptions(const PictureFileOptions& options, const SequenceOptions& sequence);

/// Draws a sequence and adds its pictures to `files`. Throws as `checkOptions` and `drawSequence`.
RenderReport renderToFiles(const Scene& scene, const SequenceOptions& sequence, const PictureFileOptions& options,
                           Transaction& files);

/// One labelled picture of all frames of many scenes, which need not be in memory together.
class SheetRenderer {
public:
    /// `names` label the scenes.
    SheetRenderer(std::span<const std::string> names, PictureFileOptions options);
    SheetRenderer(const SheetRenderer&) = delete;
    SheetRenderer& operator=(const SheetRenderer&) = delete;
    ~SheetRenderer();

    /// Draws the scene with that index. Several threads may each draw another. A scene that is never drawn, or for
    /// which this throws, leaves a labelled gap.
    SequenceReport draw(size_t index, const Scene& scene, const SequenceOptions& sequence);
    /// Adds the sheet to `files`, once. `sources` are as in the options, which they add to.
    ReferenceReport write(std::span<const Path> sources, Transaction& files);

private:
    struct Entry;

    PictureFileOptions options_;
    std::vector<Entry> entries_;
};

} // namespace scene
