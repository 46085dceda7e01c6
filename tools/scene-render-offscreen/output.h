#pragma once

#include "formats/image/image.h"
#include "tools/scene-render-offscreen/frames.h"

namespace scene::cli {

/// Where one input's pictures, or a sheet, go: into files, and against their references.
class Output {
public:
    /// `path` is the output as `-o` or `--out-dir` gives it. Throws Error if it cannot hold what the settings ask for.
    Output(const Run& run, const RenderSettings& settings, Path path, Transaction& files);

    /// Nothing will be written over these files. A model's texture often has the name that its picture would get.
    void spare(std::span<const Path> sources) { spared_.insert(spared_.end(), sources.begin(), sources.end()); }
    /// `input` counts on a sheet, and is otherwise 0. Safe to call from several threads.
    std::optional<Framing> keptFraming(size_t input, const std::string& side) const;
    void add(const Frame& frame);
    /// Call it after the last frame. `secondsPerFrame` is for an animation.
    void finish(double secondsPerFrame);

    /// A line for each picture that differs from its reference, or has none.
    const std::vector<std::string>& differences() const { return differences_; }
    const Notes& notes() const { return notes_; }
    void write(JsonWriter& json) const;

private:
    void checkNotSpared(const Path& path) const;
    void save(const Path& path, const Bytes& content);
    void compare(const Frame& frame);
    void compareFramings(const Framings& kept, const Framings& now, const Path& path);
    void saveDiff(const Frame& frame, const Comparison& comparison);

    const RenderSettings& settings_;
    Transaction& files_;
    /// Each is empty if it is not wanted.
    Path path_;
    Path reference_;
    Path diff_;
    ImageFormat format_;
    bool animated_;
    bool inBatch_;
    std::vector<Path> spared_;
    /// Diffs of an earlier run, for pictures that now match.
    std::vector<Path> stale_;
    std::vector<Bytes> animation_;
    std::vector<std::string> differences_;
    Notes notes_;
    double greatestDifference_ = 0;
    size_t differingPixels_ = 0;
};

} // namespace scene::cli
