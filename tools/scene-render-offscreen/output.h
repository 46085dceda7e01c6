#pragma once

#include "formats/image/image.h"
#include "tools/scene-render-offscreen/frames.h"

namespace scene::cli {

/// Where one input's pictures, or a sheet, go: into files, and against their references.
class Output {
public:
    /// `path` is the output as `-o` or `--out-dir` gives it. Throws Error if it cannot hold what the settings ask for.
    Output(const Run& run, const RenderSettings& settings, Path path, Transaction& files);

    /// Throws CheckFailed if its reference is missing or has another size.
    void add(const Frame& frame);
    /// Writes an animation whose frames have all been added.
    void finishAnimation(double secondsPerFrame);

    bool animated() const { return animated_; }
    /// A line for each picture that differs from its reference.
    const Notes& differences() const { return differences_; }
    void write(JsonWriter& json) const;

private:
    void compare(const Frame& frame);

    const RenderSettings& settings_;
    Transaction& files_;
    /// Each is empty if it is not wanted.
    Path path_;
    Path reference_;
    Path diff_;
    ImageFormat format_;
    bool animated_;
    std::vector<Bytes> animation_;
    Notes differences_;
    double greatestDifference_ = 0;
    size_t differingPixels_ = 0;
};

} // namespace scene::cli
