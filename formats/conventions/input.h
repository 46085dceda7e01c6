#pragma once

#include "formats/conventions/axes.h"
#include "formats/io/options.h"

#include <cstring>

// What every importer makes of its path, its options and its bytes.
namespace scene {

/// The name for what has none of its own. Empty for stdin.
inline std::string stemOf(const Path& path) {
    return path == "-" ? "" : path.stem().string();
}

/// For a format that states neither its units nor its up axis.
inline Mat3 sceneFromFileOf(const ReadOptions& options) {
    return yUpFrom(options.up.value_or('y')) * options.units.value_or(1);
}

/// Throws Error unless `metres` is a positive length.
inline double checkedUnits(double metres) {
    if (!(metres > 0) || !std::isfinite(metres))
        throw Error("its unit of {} m is not a positive length", metres);
    return metres;
}

/// What a file says of itself, which overrules the options.
struct Stated {
    bool units = false;
    bool up = false;
};

inline void noteOverruled(const ReadOptions& options, Stated stated, Notes& notes) {
    if (options.units && stated.units)
        notes.add(Code::noEffect, "the file states its units, so --input-units is ignored");
    if (options.up && stated.up)
        notes.add(Code::noEffect, "the file states its up axis, so --input-up is ignored");
}

/// The little-endian value at `offset`. Zero past the end.
template <class T>
T load(std::string_view bytes, size_t offset = 0) {
    T value{};
    if (offset + sizeof value <= bytes.size())
        std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

} // namespace scene
