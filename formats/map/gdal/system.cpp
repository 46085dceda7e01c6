#include "formats/map/gdal/system.h"

#include "formats/map/gdal/confine.h"
#include "formats/map/proofread.h"

#include <cpl_string.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace scene::gdal {
namespace {

using Transformation = std::unique_ptr<OGRCoordinateTransformation>;

System horizontalOf(System system) {
    if (system.IsCompound() != 0)
        system.StripVertical();
    system.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

/// From lines such as "Projection UTM". GDAL passes over the unit of the heights.
std::optional<System> arcInfoSystem(const std::string& text) {
    CPLStringList lines(CSLTokenizeString2(text.c_str(), "\r\n", CSLT_STRIPLEADSPACES));
    System horizontal;
    if (horizontal.importFromESRI(lines.List()) != OGRERR_NONE)
        return std::nullopt;
    const CPLStringList words(CSLTokenizeString2(text.c_str(), " \t\r\n", 0));
    const int key = words.FindString("Zunits");
    const std::string unit = key >= 0 && key + 1 < words.size() ? toLower(words[key + 1]) : "";
    if (unit != "feet" && unit != "meters")
        return horizontal;
    System vertical;
    vertical.SetVertCS("unknown", "unknown");
    vertical.SetTargetLinearUnits("VERT_CS", unit.c_str(), unit == "feet" ? map::surveyFoot : 1);
    System both;
    return both.SetCompoundCS("unknown", &horizontal, &vertical) == OGRERR_NONE ? both : horizontal;
}

std::string codeOf(const System& system, const char* part = nullptr) {
    const char* authority = system.GetAuthorityName(part);
    const char* code = system.GetAuthorityCode(part);
    return authority != nullptr && code != nullptr ? fmt::format("{}:{}", authority, code) : "";
}

OGRAxisOrientation orientationOf(const System& system, int axis) {
    OGRAxisOrientation orientation = OAO_Other;
    system.GetAxis(nullptr, axis, &orientation);
    return orientation;
}

/// East and north for a step along each map coordinate, which in some countries count south or west.
Mat2 compassOf(const System& system) {
    Mat2 compass(0);
    for (int axis = 0; axis < 2; ++axis) {
        const OGRAxisOrientation way = orientationOf(system, system.GetDataAxisToSRSAxisMapping().at(axis) - 1);
        compass[axis] = Vec2(way == OAO_East, way == OAO_North) - Vec2(way == OAO_West, way == OAO_South);
    }
    // Around a pole both axes point north, or both south.
    return glm::determinant(compass) == 0 ? Mat2(1) : compass;
}

/// `angles` are in the system's own unit.
Vec3 onEllipsoid(const System& system, Vec2 angles) {
    angles *= system.GetAngularUnits();
    const double squashed = 1 - system.GetSquaredEccentricity();
    const Vec2 meridian(std::cos(angles.y), std::sin(angles.y));
    return Vec3(meridian.x * std::cos(angles.x), meridian.x * std::sin(angles.x), meridian.y * squashed) *
           (system.GetSemiMajor() / std::sqrt(meridian.x * meridian.x + squashed * meridian.y * meridian.y));
}

/// The metres on the ground for a step east and a step north on the map, with the first along X. Not finite where the
/// projection is not defined.
Mat2 groundScale(const System& system, const Vec2& position, const Mat2& mapFromCompass) {
    const bool projected = system.IsProjected() != 0;
    const double reach = 50 / (projected ? system.GetLinearUnits() : system.GetAngularUnits() * system.GetSemiMajor());
    System globe;
    globe.CopyGeogCSFrom(&system);
    globe.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    const Transformation unproject(projected ? OGRCreateCoordinateTransformation(&system, &globe) : nullptr);
    const auto at = [&](Vec2 point) {
        if (projected && (!unproject || unproject->Transform(1, &point.x, &point.y) == 0))
            point = Vec2(infinity);
        return onEllipsoid(globe, point);
    };
    const auto along = [&](const Vec2& way) {
        return (at(position + way * reach) - at(position - way * reach)) / (2 * reach);
    };
    const Vec3 east = along(mapFromCompass[0]);
    const Vec3 north = along(mapFromCompass[1]);
    const double shear = glm::dot(north, glm::normalize(east));
    return {glm::length(east), 0, std::abs(shear) < 1e-6 * glm::length(north) ? 0 : shear,
            glm::length(glm::cross(north, glm::normalize(east)))};
}

} // namespace

std::optional<System> findSystem(const std::string& name) {
    // PROJ's own strings and WKT's parameters may name files.
    const std::string lower = toLower(name);
    for (const std::string_view keyword : {"init=", "file=", "grids=/", "grids=."})
        if (lower.find(keyword) != std::string::npos)
            throw Error("the reference system refers to a file, which is not read");
    System system;
    system.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    if (name.empty() ||
        system.SetFromUserInput(name.c_str(), System::SET_FROM_USER_INPUT_LIMITATIONS_get()) != OGRERR_NONE)
        return std::nullopt;
    return system;
}

System systemNamed(const std::string& name) {
    if (std::optional<System> system = findSystem(name))
        return std::move(*system);
    throw Error("the reference system '{:.60}' is not known", name);
}

System systemInPrj(std::string_view text) {
    const std::string content(text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size())));
    std::optional<System> system = findSystem(content);
    if (!system)
        system = arcInfoSystem(content);
    // A system that lacks its projection still has a unit.
    if (!system && content.starts_with("PROJCS"))
        system = findSystem("LOCAL_CS" + content.substr(6));
    if (!system)
        throw Error("the .prj file beside it holds no reference system that can be read; mend or remove it");
    system->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return std::move(*system);
}

