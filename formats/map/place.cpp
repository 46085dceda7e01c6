#include "formats/map/place.h"

#include "formats/map/protocol.h"
#include "formats/process/call.h"
#include "libscene/base/json_edit.h"
#include "libscene/base/json_writer.h"
#include "libscene/core/gltf/header.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace scene::map {
namespace {

constexpr std::string_view rtc = "CESIUM_RTC";

Array<double> ask(std::string_view question, std::string json, Notes& notes) {
    return process::ask(helperProgram, Bytes::owning(std::move(json)), "-", {.format = std::string(question)}, notes)
        .result.as<double>();
}

/// A code, or the name that WKT starts with.
std::string systemName(const GeoOrigin& origin) {
    if (origin.crs.empty())
        return origin.degrees ? "degrees of an unnamed system" : "an unnamed projection";
    const size_t start = origin.crs.find('"');
    return start == std::string::npos ? origin.crs
                                      : origin.crs.substr(start, origin.crs.find('"', start + 1) + 1 - start);
}

/// An origin that names no system is taken to be in the other's.
void borrowSystem(GeoOrigin& origin, const GeoOrigin& other) {
    if (!origin.crs.empty())
        return;
    origin.crs = other.crs;
    if (!origin.axes && !origin.degrees && other.crs.empty())
        origin.axes = other.axes;
}

/// The affine change that agrees with PROJ at the middle of `extent`, and is tested at its corners and edges.
Mat4 changeOfSystem(const GeoOrigin& from, const GeoOrigin& into, const Box& extent, Notes& notes) {
    const Vec2 middle = extent.empty() ? Vec2(0) : inXZ(extent.center());
    const Vec2 reach = glm::max(inXZ(extent.size()) / 2.0, Vec2(1));
    std::vector<Vec2> points;
    std::string question;
    JsonWriter json(question);
    json.beginObject().member("from", from.crs).member("into", into.crs).key("points").beginArray();
    for (const double z : {-1, 0, 1}) {
        for (const double x : {-1, 0, 1}) {
            const Vec2 position = mapFromWorld(from, points.emplace_back(middle + Vec2(x, z) * reach));
            json.value(position.x).value(position.y);
        }
    }
    json.endArray().endObject();
    const Array<Vec3> answer = ask(transformQuestion, question, notes).as<Vec3>();
    const Vec2 center = worldFromMap(into, Vec2(answer[4]));
    const auto arrival = [&](size_t point) { return worldFromMap(into, Vec2(answer[point]), center); };
    Mat2 linear((arrival(5) - arrival(3)) / (2 * reach.x), (arrival(7) - arrival(1)) / (2 * reach.y));
    // Two names for one system differ by rounding alone.
    if (glm::length(flattened(linear - Mat2(1))) * glm::length(reach) < 1e-6)
        linear = Mat2(1);
    const Vec2 shift = center - linear * middle;
    double error = 0;
    for (size_t point = 0; point < points.size(); ++point)
        error = std::max(error, glm::distance(linear * points[point] + shift, arrival(point)));
    if (!(error <= 1) || !(glm::determinant(linear) > 0))
        throw Error(Code::pastLimit,
                    "it is too large to move in one piece, which would leave its edges {:.3g} m off; reproject its "
                    "source, as gdalwarp does",
                    error);
    if (error > 0.01)
        notes.add(Code::approximated,
                  "it is moved from {} to {} in one piece, which leaves its edges up to {:.2f} m off", systemName(from),
                  systemName(into), error);
    return fromXZ(linear, {shift.x, from.height + answer[4].z - into.height, shift.y});
}

Mat4 joinOrigins(GeoOrigin from, GeoOrigin& into, const std::function<Box()>& extent, Notes& notes) try {
    if (from == into)
        return Mat4(1);
    if (from.degrees == into.degrees) {
        borrowSystem(from, into);
        borrowSystem(into, from);
    } else if (from.crs.empty() || into.crs.empty()) {
        throw Error("give both a reference system, as a .prj file does for a grid");
    }
    const GeoOrigin target = withAxes(into);
    return from.crs == into.crs ? changeOfOrigin(withAxes(from), target)
                                : changeOfSystem(withAxes(from), target, extent(), notes);
} catch (const Error& error) {
    throw Error("it is in {} and the scene in {}: {}", systemName(from), systemName(into), error.what());
}

} // namespace

Place placeOf(const Scene& scene) {
    JsonParser parser;
    const Json& extension = parser.parse(scene.source)["extensions"][rtc];
    if (!extension)
        return {scene.geoOrigin};
    std::vector<double> numbers;
    for (const Json& number : extension["center"])
        if (number.isNumber())
            numbers.push_back(number.number());
    if (numbers.size() != 3)
        throw Error(At("/extensions/{}/center", rtc), "expected three numbers");
    return {scene.geoOrigin, Vec3(numbers[0], numbers[1], numbers[2])};
}

void setPlace(Scene& scene, const Place& place) {
    scene.geoOrigin = place.origin;
    if (placeOf(scene).center == place.center)
        return;
    std::string data;
    if (place.center) {
        JsonWriter(data).beginObject().member("center", *place.center).endObject();
        requireExtension(scene, rtc);
    } else {
        std::erase(scene.requiredExtensions, rtc);
    }
    const std::string header =
        withMember(gltf::headerText(scene), std::array{std::string_view("extensions"), rtc}, data);
    scene.source =
        keepText(scene, gltf::withExtensionLists(header, scene, {},
                                                 place.center ? gltf::NameSet() : gltf::NameSet{std::string(rtc)}));
}

GeoOrigin withAxes(GeoOrigin origin) {
    if (!origin.axes && !origin.degrees && origin.crs.empty())
        origin.axes = Vec4(1, 0, 0, -1);
    if (!origin.axes) {
        std::string question;
        JsonWriter json(question);
        json.beginObject().member("crs", origin.crs).member("degrees", origin.degrees);
        json.member("latitude", origin.position.y).endObject();
        Notes notes;
        origin.axes = ask(axesQuestion, question, notes).as<Vec4>()[0];
    }
    if (!std::isnormal(glm::determinant(unflattened(*origin.axes))))
        throw Error("the axes of the recorded map origin span no area");
    return origin;
}

Mat4 join(const Place& from, Place& into, const std::function<Box()>& extent, Notes& notes) {
    if (from.origin && into.origin)
        return joinOrigins(*from.origin, *into.origin, extent, notes);
    // glTF's +Y is the centre's Z.
    const Vec3 apart = from.center && into.center ? *from.center - *into.center : Vec3(0);
    const Mat4 change = translationMatrix({apart.x, apart.z, -apart.y});
    if (from.origin)
        into.origin = change == Mat4(1) ? from.origin : originAfter(withAxes(*from.origin), change);
    if (!into.center)
        into.center = from.center;
    return change;
}

void followMove(Scene& scene, const std::optional<Mat4>& change, Notes& notes) {
    if (!scene.geoOrigin || change == Mat4(1))
        return;
    scene.geoOrigin = change ? originAfter(withAxes(*scene.geoOrigin), *change) : std::nullopt;
    if (!scene.geoOrigin)
        notes.add(Code::leftOut,
                  "removed the map origin, since the scene no longer lies on its map as one level piece");
}

} // namespace scene::map
