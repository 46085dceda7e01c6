#include "formats/ifc/bodies.h"

#include "formats/conventions/axes.h"
#include "formats/conventions/corners.h"
#include "formats/conventions/place.h"
#include "libscene/mesh/normals.h"
#include "libscene/mesh/triangulate.h"

#include <algorithm>
#include <numeric>

namespace scene::ifc {
namespace {

/// Curves turn by 11 degrees at most from one piece to the next.
constexpr double creaseAngle = 0.35;

bool saysAny(const Value& value, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return value.says(word); });
}

/// How well a representation stands for the product itself. 0 if it does not.
int meritOf(const Value& representation) {
    if (!representation.is("IfcShapeRepresentation") ||
        saysAny(representation[1], {"Axis", "FootPrint", "Box", "Annotation", "Profile", "Plan", "Clearance",
                                    "Lighting", "CoG", "Reference", "SurveyPoints"}) ||
        saysAny(representation[2], {"Curve", "Curve2D", "Curve3D", "GeometricCurveSet", "Annotation2D", "Point",
                                    "PointCloud", "BoundingBox", "Segment"}))
        return 0;
    return representation[1].says("Body") ? 2 : 1;
}

void addParts(std::vector<Part>& parts, const Value& representation, const Mat4& productFromPart, const Style& style,
              const Styles& styles) {
    if (parts.size() > limits::copiedNodes)
        throw Error(Code::pastLimit, "#{} expands past the limit of {} nodes", representation.id(),
                    limits::copiedNodes);
    Part part{{}, productFromPart, style};
    for (const Value item : representation[3])
        if (item.is("IfcMappedItem")) {
            const Style own = styles.of(item);
            addParts(parts, item[0][1], productFromPart * matrixOf(item[1]) * matrixOf(item[0][0]),
                     own.record ? own : style, styles);
        } else {
            part.items.push_back(item);
        }
    if (!part.items.empty())
        parts.push_back(std::move(part));
}

Vertices verticesOf(const std::vector<const Face*>& faces, const Mat4& meshFromFile) {
    Loop points;
    std::vector<uint32_t> sizes, groups;
    for (const Face* face : faces) {
        for (const Vec3& corner : face->corners)
            points.push_back(transformPoint(meshFromFile, corner));
        sizes.push_back(static_cast<uint32_t>(face->corners.size()));
        groups.push_back(face->smooth ? 1 : 0);
    }
    Vertices loose{.positions = {points.begin(), points.end()}};
    std::vector<uint32_t> corners(points.size());
    std::iota(corners.begin(), corners.end(), 0);
    const Loop shared = picked(points, weld(corners, points.size(), {loose.positions}));
    loose.normals = cornerNormals({shared, corners, sizes}, {.groups = groups, .creaseAngle = creaseAngle});

    uint32_t first = 0;
    for (const uint32_t size : sizes) {
        const size_t start = loose.indices.size();
        triangulate(std::span(points).subspan(first, size), loose.indices);
        for (uint32_t& index : std::span(loose.indices).subspan(start))
            index += first;
        first += size;
    }
    return welded(loose);
}

} // namespace

std::vector<Part> partsOf(const Value& product, const Styles& styles) {
    const std::vector<Value> all = product[6][2].members();
    const auto best = std::ranges::max_element(all, {}, meritOf);
    std::vector<Part> parts;
    for (const Value& representation : all)
        if (meritOf(representation) > 0 && representation[0].id() == (*best)[0].id() &&
            representation[1].string() == (*best)[1].string())
            addParts(parts, representation, Mat4(1), styles.of(product), styles);
    return parts;
}

std::vector<Solid> solidsOf(const Part& part, const Modeller& modeller, Omissions& omissions) {
    std::vector<Solid> solids;
    for (const Value& item : part.items)
        omissions.attempt(item, [&] {
            solids.push_back(modeller.solidOf(item));
            inheritStyle(solids.back(), part.style);
            if (solids.back().empty())
                item.fail("has no faces");
        });
    return solids;
}

Body bodyOf(const Solid& solid, const Units& units) {
    const Mat4 sceneFromFile(yUpFrom('z') * units.metres);
    Body body{.offset = offsetFor(transformBox(sceneFromFile, boxOf(solid)))};
    std::map<Style, std::vector<const Face*>> faces;
    for (const Face& face : solid)
        faces[face.style].push_back(&face);
    for (const auto& [style, styled] : faces)
        body.batches[style] = verticesOf(styled, translationMatrix(-body.offset) * sceneFromFile);
    return body;
}

} // namespace scene::ifc