std::string nameOf(const System& system) {
    if (system.IsProjected() == 0 && system.IsGeographic() == 0)
        return {};
    const System horizontal = horizontalOf(system);
    std::string code = codeOf(horizontal);
    // ESRI's WKT has no codes.
    constexpr int sameButForNames = 70;
    if (code.empty())
        if (const std::unique_ptr<System> match(horizontal.FindBestMatch(sameButForNames)); match)
            code = codeOf(*match);
    if (const std::string vertical = codeOf(system, "VERT_CS");
        code.starts_with("EPSG:") && vertical.starts_with("EPSG:"))
        return code + "+" + vertical.substr(5);
    if (!code.empty())
        return code;
    char* wkt = nullptr;
    system.exportToWkt(&wkt, std::array<const char*, 3>{"FORMAT=WKT2", "MULTILINE=NO", nullptr}.data());
    const std::unique_ptr<char, void (*)(void*)> owner(wkt, VSIFree);
    return wkt != nullptr ? wkt : "";
}

std::optional<double> verticalUnit(const System& system) {
    if (system.IsVertical() != 0)
        return system.GetTargetLinearUnits("VERT_CS");
    if (system.GetAxesCount() != 3)
        return std::nullopt;
    double metres = 0;
    system.GetAxis(nullptr, 2, nullptr, &metres);
    return metres > 0 ? metres : 1;
}

bool measuresDepth(const System& system) {
    return system.GetAxesCount() == 3 && orientationOf(system, 2) == OAO_Down;
}

Mat2 groundAxes(const System& system, const Vec2& position) {
    const Mat2 worldFromCompass(1, 0, 0, -1);
    const Mat2 nominal(system.GetLinearUnits());
    if (system.IsProjected() == 0 && system.IsGeographic() == 0)
        return worldFromCompass * nominal;
    const System horizontal = horizontalOf(system);
    if (horizontal.IsGeographic() != 0 && !(std::abs(position.y) * horizontal.GetAngularUnits() < std::numbers::pi / 2))
        throw Error(
            "the grid is in degrees, but its origin would be at latitude {}; --geo-origin takes LONGITUDE,LATITUDE",
            position.y);
    const Mat2 compass = compassOf(horizontal);
    const Mat2 ground = groundScale(horizontal, position, glm::inverse(compass));
    const Vec4 off = glm::abs(flattened(ground - nominal)) / nominal[0].x;
    const bool farOff = std::isfinite(glm::length(off)) && std::max({off.x, off.z, off.w}) > 0.01;
    return worldFromCompass * (farOff || horizontal.IsGeographic() != 0 ? ground : nominal) * compass;
}

std::vector<Vec3> transformed(System from, System into, std::span<const Vec2> points, Notes& notes) {
    const bool withHeights = verticalUnit(from) && verticalUnit(into);
    const double metresUp = withHeights ? verticalUnit(into).value() * (measuresDepth(into) ? -1 : 1) : 0;
    if (!withHeights) {
        from = horizontalOf(from);
        into = horizontalOf(into);
    }
    for (const bool rough : {false, true}) {
        OGRCoordinateTransformationOptions options;
        options.SetBallparkAllowed(rough);
        const Transformation transformation(OGRCreateCoordinateTransformation(&from, &into, options));
        std::vector<Vec3> result;
        for (const Vec2& given : points)
            if (Vec3 point(given, 0); transformation && transformation->Transform(1, &point.x, &point.y, &point.z) != 0)
                result.emplace_back(point.x, point.y, point.z * metresUp);
        if (result.size() < points.size())
            continue;
        if (rough)
            notes.add(Code::assumed,
                      "PROJ has no exact way from {} to {} here, so their datums are taken as one, "
                      "which may be off by a hundred metres or more",
                      from.GetName(), into.GetName());
        return result;
    }
    throw Error("PROJ finds no way from one to the other: {}", lastError());
}

} // namespace scene::gdal
