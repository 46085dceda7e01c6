"""Small IFC files, written as nested records."""
import re
from pathlib import Path

import numpy as np
from harness import triangles


def text(value):
    """A Python string is STEP text as it stands; a tuple is a list."""
    if isinstance(value, (tuple, list)):
        return f"({','.join(map(text, value))})"
    return "$" if value is None else str(value)


class Ifc:
    """`ifc.Plane(...)` adds an IFCPLANE and returns the reference to it."""

    def __init__(self, schema="IFC4", length="$", angle=None, origin=(0, 0, 0)):
        self.schema, self.records = schema, []
        self.metre = self.SIUnit("*", ".LENGTHUNIT.", None, ".METRE.")
        self.radian = self.SIUnit("*", ".PLANEANGLEUNIT.", None, ".RADIAN.")
        units = [self.SIUnit("*", ".LENGTHUNIT.", length, ".METRE.") if isinstance(length, str)
                 else self.unit("LENGTH", length, self.metre),
                 self.unit("PLANEANGLE", angle, self.radian) if angle else self.radian]
        self.context = self.GeometricRepresentationContext(None, "'Model'", 3, 1e-5, self.at(*origin), None)
        self.project = self.root("Project", "'project'", None, None, None, None, [self.context],
                                 self.UnitAssignment(units))

    def __getattr__(self, kind):
        def add(*attributes):
            self.records.append(f"#{len(self.records) + 1}=IFC{kind.upper()}{text(attributes)};")
            return f"#{len(self.records)}"
        return add

    def root(self, kind, name, *attributes):
        return getattr(self, kind)(f"'{len(self.records):022}'", None, name, *attributes)

    def relate(self, kind, first, second):
        return self.root(f"Rel{kind}", None, None, first, second)

    def unit(self, kind, size, base):
        return self.ConversionBasedUnit(None, f".{kind}UNIT.", "'unit'",
                                        self.MeasureWithUnit(f"IFC{kind}MEASURE({size})", base))

    def point(self, *coordinates):
        return self.CartesianPoint([float(value) for value in coordinates])

    def at(self, x=0, y=0, z=0, axis=None, first=None):
        return self.Axis2Placement3D(self.point(x, y, z), *(way and self.Direction(way) for way in (axis, first)))

    def at2(self, x=0, y=0):
        return self.Axis2Placement2D(self.point(x, y), None)

    def line(self, *points):
        return self.Polyline([self.point(*point) for point in points])

    def profile(self, kind, *parameters, at=(0, 0)):
        return getattr(self, f"{kind}ProfileDef")(".AREA.", None, self.at2(*at), *parameters)

    def outline(self, curve):
        return self.ArbitraryClosedProfileDef(".AREA.", None, curve)

    def extrude(self, profile, depth=1, at=None, direction=(0, 0, 1)):
        return self.ExtrudedAreaSolid(profile, at or self.at(), self.Direction(direction), depth)

    def box(self, low, high):
        size = np.subtract(high, low)
        return self.extrude(self.profile("Rectangle", *size[:2], at=size[:2] / 2), size[2], self.at(*low))

    def body(self, *items, identifier="Body"):
        return self.ShapeRepresentation(self.context, f"'{identifier}'", "'SolidModel'", items)

    def product(self, *items, kind="Wall", name="wall", placement=None, shapes=None):
        shapes = shapes or items and [self.body(*items)]
        return self.root(kind, f"'{name}'", None, None, placement or self.LocalPlacement(None, self.at()),
                         self.ProductDefinitionShape(None, None, shapes) if shapes else None, None)

    def opening(self, host, *items, **options):
        self.relate("VoidsElement", host, self.product(*items, kind="OpeningElement", name="opening", **options))

    def style(self, name, colour, transparency=0):
        return self.SurfaceStyle(f"'{name}'", ".BOTH.",
                                 [self.SurfaceStyleShading(self.ColourRgb(None, *colour), transparency)])

    def content(self):
        return "\n".join(["ISO-10303-21;", "HEADER;", f"FILE_SCHEMA(('{self.schema}'));", "ENDSEC;", "DATA;",
                          *self.records, "ENDSEC;", "END-ISO-10303-21;", ""])

    def write(self, edit=("^", ""), encoding="utf-8"):
        Path("model.ifc").write_bytes(re.sub(*edit, self.content()).encode(encoding))
        return Path("model.ifc")


