#pragma once

#include "libscene/ray/ray_scene.h"

// Hits as scene-pick prints them.
namespace scene::cli {

struct Pick {
    /// Its place in the list of rays.
    size_t ray = 0;
    Hit hit;
};

/// The JSON objects of the picks, with commas between them.
std::string picksAsJson(const Geometry& geometry, std::span<const Pick> picks);

std::string csvHeading();
std::string picksAsCsv(const Geometry& geometry, std::span<const Pick> picks);

std::string picksAsTable(const Geometry& geometry, std::span<const Pick> picks);

} // namespace scene::cli
