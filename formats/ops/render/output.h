#pragma once

#include "formats/image/image.h"
#include "formats/ops/render.h"
#include "formats/ops/render/framings.h"

namespace scene::render {

ImageFormat formatOf(const Path& path);
/// That of the output.
ImageFormat formatOf(const PictureFileOptions& options);
/// Whether all frames go into one file.
bool isAnimation(const PictureFileOptions& options, const SequenceOptions& sequence);

/// The file of one picture among several. A device or a FIFO takes every one.
Path pathFor(const Path& path, const std::string& side, std::optional<size_t> number);

/// Those that a reference keeps. None if it is missing.
Framings readFramings(const Path& reference);

/// Where one scene's pictures, or a sheet, go: into files, and against their references.
class Output {
public:
    /// `options` must outlive this.
    Output(const PictureFileOptions& options, bool animated, Transaction& files)
        : options_(options), animated_(animated), files_(files) {}

    /// `framings` fit the scenes as they are now.
    void add(const SequenceFrame& frame, const Framings& framings);
    /// Call it after the last frame. `secondsPerFrame` is for an animation.
    ReferenceReport finish(double secondsPerFrame);

private:
    void checkNotSource(const Path& path) const;
    void save(const Path& path, const Bytes& content);
    void compare(const SequenceFrame& frame, const Framings& framings);
    void compareFramings(const Framings& kept, const Framings& now, const Path& path);
    void saveDiff(const SequenceFrame& frame, const Comparison& comparison);

    const PictureFileOptions& options_;
    bool animated_;
    Transaction& files_;
    /// Diffs of an earlier run, for pictures that now match.
    std::vector<Path> stale_;
    std::vector<Bytes> animation_;
    ReferenceReport report_;
};

} // namespace scene::render
