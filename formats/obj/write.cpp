#include "formats/conventions/color.h"
#include "formats/io/names.h"
#include "formats/obj/obj.h"
#include "formats/obj/write_library.h"
#include "formats/snapshot/encoding.h"
#include "formats/snapshot/losses.h"

#include <algorithm>

namespace scene::obj {
namespace {

/// A name that stays on its line, whatever it holds.
std::string oneLine(std::string name, std::string_view otherwise) {
    std::ranges::replace_if(name, [](unsigned char c) { return c < ' ' || c == '\\' || c == '#'; }, '_');
    name.erase(name.find_last_not_of(' ') + 1);
    name.erase(0, name.find_first_not_of(' '));
    return name.empty() ? std::string(otherwise) : name;
}

/// Appends surfaces, numbering their positions, texture coordinates and normals on from those before.
class Body {
public:
    Body(std::string& text, const Snapshot& snapshot) : text_(text), doubles_(needsDoubles(snapshot)) {
        for (const Snapshot::Model& model : snapshot.models)
            for (const Surface& surface : model.surfaces)
                colors_ = colors_ || !surface.colors.empty();
    }

    void add(const Surface& surface, const Mat4& world) {
        addVertices(surface, world);
        const std::vector<uint32_t> indices = indicesUnder(surface, world);
        const char keyword = std::string_view(" plf")[surface.corners()];
        for (size_t first = 0; first < indices.size(); first += surface.corners()) {
            text_ += keyword;
            for (const uint32_t index : std::span(indices).subspan(first, surface.corners()))
                addCorner(surface, index);
            text_ += '\n';
        }
        positions_ += surface.positions.size();
        texCoords_ += surface.texCoords.size();
        normals_ += surface.normals.size();
    }

private:
    void addVertices(const Surface& surface, const Mat4& world) {
        for (size_t vertex = 0; vertex < surface.positions.size(); ++vertex) {
            const Vec3 position = transformPoint(world, surface.positions[vertex]);
            if (doubles_)
                appendVector(text_ += 'v', position);
            else
                appendVector(text_ += 'v', Vec3f(position));
            if (colors_)
                appendVector(text_, Vec3f(srgbColor(surface.colors.empty() ? Vec4f(1) : surface.colors[vertex])));
            text_ += '\n';
        }
        for (const Vec2f& texCoord : surface.texCoords) {
            appendVector(text_ += "vt", texCoord);
            text_ += '\n';
        }
        const Mat3 turn = normalMatrix(world);
        for (const Vec3f& normal : surface.normals) {
            appendVector(text_ += "vn", unitNormal(turn * Vec3(normal)));
            text_ += '\n';
        }
    }

    void addCorner(const Surface& surface, uint32_t index) {
        appendNumber(text_ += ' ', positions_ + index);
        if (surface.topology != Topology::triangles)
            return;
        if (!surface.texCoords.empty())
            appendNumber(text_ += '/', texCoords_ + index);
        if (!surface.normals.empty())
            appendNumber(text_ += surface.texCoords.empty() ? "//" : "/", normals_ + index);
    }

    std::string& text_;
    bool doubles_;
    bool colors_ = false;
    size_t positions_ = 1;
    size_t texCoords_ = 1;
    size_t normals_ = 1;
};

} // namespace

process::Exported write(const Scene& original, const Path& path, const WriteOptions& /*options*/, Notes& notes) {
    Scene scene = original;
    leadWithFirstMap(scene);
    const Snapshot snapshot(scene);
    const bool dressed = canHaveSideFiles(path) && !snapshot.materials.empty() && snapshot.materials.front();
    noteLosses(scene, snapshot, "OBJ",
               {.pointsAndLines = true,
                .vertexColors = true,
                .materials = dressed,
                .maps = dressed ? Maps::allButOcclusion : Maps::none},
               notes);

    process::Exported files;
    std::string text = "# Metres, Y up\n";
    std::vector<std::string> materials;
    if (dressed) {
        UniqueNames unique;
        for (const MaterialId id : snapshot.materials)
            materials.push_back(unique.take(oneLine(plainMaterial(scene, id).name, "material")));
        text += fmt::format("mtllib {}\n", addLibrary(scene, snapshot, materials, path, files, notes));
    }
    Body body(text, snapshot);
    UniqueNames objects;
    const Snapshot::Item* current = nullptr;
    snapshot.forEachSurface([&](const Snapshot::Item& item, const Surface& surface) {
        if (std::exchange(current, &item) != &item)
            text += fmt::format("o {}\n", objects.take(oneLine(item.name, "object")));
        if (dressed)
            text += fmt::format("usemtl {}\n", materials[snapshot.positionOf(surface.material)]);
        body.add(surface, item.world);
    });
    files.content = Bytes::owning(std::move(text));
    return files;
}

} // namespace scene::obj
