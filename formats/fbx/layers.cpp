#include "formats/fbx/layers.h"

#include "formats/conventions/color.h"
#include "libscene/base/error.h"
#include "libscene/mesh/normals.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>
#include <utility>

namespace scene::fbx {
namespace {

/// Each takes memory for every corner.
constexpr size_t mostSets = 32;

std::vector<const Record*> elementsOf(const Object& geometry, std::string_view kind) {
    std::vector<const Record*> elements;
    for (const Record& record : geometry.record.children)
        if (record.name == kind)
            elements.push_back(&record);
    if (elements.size() > mostSets)
        throw Error(Code::pastLimit, "the mesh '{}' has more than {} layers of one kind", geometry.name(), mostSets);
    std::ranges::stable_sort(elements, {}, [](const Record* element) { return element->value().integer(); });
    return elements;
}

std::string_view mappingOf(const Record& element) {
    return element["MappingInformationType"].value().text();
}

/// For each corner, which of an element's `count` values it has, or `count` for none.
std::vector<uint32_t> indicesOf(const Record& element, std::string_view indexName, const Faces& faces, size_t count) {
    const bool direct = element["ReferenceInformationType"].value().text() == "Direct";
    const std::vector<int32_t> table = direct ? std::vector<int32_t>() : element[indexName].value().integers();
    const std::string_view mapping = mappingOf(element);
    std::vector<uint32_t> indices;
    if (mapping == "ByVertice" || mapping == "ByVertex" || mapping == "ByControlPoint") {
        indices = faces.corners;
    } else if (mapping == "ByPolygon") {
        for (uint32_t face = 0; face < faces.sizes.size(); ++face)
            indices.insert(indices.end(), faces.sizes[face], face);
    } else {
        indices.resize(faces.corners.size());
        if (mapping != "AllSame")
            std::iota(indices.begin(), indices.end(), 0);
    }
    for (uint32_t& index : indices) {
        if (!table.empty())
            index = index < table.size() ? static_cast<uint32_t>(table[index]) : UINT32_MAX;
        index = static_cast<uint32_t>(std::min<size_t>(index, count));
    }
    return indices;
}

template <class T, class Convert>
Layer<T> readLayer(const Record& element, std::string_view name, std::string_view indexName, const Faces& faces,
                   const T& missing, const Convert& convert) {
    const std::vector<double> numbers = element[name].value().numbers();
    constexpr size_t width = T::length();
    Layer<T> layer;
    layer.values.reserve(numbers.size() / width + 1);
    for (size_t first = 0; first + width <= numbers.size(); first += width) {
        Vec4 value(0);
        for (int part = 0; part < T::length(); ++part)
            value[part] = std::abs(numbers[first + part]) < 1e30 ? numbers[first + part] : 0;
        // Adding zero makes -0 into 0, so that equal values have equal bytes.
        layer.values.push_back(T(convert(value)) + 0.0F);
    }
    layer.indices = indicesOf(element, indexName, faces, layer.values.size());
    layer.values.push_back(missing);
    return layer;
}

Layer<Vec3f> readDirections(const Object& geometry, const std::string& kind, const Faces& faces, const Mat3& turn) {
    const std::vector<const Record*> elements = elementsOf(geometry, "LayerElement" + kind);
    if (elements.empty())
        return {};
    Layer<Vec3f> layer =
        readLayer(*elements.front(), kind + "s", kind + "sIndex", faces, Vec3f(0),
                  [&](const Vec4& value) { return directionOf(turn * Vec3(value)).value_or(Vec3(0)); });
    return layer.values.size() > 1 ? std::move(layer) : Layer<Vec3f>();
}

/// For each corner, whether the edge that leaves it is sharp. The file names each edge by one corner that it leaves.
std::vector<uint8_t> sharpEdgesOf(const Object& geometry, const Faces& faces, std::span<const int32_t> smooth) {
    std::vector<std::pair<uint32_t, uint32_t>> ends;
    for (const uint32_t size : faces.sizes)
        for (size_t first = ends.size(), corner = 0; corner < size; ++corner)
            ends.emplace_back(std::minmax(faces.corners[first + corner], faces.corners[first + (corner + 1) % size]));
    const std::vector<int32_t> edges = geometry.record["Edges"].value().integers();
    std::set<std::pair<uint32_t, uint32_t>> sharp;
    for (size_t edge = 0; edge < std::min(edges.size(), smooth.size()); ++edge)
        if (const auto corner = static_cast<uint32_t>(edges[edge]); smooth[edge] == 0 && corner < ends.size())
            sharp.insert(ends[corner]);
    std::vector<uint8_t> flags(ends.size());
    std::ranges::transform(ends, flags.begin(), [&](const auto& edge) { return sharp.contains(edge); });
    return flags;
}

/// None where all is flat, which glTF implies without normals.
Layer<Vec3f> smoothNormals(const Object& geometry, const Faces& faces, bool mirrored) {
    const Record& element = geometry.record["LayerElementSmoothing"];
    const std::vector<int32_t> values = element["Smoothing"].value().integers();
    if (std::ranges::all_of(values, [](int32_t value) { return value == 0; }))
        return {};
    std::vector<uint8_t> sharp;
    std::vector<uint32_t> groups;
    if (mappingOf(element) == "ByEdge") {
        sharp = sharpEdgesOf(geometry, faces, values);
    } else {
        groups.assign(values.begin(), values.end());
        groups.resize(faces.sizes.size(), groups.back());
    }
    Layer<Vec3f> layer{cornerNormals({faces.points, faces.corners, faces.sizes}, {groups, true, sharp}),
                       std::vector<uint32_t>(faces.corners.size())};
    std::iota(layer.indices.begin(), layer.indices.end(), 0);
    if (mirrored)
        std::ranges::transform(layer.values, layer.values.begin(), std::negate());
    return layer;
}

} // namespace

Faces::Faces(const Object& geometry) {
    const bool line = geometry.is("Line");
    const std::vector<double> numbers = geometry.record[line ? "Points" : "Vertices"].value().numbers();
    points.reserve(numbers.size() / 3);
    for (size_t first = 0; first + 3 <= numbers.size(); first += 3)
        points.emplace_back(numbers[first], numbers[first + 1], numbers[first + 2]);

    // A negative index ends its polygon, or its line.
    const std::vector<int32_t> indices =
        geometry.record[line ? "PointsIndex" : "PolygonVertexIndex"].value().integers();
    const auto add = [&](int32_t index) {
        if (corners.emplace_back(index < 0 ? ~index : index) >= points.size())
            throw Error("a face of the mesh '{}' uses vertex {}, but there are only {}", geometry.name(),
                        corners.back(), points.size());
    };
    corners.reserve(indices.size());
    for (size_t first = 0, place = 0; place < indices.size(); ++place) {
        const bool ends = indices[place] < 0 || place + 1 == indices.size();
        if (!line) {
            add(indices[place]);
            if (ends)
                sizes.push_back(static_cast<uint32_t>(place + 1 - std::exchange(first, place + 1)));
        } else if (!ends) {
            add(indices[place]);
            add(indices[place + 1]);
            sizes.push_back(2);
        }
    }
    if (indices.empty()) {
        corners.resize(points.size());
        std::iota(corners.begin(), corners.end(), 0);
        sizes.resize(points.size(), 1);
    }
}

Layers::Layers(const Object& geometry, const Faces& faces, const Mat3& nodeFromFile)
    : normals(readDirections(geometry, "Normal", faces, normalMatrix(Mat4(nodeFromFile)))) {
    if (normals) {
        tangents = readDirections(geometry, "Tangent", faces, nodeFromFile);
        binormals = readDirections(geometry, "Binormal", faces, nodeFromFile);
    } else {
        normals = smoothNormals(geometry, faces, glm::determinant(nodeFromFile) < 0);
    }
    for (const Record* element : elementsOf(geometry, "LayerElementUV"))
        texCoords.push_back(readLayer(*element, "UV", "UVIndex", faces, Vec2f(0, 1),
                                      [](const Vec4& uv) { return Vec2(uv.x, 1 - uv.y); }));
    for (const Record* element : elementsOf(geometry, "LayerElementColor"))
        colors.push_back(readLayer(*element, "Colors", "ColorIndex", faces, Vec4f(1), clampedLinearColor));

    const Record& materials = geometry.record["LayerElementMaterial"];
    slots = materials["Materials"].value().integers();
    if (mappingOf(materials) == "AllSame" && !slots.empty())
        slots.assign(faces.sizes.size(), int32_t{slots.front()});
    else if (!slots.empty())
        slots.resize(faces.sizes.size(), int32_t{slots.back()});
}

std::vector<std::string_view> texCoordNames(const Object& geometry) {
    std::vector<std::string_view> names;
    for (const Record* element : elementsOf(geometry, "LayerElementUV"))
        names.push_back((*element)["Name"].value().text());
    return names;
}

} // namespace scene::fbx