def measure(gltf, under=None):
    """The bounds in the file's axes, the area, and the volume, which is positive if the faces point outwards."""
    corners = triangles(gltf, under)[..., [0, 2, 1]] * [1, -1, 1]
    low, high = corners.min((0, 1)), corners.max((0, 1))
    corners -= low - 1
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.array([low, high]), np.linalg.norm(normals, axis=1).sum() / 2, (normals * corners[:, 0]).sum() / 6


def face(ifc, *loops):
    return ifc.Face([ifc.FaceBound(ifc.PolyLoop([ifc.point(*point) for point in loop]), ".T.") for loop in loops])


def composite(ifc, *curves):
    return ifc.CompositeCurve([ifc.CompositeCurveSegment(".CONTINUOUS.", ".T.", curve) for curve in curves], ".F.")


def arc(ifc, circle, start, end, sense=".T."):
    return ifc.TrimmedCurve(circle, [f"IFCPARAMETERVALUE({start})"], [f"IFCPARAMETERVALUE({end})"], sense,
                            ".PARAMETER.")


def plane(ifc, *place, **axes):
    return ifc.Plane(ifc.at(*place, **axes))


def cut(ifc, solid, other, operator="DIFFERENCE"):
    return ifc.BooleanResult(f".{operator}.", solid, other)


def round_brep(ifc, cap):
    """A cylinder of radius 1 and height 2, with a flat top or half a sphere on it."""
    rims = []
    for z in (0, 2):
        corner = ifc.VertexPoint(ifc.point(1, 0, z))
        rims.append(ifc.EdgeCurve(corner, corner, ifc.Circle(ifc.at(0, 0, z), 1), ".T."))

    def side(surface, *edges):
        bounds = [ifc.FaceBound(ifc.EdgeLoop([ifc.OrientedEdge("*", "*", rims[rim], sense)]), ".T.")
                  for rim, sense in edges]
        return ifc.AdvancedFace(bounds, surface, ".T.")

    top = ifc.SphericalSurface(ifc.at(0, 0, 2, axis=(1, 2, 3)), 1) if cap else plane(ifc, 0, 0, 2)
    return ifc.AdvancedBrep(ifc.ClosedShell([
        side(plane(ifc, axis=(0, 0, -1)), (0, ".F.")), side(top, (1, ".T.")),
        side(ifc.CylindricalSurface(ifc.at(first=(1, 1, 0)), 1), (0, ".T."), (1, ".F."))]))


CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
FACES = [(1, 3, 2), (1, 2, 4), (2, 3, 4), (1, 4, 3)]
PI = np.pi
# What a fillet of radius 1 adds to a right angle.
FILLET = 1 - PI / 4


def tetrahedron(ifc, order=1):
    return [face(ifc, [CORNERS[index - 1] for index in corners[::order]]) for corners in FACES]


def section(kind, *parameters):
    return lambda ifc: ifc.extrude(ifc.profile(kind, *parameters))


def unit_box(ifc, size=1):
    return ifc.box((0, 0, 0), (size, size, size))


