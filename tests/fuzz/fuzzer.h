#pragma once

#include "formats/formats.h"

// What the fuzz targets share. An input's first line names its format, and the rest is the file.
namespace scene::fuzz {

/// Each target defines this. `file` is padded as `readFile` pads. Error is a refusal; any other exception is a finding.
void parse(std::string_view format, const Bytes& file);

/// Runs a step that may refuse, so that the steps after it still run.
void attempt(const std::function<void()>& step);

/// A path in the working directory, and options that keep an input from reading files outside that.
Path inputPath();
ReadOptions confined();

/// What comes before the first zero byte and what comes after it.
std::pair<Bytes, Bytes> splitAtZero(const Bytes& file);

/// Writes a GLB, and aborts if that cannot be read again.
void writeAndReread(const Scene& scene);

} // namespace scene::fuzz
