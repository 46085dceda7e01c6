#include "formats/heightmap/parcel.h"

#include "formats/helper/call.h"
#include "libscene/edit/build.h"

#include <cstring>

namespace scene::heightmap {
namespace {

/// All of a grid that has a fixed size. Both sides are one build, so it travels as its bytes.
struct Label {
    size_t columns;
    size_t rows;
    size_t sampleType;
    double scale;
    double offset;
    std::optional<float> noData;
    Vec2 northWest;
    Vec2 step;
    std::optional<Vec2> metresPerUnit;
    bool degrees;
    bool georeferenced;
};

HeightGrid unpack(const Scene& parcel) {
    const Bytes head = bytesOf(parcel, ViewId(0));
    const Bytes samples = bytesOf(parcel, ViewId(1));
    Label label{};
    std::memcpy(&label, head.data(), sizeof label);
    const std::array<decltype(Heights::values), 3> byType{samples.as<float>(), samples.as<int16_t>(),
                                                          samples.as<uint16_t>()};
    return {{label.columns, label.rows, byType.at(label.sampleType), label.scale, label.offset, label.noData},
            label.northWest,
            label.step,
            label.metresPerUnit,
            {.degrees = label.degrees, .crs = std::string(asText(head).substr(sizeof label))},
            label.georeferenced};
}

} // namespace

Scene parcelOf(const HeightGrid& grid) {
    const Heights& heights = grid.heights;
    const Label label{heights.columns,    heights.rows,        heights.values.index(), heights.scale,
                      heights.offset,     heights.noData,      grid.northWest,         grid.step,
                      grid.metresPerUnit, grid.origin.degrees, grid.georeferenced};
    const Bytes head = Bytes::owning(std::string(asText(std::as_bytes(std::span(&label, 1)))) + grid.origin.crs);
    const Bytes samples = std::visit([](const auto& array) { return array.template as<std::byte>(); }, heights.values);
    Scene parcel = emptyScene();
    for (const Bytes& bytes : {head, samples})
        parcel.views.keep(addView(parcel, bytes));
    return parcel;
}

HeightGrid readGeoTiffByHelper(const Source& source, const ReadOptions& options, Notes& notes) {
    ReadOptions request = options;
    request.format = parcelFormat;
    return unpack(helper::read("scene-heightmap", readFile(source.file), source.file, request, notes));
}

} // namespace scene::heightmap
