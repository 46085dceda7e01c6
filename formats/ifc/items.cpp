#include "formats/ifc/items.h"

#include "formats/ifc/faces.h"
#include "formats/ifc/sweeps.h"
#include "libscene/mesh/boolean.h"

#include <algorithm>
#include <set>

namespace scene::ifc {
namespace {

bool isBoolean(const Value& item) {
    return item.is("IfcBooleanResult") || item.is("IfcBooleanClippingResult");
}

Solid shell(const Value& record, const Units& units) {
    Solid solid;
    for (const Value face : record[0])
        addFace(solid, face, units);
    if (record.is("IfcClosedShell"))
        faceOutwards(solid);
    return solid;
}

Solid brep(const Value& record, const Units& units) {
    Solid solid = shell(record[0], units);
    for (const Value inner : record[1]) {
        Solid hollow = shell(inner, units);
        turnOver(hollow);
        append(solid, std::move(hollow));
    }
    return solid;
}

Solid faceSet(const Value& record, const Value& colourMap) {
    const bool polygonal = record.is("IfcPolygonalFaceSet");
    Loop points;
    for (const Value point : record[0][0])
        points.push_back(coordinatesOf(point));
    // The first edition of IFC4 has indices of normals in this place.
    if (const Value order = record[polygonal ? 3 : 4]; order && !order[0].hasMembers()) {
        Loop ordered;
        for (const Value index : order)
            ordered.push_back(points[index.index(points.size())]);
        points = std::move(ordered);
    }
    const auto loopFrom = [&](const Value& indices) {
        Loop loop;
        for (const Value index : indices)
            loop.push_back(points[index.index(points.size())]);
        return loop;
    };
    const bool smooth = !polygonal && (record[1].hasMembers() || record[2].hasMembers());
    const size_t colourCount = colourMap[2][0].members().size();
    Value::Iterator colour = colourMap[3].begin();
    Solid solid;
    for (const Value face : record[polygonal ? 2 : 3]) {
        Region region{loopFrom(polygonal ? face[0] : face)};
        for (const Value hole : polygonal ? face[1] : Value())
            region.push_back(loopFrom(hole));
        const size_t first = solid.size();
        addRegion(solid, region, smooth);
        for (Face& added : std::span(solid).subspan(first))
            added.style = *colour ? Style{colourMap.id(), (*colour).index(colourCount)} : Style();
        ++colour;
    }
    if (record[1].says("T") || record[2].says("T"))
        faceOutwards(solid);
    return solid;
}

Solid primitive(const Value& record, const Units& units) {
    const bool block = record.is("IfcBlock");
    const bool round = record.isKindOf("IfcRightCircular");
    const Vec2 half = round ? Vec2(record[2].number()) : Vec2(record[1].number(), record[2].number()) / 2.0;
    const Region base = transformed({round ? ellipse(half, units) : rectangle(half, 0, units)},
                                    translationMatrix(Vec3(round ? Vec2(0) : half, 0)));
    const double height = record[round ? 1 : 3].number();
    const Region apex{Loop(base.front().size(), Vec3(round ? Vec2(0) : half, height))};
    return transformed(block || record.is("IfcRightCircularCylinder") ? prism(base, {0, 0, height})
                                                                      : loft({base, apex}, true),
                       matrixOf(record[0]));
}

/// As much of a half-space as matters inside `box`.
Solid halfSpace(const Value& record, const Box& box, const Modeller& modeller) {
    if (!record[0].is("IfcPlane"))
        record[0].failAsUnknown();
    const double reach = glm::length(box.size());
    // It reaches from the plane, or from beyond the box, to beyond the box's other side.
    Mat4 frame = matrixOf(record[0][0]);
    const double side = record[1].says("T") ? -1 : 1;
    const Vec3 inward = side * Vec3(frame[2]);
    const double depth = std::clamp(glm::dot(box.center() - Vec3(frame[3]), inward), -0.75 * reach, reach);
    frame[3] = Vec4(box.center() - depth * inward, 1);
    Solid solid = prism(transformed({rectangle(Vec2(reach), 0, modeller.units)}, frame), (depth + reach) * inward);
    if (!record.is("IfcPolygonalBoundedHalfSpace"))
        return solid;
    frame = matrixOf(record[2]);
    frame[3] += frame[2] * (glm::dot(box.center() - Vec3(frame[3]), Vec3(frame[2])) - 0.9 * reach);
    const Solid column = prism(transformed({loopOf(record[3], modeller.units)}, frame), 1.8 * reach * Vec3(frame[2]));
    return intersection(column, solid, modeller.tolerance());
}

Solid boolean(const Value& record, const Modeller& modeller) {
    // Each hole in a plate is another step along the first operands, so they are not counted as nesting.
    std::vector<Value> seconds;
    std::set<uint64_t> seen;
    Value first = record;
    Style style;
    do {
        if (!seen.insert(first.id()).second)
            throw Error("#{} refers to itself", first.id());
        style = style.record ? style : modeller.styles.of(first);
        seconds.push_back(first[2]);
        first = record.follow(first[1]);
    } while (record[0].says("Difference") && isBoolean(first) && first[0].says("Difference"));

    Solid solid = modeller.solidOf(first);
    if (solid.empty() && !record[0].says("Union"))
        return solid;
    const Box box = boxOf(solid);
    std::vector<Solid> others;
    for (const Value& second : seconds)
        others.push_back(second.is("IfcHalfSpaceSolid") || second.is("IfcBoxedHalfSpace") ||
                                 second.is("IfcPolygonalBoundedHalfSpace")
                             ? halfSpace(second, box, modeller)
                             : modeller.solidOf(second));
    const Style inner = solid.empty() ? Style() : solid.front().style;
    solid = record[0].says("Difference") ? difference(solid, others, modeller.tolerance())
            : record[0].says("Union")    ? unionOf(solid, others.front(), modeller.tolerance())
                                         : intersection(solid, others.front(), modeller.tolerance());
    for (Face& face : solid)
        face.style = style.record ? style : face.style.record ? face.style : inner;
    return solid;
}

Solid unstyled(const Value& item, const Modeller& modeller) {
    const Units& units = modeller.units;
    if (item.isKindOf("IfcExtrudedAreaSolid") || item.is("IfcSurfaceOfLinearExtrusion"))
        return extruded(item, units);
    if (item.isKindOf("IfcRevolvedAreaSolid") || item.is("IfcSurfaceOfRevolution"))
        return revolved(item, units);
    if (item.isKindOf("IfcSweptDiskSolid"))
        return sweptDisk(item, units);
    if (item.is("IfcSurfaceCurveSweptAreaSolid") || item.is("IfcFixedReferenceSweptAreaSolid"))
        return sweptArea(item, units);
    if (item.isKindOf("IfcFacetedBrep") || item.isKindOf("IfcAdvancedBrep"))
        return brep(item, units);
    if (item.is("IfcClosedShell") || item.is("IfcOpenShell") || item.is("IfcConnectedFaceSet"))
        return shell(item, units);
    if (item.is("IfcPolygonalFaceSet") || item.isKindOf("IfcTriangulated"))
        return faceSet(item, modeller.styles.colourMapOf(item));
    if (item.is("IfcBlock") || item.is("IfcRectangularPyramid") || item.isKindOf("IfcRightCircular"))
        return primitive(item, units);
    if (isBoolean(item))
        return boolean(item, modeller);
    if (item.is("IfcCsgSolid"))
        return modeller.solidOf(item[0]);
    Solid solid;
    if (item.is("IfcFaceBasedSurfaceModel") || item.is("IfcShellBasedSurfaceModel") || item.is("IfcGeometricSet")) {
        for (const Value member : item[0])
            append(solid, modeller.solidOf(member));
    } else if (item.is("IfcFace") || item.is("IfcFaceSurface") || item.is("IfcAdvancedFace")) {
        addFace(solid, item, units);
    } else if (item.is("IfcCurveBoundedPlane")) {
        Region region{loopOf(item[1], units)};
        for (const Value hole : item[2])
            region.push_back(loopOf(hole, units));
        addRegion(solid, transformed(region, matrixOf(item[0][0])));
    } else {
        addSurface(solid, item, units);
    }
    return solid;
}

} // namespace

Solid Modeller::solidOf(const Value& item) const {
    Solid solid = unstyled(item, *this);
    for (const Face& face : solid)
        for (const Vec3& corner : face.corners)
            if (!(glm::length(corner) * units.metres < 1e15))
                item.fail("has a point that is not finite");
    inheritStyle(solid, styles.of(item));
    return solid;
}

void inheritStyle(Solid& solid, const Style& style) {
    for (Face& face : solid)
        if (face.style.record == 0)
            face.style = style;
}

} // namespace scene::ifc
