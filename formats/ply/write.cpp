#include "formats/ply/ply.h"
#include "formats/snapshot/encoding.h"
#include "formats/snapshot/losses.h"
#include "libscene/mesh/normals.h"
#include "libscene/mesh/weld.h"

#include <numeric>
#include <utility>

namespace scene::ply {
namespace {

/// What every vertex of the file has.
struct Columns {
    bool doubles = false;
    bool normals = false;
    bool texCoords = false;
    bool colors = false;
};

Columns columnsOf(const Scene& scene, const Snapshot& snapshot) {
    Columns columns{needsDoubles(snapshot)};
    for (const Snapshot::Model& model : snapshot.models)
        for (const Surface& surface : model.surfaces) {
            columns.normals = columns.normals || !surface.normals.empty();
            columns.texCoords = columns.texCoords || !surface.texCoords.empty();
            columns.colors = columns.colors || !surface.colors.empty() ||
                             plainMaterial(scene, surface.material).baseColor != Vec4(1);
        }
    return columns;
}

std::string headerOf(const Columns& columns, size_t vertices, size_t faces, size_t edges) {
    std::string text = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", vertices);
    const auto declare = [&](bool present, std::string_view type, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names)
            text += present ? fmt::format("property {} {}\n", type, name) : "";
    };
    declare(true, columns.doubles ? "double" : "float", {"x", "y", "z"});
    declare(columns.normals, "float", {"nx", "ny", "nz"});
    declare(columns.texCoords, "float", {"s", "t"});
    declare(columns.colors, "uchar", {"red", "green", "blue", "alpha"});
    if (faces > 0)
        text += fmt::format("element face {}\nproperty list uchar uint vertex_indices\n", faces);
    if (edges > 0)
        text += fmt::format("element edge {}\nproperty int vertex1\nproperty int vertex2\n", edges);
    return text + "end_header\n";
}

/// Beside surfaces with normals, one without them stays flat by giving each triangle vertices of its own.
void addFlatNormals(Surface& surface) {
    if (surface.topology == Topology::triangles) {
        surface.positions = picked(surface.positions, surface.indices);
        surface.texCoords = picked(surface.texCoords, surface.indices);
        surface.colors = picked(surface.colors, surface.indices);
        std::iota(surface.indices.begin(), surface.indices.end(), 0);
    }
    surface.normals.assign(surface.positions.size(), Vec3f(0));
    repairNormals(
        surface.normals, surface.positions,
        std::span(surface.indices).first(surface.topology == Topology::triangles ? surface.indices.size() : 0));
}

void appendVertices(std::string& out, const Columns& columns, const Surface& surface, const Mat4& world,
                    const Vec4& tint) {
    const Mat3 turn = normalMatrix(world);
    const std::array plainColor = srgbBytes(tint);
    for (size_t vertex = 0; vertex < surface.positions.size(); ++vertex) {
        const Vec3 position = transformPoint(world, surface.positions[vertex]);
        if (columns.doubles)
            appendBytes(out, position);
        else
            appendBytes(out, Vec3f(position));
        if (columns.normals)
            appendBytes(out, unitNormal(turn * Vec3(surface.normals[vertex])));
        if (columns.texCoords)
            appendBytes(out, surface.texCoords.empty() ? Vec2f(0) : surface.texCoords[vertex]);
        if (columns.colors)
            appendBytes(out, surface.colors.empty() ? plainColor : srgbBytes(tint * Vec4(surface.colors[vertex])));
    }
}

} // namespace

void write(const Scene& scene, const Path& path, const WriteOptions& /*options*/, Transaction& files, Notes& notes) {
    Snapshot snapshot(scene);
    const Columns columns = columnsOf(scene, snapshot);
    for (Snapshot::Model& model : snapshot.models)
        for (Surface& surface : model.surfaces)
            if (columns.normals && surface.normals.empty())
                addFlatNormals(surface);
    std::string vertices;
    std::string faces;
    std::string edges;
    size_t vertexCount = 0;
    // By the number of corners.
    std::array<size_t, 4> counts{};
    snapshot.forEachSurface([&](const Snapshot::Item& item, const Surface& surface) {
        appendVertices(vertices, columns, surface, item.world, plainMaterial(scene, surface.material).baseColor);
        const std::vector<uint32_t> indices = indicesUnder(surface, item.world);
        const size_t corners = surface.corners();
        for (size_t first = 0; corners > 1 && first < indices.size(); first += corners) {
            if (corners == 3)
                appendBytes(faces, uint8_t{3});
            for (const uint32_t index : std::span(indices).subspan(first, corners))
                appendBytes(corners == 3 ? faces : edges, static_cast<uint32_t>(vertexCount + index));
        }
        counts[corners] += indices.size() / corners;
        vertexCount += surface.positions.size();
    });
    // Among faces, points are only unused vertices.
    noteLosses(scene, snapshot, "PLY", {.pointsAndLines = counts[3] == 0, .lines = counts[3] > 0, .vertexColors = true},
               notes);
    files.add(path,
              {Bytes::owning(headerOf(columns, vertexCount, counts[3], counts[2])), Bytes::owning(std::move(vertices)),
               Bytes::owning(std::move(faces)), Bytes::owning(std::move(edges))});
}

} // namespace scene::ply
