#pragma once

#include "formats/dae/curve.h"

// Which curves drive which elements, in each animation.
namespace scene::dae {

/// A curve that sets some of an element's numbers.
struct Track {
    std::shared_ptr<const Curve> curve;
    size_t first = 0;
    /// Whether it takes over from another curve for the same numbers, at its first key.
    bool follows = false;

    void apply(double time, std::span<double> numbers) const {
        if (first < numbers.size() && (!follows || time >= curve->times().front()))
            curve->at(time, numbers.subspan(first));
    }
};

struct Clip {
    std::string name;
    /// In the file's seconds. `origin` becomes time 0.
    double origin = 0;
    double start = 0;
    double end = 0;
    /// A morph's weights go by their <source>.
    std::map<Element, std::vector<Track>> tracks;

    std::span<const Track> tracksOf(Element element) const {
        const auto found = tracks.find(element);
        return found == tracks.end() ? std::span<const Track>() : found->second;
    }
};

/// Each <animation_clip>, and then one called `name` for all that is in none. A note names the channels that drive
/// anything but transforms, morph weights and visibility.
std::vector<Clip> readClips(const Document& document, const std::string& name, Notes& notes);

} // namespace scene::dae
