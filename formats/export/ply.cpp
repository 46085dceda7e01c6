#include "formats/export/encoding.h"
#include "formats/export/flat.h"
#include "formats/export/losses.h"

namespace scene {
namespace {

/// What every vertex of the file has.
struct Columns {
    bool doubles = false;
    bool normals = true;
    bool texCoords = false;
    bool colors = false;
};

Columns columnsOf(const Scene& scene, const Snapshot& snapshot) {
    Columns columns{needsDoubles(snapshot)};
    for (const Snapshot::Model& model : snapshot.models)
        for (const Surface& surface : model.surfaces) {
            columns.normals = columns.normals && !surface.normals.empty();
            columns.texCoords = columns.texCoords || !surface.texCoords.empty();
            columns.colors = columns.colors || !surface.colors.empty() ||
                             plainMaterial(scene, surface.material).baseColor != Vec4(1);
        }
    return columns;
}

std::string headerOf(const Columns& columns, size_t vertices, size_t faces) {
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
    return text + "end_header\n";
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

void writePly(const Scene& scene, const Path& path, const WriteOptions& /*options*/, Transaction& files, Notes& notes) {
    const Snapshot snapshot(scene);
    const Columns columns = columnsOf(scene, snapshot);
    std::string vertices;
    std::string faces;
    size_t vertexCount = 0;
    size_t faceCount = 0;
    bool onlyPoints = true;
    snapshot.forEachSurface([&](const Snapshot::Item& item, const Surface& surface) {
        appendVertices(vertices, columns, surface, item.world, plainMaterial(scene, surface.material).baseColor);
        const std::vector<uint32_t> indices = indicesUnder(surface, item.world);
        for (size_t first = 0; surface.topology == Topology::triangles && first < indices.size(); first += 3) {
            appendBytes(faces, uint8_t{3});
            for (const uint32_t index : std::span(indices).subspan(first, 3))
                appendBytes(faces, static_cast<uint32_t>(vertexCount + index));
            ++faceCount;
        }
        vertexCount += surface.positions.size();
        onlyPoints = onlyPoints && surface.topology == Topology::points;
    });
    noteLosses(scene, snapshot, "PLY", {.pointsAndLines = onlyPoints, .vertexColors = true}, notes);
    files.add(path, {Bytes::owning(headerOf(columns, vertexCount, faceCount)), Bytes::owning(std::move(vertices)),
                     Bytes::owning(std::move(faces))});
}

} // namespace scene
