#include "formats/ifc/placement.h"

#include "libscene/edit/affine.h"

#include <array>
#include <cmath>
#include <numbers>

namespace scene::ifc {
namespace {

/// In metres or radians.
double sizeOf(const Value& unit) {
    if (unit.isKindOf("IfcConversionBasedUnit")) {
        const double size = unit[3][0].number() * sizeOf(unit[3][1]);
        if (!(size > 1e-30 && size < 1e30))
            unit.fail("is a unit without a size");
        // A degree is often written with four digits, and 360 of them must still close a circle.
        constexpr double degree = std::numbers::pi / 180;
        return unit[1].says("PlaneAngleUnit") && std::abs(size / degree - 1) < 3e-3 ? degree : size;
    }
    if (!unit.is("IfcSIUnit"))
        unit.failAsUnknown();
    using Prefix = std::pair<std::string_view, double>;
    constexpr std::array<Prefix, 16> prefixes{{{"exa", 1e18},
                                               {"peta", 1e15},
                                               {"tera", 1e12},
                                               {"giga", 1e9},
                                               {"mega", 1e6},
                                               {"kilo", 1e3},
                                               {"hecto", 1e2},
                                               {"deca", 10},
                                               {"deci", 0.1},
                                               {"centi", 1e-2},
                                               {"milli", 1e-3},
                                               {"micro", 1e-6},
                                               {"nano", 1e-9},
                                               {"pico", 1e-12},
                                               {"femto", 1e-15},
                                               {"atto", 1e-18}}};
    for (const auto& [name, factor] : prefixes)
        if (unit[2].says(name))
            return factor;
    return 1;
}

/// The attributes of an IfcMapConversion and its IfcProjectedCRS.
struct Conversion {
    Value east, north, height, abscissa, ordinate, scale, crs, unit;
    Vec2 factors{1};
    bool degrees = false;
};

Value propertyOf(const Value& set, std::string_view name) {
    for (const Value property : set[4])
        if (property[0].says(name))
            return property[2];
    return {};
}

Conversion conversionIn(const StepFile& file) {
    Value set, crsSet;
    for (const Value& record : file.records()) {
        if (record.isKindOf("IfcMapConversion") && !record[0][1].says("Plan"))
            return {record[2],    record[3],    record[4],
                    record[5],    record[6],    record[7],
                    record[1][0], record[1][6], {record[8].numberOr(1), record[9].numberOr(1)}};
        if (record.is("IfcRigidOperation"))
            return {.east = record[2],
                    .north = record[3],
                    .height = record[4],
                    .crs = record[1][0],
                    .unit = record[1][6],
                    .degrees = record[2].is("IfcPlaneAngleMeasure")};
        // IFC2X3 has property sets in their place.
        if (record.is("IfcPropertySet") && record[2].says("ePSet_MapConversion"))
            set = record;
        if (record.is("IfcPropertySet") && record[2].says("ePSet_ProjectedCRS"))
            crsSet = record;
    }
    const auto stated = [&](std::string_view name) { return propertyOf(set, name); };
    return {stated("Eastings"),      stated("Northings"), stated("OrthogonalHeight"), stated("XAxisAbscissa"),
            stated("XAxisOrdinate"), stated("Scale"),     propertyOf(crsSet, "Name")};
}

Mat4 operatorMatrix(const Value& record) {
    const bool spatial = record.isKindOf("IfcCartesianTransformationOperator3D");
    const Vec3 z = directionOf(spatial ? record[4] : Value(), {0, 0, 1});
    const Vec3 y = directionOf(record[1], {0, 1, 0});
    Mat4 matrix = frameAt(pointOf(record[2]), z, directionOf(record[0], spatial ? Vec3(1, 0, 0) : glm::cross(y, z)));
    if (record[1] && glm::dot(Vec3(matrix[1]), y) < 0)
        matrix[1] *= -1;
    const double scale = record[3].numberOr(1);
    matrix[0] *= scale;
    matrix[1] *= record[spatial ? 5 : 4].numberOr(scale);
    matrix[2] *= record[6].numberOr(scale);
    return matrix;
}

} // namespace

Units unitsOf(const Value& project, Units unstated) {
    for (const Value unit : project[8][0]) {
        if (unit[1].says("LengthUnit"))
            unstated.metres = sizeOf(unit);
        if (unit[1].says("PlaneAngleUnit"))
            unstated.radians = sizeOf(unit);
    }
    return unstated;
}

Georeference georeferenceOf(const StepFile& file, const Value& project, const Units& units,
                            const std::optional<Vec2>& wanted) {
    const Conversion map = conversionIn(file);
    if (!map.east) {
        for (const Value context : project[7])
            if (context.is("IfcGeometricRepresentationContext") && !context[1].says("Plan"))
                return {matrixOf(context[4])};
        return {};
    }
    const auto nearOne = [](double value) { return std::abs(value - 1) < 0.01; };
    const double stated = map.scale.numberOr(1);
    const double mapMetres = map.unit ? sizeOf(map.unit) : nearOne(stated / units.metres) ? 1 : units.metres;
    // The scale should hold the change of unit and the projection's scale factor, but often lacks the first.
    const double whole = stated * mapMetres / units.metres;
    const double scale = nearOne(whole) ? whole : nearOne(stated) ? stated : 1;
    // No reference system counts in millimetres or inches.
    const double crsMetres = nearOne(mapMetres / 0.3048) ? mapMetres : 1;
    const Vec2 position = Vec2(map.east.number(), map.north.number()) *
                          (map.degrees ? units.radians * 180 / std::numbers::pi : mapMetres / crsMetres);
    GeoOrigin origin{map.degrees ? position : wanted.value_or(position), map.degrees, map.crs.string()};
    Mat4 matrix = frameAt(Vec3(0), {0, 0, 1}, {map.abscissa.numberOr(1), map.ordinate.numberOr(0), 0});
    // The building keeps its true size, and the record says how long the map's unit is there.
    const Vec2 lengths = crsMetres / (scale * glm::max(map.factors, 1e-9));
    const Mat3 worldFromMap =
        Mat3(matrix) * Mat3(lengths.x, 0, 0, 0, lengths.y, 0, 0, 0, 1) * glm::transpose(Mat3(matrix));
    if (glm::distance(lengths, Vec2(1)) > 1e-12)
        origin.axes = Vec4(worldFromMap[0].x, -worldFromMap[0].y, worldFromMap[1].x, -worldFromMap[1].y);
    matrix[3] =
        Vec4(worldFromMap * Vec3(position - origin.position, map.height.numberOr(0) * mapMetres) / units.metres, 1);
    return {matrix, origin};
}

Vec3 coordinatesOf(const Value& list) {
    Vec3 point(0);
    int axis = 0;
    for (const Value coordinate : list)
        if (axis < 3)
            point[axis++] = coordinate.number();
    if (axis == 0)
        list.fail("lacks coordinates");
    return point;
}

Vec3 pointOf(const Value& point) {
    if (point.is("IfcVertexPoint"))
        return pointOf(point[0]);
    if (!point.is("IfcCartesianPoint"))
        point.failAsUnknown();
    return coordinatesOf(point[0]);
}

Vec3 directionOf(const Value& direction, const Vec3& fallback) {
    const Vec3 ratios = direction ? coordinatesOf(direction[0]) : fallback;
    return glm::length(ratios) > 0 ? glm::normalize(ratios) : fallback;
}

Mat4 frameAt(const Vec3& origin, const Vec3& z, const Vec3& x) {
    Vec3 y = glm::cross(z, x);
    for (const Vec3& other : {Vec3(1, 0, 0), Vec3(0, 1, 0)})
        if (glm::length(y) < 1e-9)
            y = glm::cross(z, other);
    y = glm::normalize(y);
    return {Vec4(glm::cross(y, z), 0), Vec4(y, 0), Vec4(z, 0), Vec4(origin, 1)};
}

Mat4 matrixOf(const Value& placement) {
    if (!placement)
        return Mat4(1);
    if (placement.isKindOf("IfcCartesianTransformationOperator"))
        return operatorMatrix(placement);
    const bool flat = placement.is("IfcAxis2Placement2D");
    if (!flat && !placement.is("IfcAxis2Placement3D") && !placement.is("IfcAxis1Placement"))
        placement.failAsUnknown();
    return frameAt(pointOf(placement[0]), directionOf(flat ? Value() : placement[1], {0, 0, 1}),
                   directionOf(placement[flat ? 1 : 2], {1, 0, 0}));
}

Mat4 inverted(const Mat4& matrix, const Value& owner) {
    const std::optional<Mat4> inverse = inverseOf(matrix);
    if (!inverse)
        owner.fail("is scaled to nothing");
    return *inverse;
}

} // namespace scene::ifc
