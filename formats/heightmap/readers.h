#pragma once

#include "formats/heightmap/heightmap.h"

#include <cstdio>

// The readers behind `heightmap::read`. Each gives the grid as its file states it, without an origin's position.
namespace scene::heightmap {

HeightGrid readGeoTiff(const Source& source, const ReadOptions& options, Notes& notes);
HeightGrid readEsriAscii(const Source& source, const ReadOptions& options, Notes& notes);
HeightGrid readPng(const Source& source, const ReadOptions& options, Notes& notes);

struct CloseFile {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
/// Throws Error with the system's reason.
std::unique_ptr<std::FILE, CloseFile> openFile(const Path& path);

/// What the samples in a file may expand to. The size of a pipe is not known, so only the absolute limit holds for it.
size_t mostBytes(const Path& file);

/// Throws Error unless a grid of this size has a cell and is within the limits for `file`.
void checkSize(double columns, double rows, const Path& file);

/// For a map in another unit than metres that states none for its heights: takes those to be in the same.
void takeHeightsIn(double metresPerUnit, Heights& heights, const ReadOptions& options, Notes& notes);

} // namespace scene::heightmap
