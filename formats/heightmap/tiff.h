#pragma once

#include "formats/heightmap/readers.h"

struct tiff;

namespace scene::heightmap {

/// The first image of a TIFF file, which may have GeoTIFF tags. All throw Error with libtiff's reason.
class Tiff {
public:
    explicit Tiff(const Path& path);
    Tiff(const Tiff&) = delete;
    Tiff& operator=(const Tiff&) = delete;
    ~Tiff();

    tiff* handle() const { return handle_; }

    /// The first band, with the no-data value, scale and offset that GDAL stores. 16-bit integers stay as they are.
    Heights readHeights(bool bottomUp) const;

    [[noreturn]] void throwFailure() const;

private:
    std::string failure_;
    tiff* handle_ = nullptr;
};

} // namespace scene::heightmap