# A name, then how to make the item, its size and its volume.
SOLIDS = {
    "slanted": (lambda f: f.extrude(f.profile("Rectangle", 2, 1), 5, direction=(3, 0, 4)), (5, 1, 4), 8),
    "downwards": (lambda f: f.extrude(f.profile("Rectangle", 2, 1), 3, direction=(0, 0, -1)), (2, 1, 3), 6),
    "tapered": (lambda f: f.ExtrudedAreaSolidTapered(f.profile("Rectangle", 2, 2), None, f.Direction((0, 0, 1)), 3,
                                                     f.profile("Rectangle", 1, 1)), (2, 2, 3), 7),
    "voids": (lambda f: f.extrude(f.ArbitraryProfileDefWithVoids(
        ".AREA.", None, f.line((0, 0), (0, 3), (4, 3), (4, 0), (0, 0)),
        [f.line((1, 1), (1, 2), (2, 2), (2, 1), (1, 1)), f.Circle(f.at2(3, 1), 0.5)])), (4, 3, 1), 11 - PI / 4),
    "arc": (lambda f: f.extrude(f.outline(composite(
        f, f.line((0, 1), (0, 0), (1, 0)), arc(f, f.Circle(f.at2(), 1), 0, PI / 2, ".F.")))), (2, 2, 1), PI * 3 / 4),
    "indexed": (lambda f: f.extrude(f.outline(f.IndexedPolyCurve(
        f.CartesianPointList2D([(-1, 0), (0, 1), (1, 0), (1, -2), (-1, -2)]),
        ["IFCARCINDEX((1,2,3))", "IFCLINEINDEX((3,4,5,1))"], None))), (2, 3, 1), 4 + PI / 2),
    "parabola": (lambda f: f.extrude(f.outline(f.BSplineCurveWithKnots(
        2, [f.point(0, 0), f.point(1, 2), f.point(2, 0)], None, None, None, (3, 3), (0, 1), None))), (2, 1, 1), 4 / 3),
    "centre line": (lambda f: f.extrude(f.CenterLineProfileDef(".AREA.", None, f.line((0, 0), (3, 0), (3, 2)), 0.2)),
                    (3.1, 2.1, 1), 1),
    "mirrored": (lambda f: f.extrude(f.CompositeProfileDef(".AREA.", None, [
        half := f.profile("Rectangle", 1, 1, at=(2, 0)), f.MirroredProfileDef(".AREA.", None, half, "*")])),
        (5, 1, 1), 2),
    "I": (section("IShape", 4, 6, 0.2, 0.3, 0.5), (4, 6, 1), 2.4 + 5.4 * 0.2 + FILLET),
    "L": (section("LShape", 6, 4, 0.5, 1), (4, 6, 1), 4.75 + FILLET),
    "U": (section("UShape", 6, 4, 0.2, 0.3), (4, 6, 1), 2.4 + 5.4 * 0.2),
    "T": (section("TShape", 6, 4, 0.2, 0.3), (4, 6, 1), 1.2 + 5.7 * 0.2),
    "C": (section("CShape", 6, 4, 0.2, 1), (4, 6, 1), 24 - 3.6 * 5.6 - 4 * 0.2),
    "Z": (section("ZShape", 6, 4, 0.2, 0.3), (7.8, 6, 1), 2.4 + 5.4 * 0.2),
    "trapezium": (section("Trapezium", 4, 2, 3, 3), (5, 3, 1), 9),
    "tube": (section("CircleHollow", 2, 0.5), (4, 4, 1), PI * 1.75),
    "hollow": (section("RectangleHollow", 4, 6, 0.5, 0.5, 1), (4, 6, 1), 9 - 3 * FILLET),
    "ellipse": (section("Ellipse", 3, 2), (6, 4, 1), 6 * PI),
    "ring": (lambda f: f.RevolvedAreaSolid(f.profile("Rectangle", 1, 2, at=(3, 0)), f.at(),
                                           f.Axis1Placement(f.point(0, 0, 0), f.Direction((0, 1, 0))), 2 * PI),
             (7, 2, 7), 12 * PI),
    "pipe": (lambda f: f.SweptDiskSolid(f.line((0, 0, 0), (5, 0, 0), (5, 0, 4)), 1, 0.5, None, None), (6, 2, 5),
             9 * PI * 0.75),
    "part of a rod": (lambda f: f.SweptDiskSolid(f.line((0, 0, 0), (4, 0, 0), (8, 0, 0)), 1, None, 0.5, 1.25),
                      (3, 2, 2), 3 * PI),
    "whole rod": (lambda f: f.SweptDiskSolid(f.line((0, 0, 0), (4, 0, 0), (8, 0, 0)), 1, None, 0, 1), (8, 2, 2),
                  8 * PI),
    "bend": (lambda f: f.SweptDiskSolid(arc(f, f.Circle(f.at(), 3), 0, PI / 2), 1, None, None, None), (4, 4, 2),
             1.5 * PI * PI),
    "rail": (lambda f: f.FixedReferenceSweptAreaSolid(f.profile("Rectangle", 2, 1), None, f.line(
        (0, 0, 0), (4, 0, 0), (4, 3, 0)), None, None, f.Direction((0, 0, 1))), (4.5, 3.5, 2), 14),
    "brep": (lambda f: f.FacetedBrep(f.ClosedShell(tetrahedron(f))), (1, 1, 1), 1 / 6),
    "brep inside out": (lambda f: f.FacetedBrep(f.ClosedShell(tetrahedron(f, -1))), (1, 1, 1), 1 / 6),
    "surface model": (lambda f: f.FaceBasedSurfaceModel([f.ConnectedFaceSet(tetrahedron(f))]), (1, 1, 1), 1 / 6),
    "triangles": (lambda f: f.TriangulatedFaceSet(f.CartesianPointList3D([(9, 9, 9), *CORNERS]), None, None, FACES,
                                                  (2, 3, 4, 5)), (1, 1, 1), 1 / 6),
    "polygons": (lambda f: f.PolygonalFaceSet(f.CartesianPointList3D(CORNERS), None,
                                              [f.IndexedPolygonalFace(corners) for corners in FACES], None),
                 (1, 1, 1), 1 / 6),
    "curved brep": (lambda f: round_brep(f, False), (2, 2, 2), 2 * PI),
    "domed brep": (lambda f: round_brep(f, True), (2, 2, 3), 2 * PI + PI * 2 / 3),
    "sphere": (lambda f: f.CsgSolid(f.Sphere(f.at(), 1)), (2, 2, 2), PI * 4 / 3),
    "sphere with its copy": (lambda f: cut(f, f.Sphere(f.at(), 1), f.Sphere(f.at(), 1), "UNION"),
                             (2, 2, 2), PI * 4 / 3),
    "cone": (lambda f: f.RightCircularCone(f.at(), 3, 1), (2, 2, 3), PI),
    "pyramid": (lambda f: f.RectangularPyramid(f.at(), 1, 2, 3), (1, 2, 3), 2),
    "union": (lambda f: cut(f, unit_box(f, 2), f.Block(f.at(1, 0, 0), 2, 2, 1), "UNION"), (3, 2, 2), 10),
    "intersection": (lambda f: cut(f, unit_box(f, 2), f.Block(f.at(1, 0, 0), 2, 2, 1), "INTERSECTION"), (1, 2, 1), 2),
    "clipped above": (lambda f: cut(f, unit_box(f, 4), f.HalfSpaceSolid(plane(f, 0, 0, 3, axis=(1, 0, 2)), ".F.")),
                      (4, 4, 3), 32),
    "clipped below": (lambda f: cut(f, unit_box(f, 4), f.HalfSpaceSolid(plane(f, 900, 0, 3), ".T.")), (4, 4, 1), 16),
    "clipped in part": (lambda f: cut(f, unit_box(f, 4), f.PolygonalBoundedHalfSpace(
        plane(f, 0, 0, 3), ".F.", f.at(1, 0, 50), f.line((0, 0), (2, 0), (2, 4), (0, 4), (0, 0)))), (4, 4, 4), 56),
}
