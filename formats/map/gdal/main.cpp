#include "formats/map/gdal/confine.h"
#include "formats/map/gdal/raster.h"
#include "formats/map/gdal/system.h"
#include "formats/map/protocol.h"
#include "libscene/base/json.h"

#include <cstdlib>

namespace scene::gdal {
namespace {

Bytes defaultAxes(const Json& origin) {
    const bool degrees = origin["degrees"].boolean();
    // A system that is not known does not keep a scene from moving on its own map.
    const System system = findSystem(std::string(origin["crs"].string())).value_or(systemNamed("EPSG:4326"));
    const Mat2 axes =
        degrees ? groundAxes(system, {0, origin["latitude"].number()}) : Mat2(1, 0, 0, -1) * system.GetLinearUnits();
    return Bytes::owning(std::vector{flattened(axes)});
}

Bytes transform(const Json& question, Notes& notes) {
    std::vector<double> numbers;
    for (const Json& number : question["points"])
        numbers.push_back(number.number());
    const Array<Vec2> points = Array<Vec2>::owning(std::move(numbers));
    return Bytes::owning(transformed(systemNamed(std::string(question["from"].string())),
                                     systemNamed(std::string(question["into"].string())), points, notes));
}

Bytes respond(const Bytes& bytes, const Path& path, const ReadOptions& options, const process::Share& share,
              Notes& notes) {
    confine();
    JsonParser parser;
    if (options.format == map::axesQuestion)
        return defaultAxes(parser.parse(asText(bytes)));
    if (options.format == map::transformQuestion)
        return transform(parser.parse(asText(bytes)), notes);
    return readGrid(bytes, path, options, share, notes);
}

} // namespace
} // namespace scene::gdal

int main(int argc, char** argv) {
    // GDAL and PROJ have nothing to save, and take their time to tidy up.
    std::_Exit(scene::process::serve(argc, argv, scene::gdal::respond));
}
