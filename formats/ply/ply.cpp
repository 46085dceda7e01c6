#include "formats/ply/ply.h"

#include "formats/common/axes.h"
#include "formats/common/external_image.h"
#include "formats/common/weld.h"
#include "formats/ply/rows.h"
#include "libscene/mesh/triangulate.h"

#include <algorithm>
#include <array>
#include <map>

namespace scene::ply {
namespace {

/// What a property means.
enum Slot : uint8_t { x, y, z, nx, ny, nz, s, t, red, green, blue, alpha, textureNumber, corners, texCoords, unknown };

Slot slotOf(const Field& field) {
    // clang-format off
    static const std::map<std::string_view, Slot> slots{
        {"x", x}, {"y", y}, {"z", z}, {"nx", nx}, {"ny", ny}, {"nz", nz},
        {"s", s}, {"t", t}, {"u", s}, {"v", t}, {"texture_u", s}, {"texture_v", t}, {"texture_s", s}, {"texture_t", t},
        {"red", red}, {"green", green}, {"blue", blue}, {"alpha", alpha}, {"r", red}, {"g", green}, {"b", blue},
        {"diffuse_red", red}, {"diffuse_green", green}, {"diffuse_blue", blue}, {"diffuse_alpha", alpha},
        {"texnumber", textureNumber}, {"vertex_indices", corners}, {"vertex_index", corners}, {"texcoord", texCoords}};
    // clang-format on
    const auto found = slots.find(field.name);
    return found != slots.end() && (found->second >= corners) == field.countType.has_value() ? found->second : unknown;
}

/// The current row of one element, by meaning.
class Row {
public:
    explicit Row(const Element& element) : fields_(element.fields), slots_(fields_.size()) {
        std::ranges::transform(fields_, slots_.begin(), slotOf);
        for (size_t index = 0; index < fields_.size(); ++index)
            types_[slots_[index]] = fields_[index].type;
    }

    void read(Rows& rows) {
        rows.startRow();
        for (size_t index = 0; index < fields_.size(); ++index)
            if (fields_[index].countType)
                rows.list(fields_[index], lists_[slots_[index]]);
            else
                values_[slots_[index]] = rows.number(fields_[index].type);
    }

    bool has(Slot slot) const { return types_[slot].has_value(); }
    double operator[](Slot slot) const { return values_[slot]; }
    Vec3 triple(Slot first) const { return {values_[first], values_[first + 1], values_[first + 2]}; }
    const std::vector<double>& list(Slot slot) const { return lists_[slot]; }
    Vec4f color() const {
        return {linearFromSrgb(share(red)), linearFromSrgb(share(green)), linearFromSrgb(share(blue)),
                has(alpha) ? share(alpha) : 1};
    }

private:
    /// From 0 to 1.
    double share(Slot slot) const {
        const double whole = types_[slot] >= Type::f32 ? 1 : types_[slot] == Type::u16 ? UINT16_MAX : UINT8_MAX;
        return values_[slot] > 0 ? std::min(values_[slot] / whole, 1.0) : 0;
    }

    const std::vector<Field>& fields_;
    std::vector<Slot> slots_;
    std::array<std::optional<Type>, unknown + 1> types_;
    std::array<double, unknown + 1> values_{};
    std::array<std::vector<double>, unknown + 1> lists_;
};

Vec2f texCoordOf(double u, double v) {
    const Vec2f texCoord(u, 1 - v);
    return std::isfinite(texCoord.x + texCoord.y) ? texCoord : Vec2f(0);
}

class Reader {
public:
    Reader(std::string_view content, const Mat3& sceneFromFile) : rows(content), sceneFromFile_(sceneFromFile) {
        for (const Element& element : rows.elements()) {
            Row row(element);
            if (element.name == "vertex" && shared.positions.empty())
                readVertices(element, row);
            else
                readOthers(element, row);
        }
    }

    Rows rows;
    Vec3 offset{0};
    /// The file's vertices, and the faces that use them as they are.
    Vertices shared;
    /// Faces with values of their own, with three vertices for each triangle, by the number of their texture.
    std::map<double, Vertices> loose;

private:
    void readVertices(const Element& element, Row& row) {
        if (!row.has(x) || !row.has(y))
            throw Error("its vertices have no x and y");
        std::vector<Vec3> positions;
        Box box;
        for (size_t index = 0; index < element.count; ++index) {
            row.read(rows);
            const Vec3& position = positions.emplace_back(sceneFromFile_ * row.triple(x));
            if (!(glm::length(position) < std::numeric_limits<float>::max()))
                throw Error("vertex {} is not finite", index);
            box.add(position);
            if (row.has(nx))
                shared.normals.emplace_back(glm::normalize(sceneFromFile_ * row.triple(nx)));
            if (row.has(s))
                shared.texCoords.push_back(texCoordOf(row[s], row[t]));
            if (row.has(red))
                shared.colors.push_back(row.color());
        }
        offset = offsetFor(box);
        shared.positions.resize(positions.size());
        std::ranges::transform(positions, shared.positions.begin(), [&](const Vec3& p) { return p - offset; });
        // Scanners write zeros for normals that they do not know, and glTF then prefers none.
        if (!std::ranges::all_of(shared.normals, [](const Vec3f& normal) { return glm::length(normal) > 0.5F; }))
            shared.normals.clear();
    }

    void readOthers(const Element& element, Row& row) {
        if (element.name == "face" && !row.has(corners))
            throw Error("its faces have no list of vertex_indices");
        for (size_t index = 0; index < element.count; ++index) {
            row.read(rows);
            if (element.name == "face")
                addFace(row);
            else if (element.name == "tristrips")
                addStrips(row.list(corners));
        }
    }

    uint32_t vertexAt(double index) const {
        if (!(index >= 0 && index < static_cast<double>(shared.positions.size())))
            throw Error("a face uses vertex {}, but {} come before it", index, shared.positions.size());
        return static_cast<uint32_t>(index);
    }

    void addFace(const Row& row) {
        const std::vector<double>& indices = row.list(corners);
        if (indices.size() == 3) {
            for (const size_t corner : {0, 1, 2})
                addCorner(row, corner);
            return;
        }
        std::vector<Vec3> outline(indices.size());
        std::ranges::transform(indices, outline.begin(),
                               [&](double index) { return shared.positions[vertexAt(index)]; });
        std::vector<uint32_t> triangles;
        triangulate(outline, triangles);
        for (const size_t corner : triangles)
            addCorner(row, corner);
    }

    void addCorner(const Row& row, size_t corner) {
        const uint32_t vertex = vertexAt(row.list(corners)[corner]);
        if (!row.has(red) && !row.has(texCoords)) {
            shared.indices.push_back(vertex);
            return;
        }
        Vertices& batch = loose[row[textureNumber] > 0 ? row[textureNumber] : 0];
        const std::vector<double>& own = row.list(texCoords);
        batch.positions.push_back(shared.positions[vertex]);
        if (!shared.normals.empty())
            batch.normals.push_back(shared.normals[vertex]);
        if (row.has(texCoords))
            batch.texCoords.push_back(2 * corner + 1 < own.size() ? texCoordOf(own[2 * corner], own[2 * corner + 1])
                                                                  : Vec2f(0));
        else if (!shared.texCoords.empty())
            batch.texCoords.push_back(shared.texCoords[vertex]);
        if (!shared.colors.empty() || row.has(red))
            batch.colors.push_back(shared.colors.empty() ? row.color() : shared.colors[vertex]);
    }

    /// -1 ends a strip.
    void addStrips(const std::vector<double>& indices) {
        size_t length = 0;
        for (size_t last = 0; last < indices.size(); ++last) {
            length = indices[last] < 0 ? 0 : length + 1;
            if (length >= 3)
                for (const size_t corner : {last - 1 - length % 2, last - 2 + length % 2, last})
                    shared.indices.push_back(vertexAt(indices[corner]));
        }
    }

    Mat3 sceneFromFile_;
};

void noteUnknown(const Rows& rows, Notes& notes) {
    constexpr size_t longest = 200;
    std::string list;
    for (const Element& element : rows.elements())
        for (const Field& field : element.fields)
            if (slotOf(field) == unknown ||
                (element.name != "vertex" && element.name != "face" && element.name != "tristrips"))
                list += fmt::format(", {}.{}", element.name, field.name);
    if (!list.empty())
        notes.push_back(fmt::format("left out the properties {}{}", list.substr(2, longest),
                                    list.size() > longest + 2 ? "..." : ""));
}

} // namespace

Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    Reader reader(asText(bytes), yUpFrom(options.up.value_or('y')) * options.units.value_or(1));
    noteUnknown(reader.rows, notes);
    Scene scene = emptyScene();
    Mesh mesh{.name = path == "-" ? "" : path.stem()};
    const auto add = [&](Vertices vertices, double number) {
        // Scans are open surfaces, to be seen from both sides.
        Material material{.metallic = 0, .doubleSided = true};
        if (std::ranges::any_of(vertices.colors, [](const Vec4f& color) { return color.a > 0 && color.a < 1; }))
            material.alphaMode = AlphaMode::blend;
        if (const auto& files = reader.rows.textures();
            number < static_cast<double>(files.size()) && !vertices.texCoords.empty()) {
            const Resource data =
                externalImage(files[static_cast<size_t>(number)], Locator(path, options.access), notes);
            material.baseColorTexture.texture = scene.textures.add({.image = scene.images.add({.data = data})});
        }
        const PrimitiveMode mode = vertices.indices.empty() ? PrimitiveMode::points : PrimitiveMode::triangles;
        mesh.primitives.push_back(addPrimitive(scene, std::move(vertices), scene.materials.add(material)));
        mesh.primitives.back().mode = mode;
    };
    for (const auto& [number, batch] : reader.loose)
        add(welded(batch), number);
    if (!reader.shared.indices.empty() || (reader.loose.empty() && !reader.shared.positions.empty()))
        add(std::move(reader.shared), 0);
    if (!mesh.primitives.empty())
        scene.nodes.link(scene.nodes.add(mesh.name, Transform(Trs{reader.offset}), scene.meshes.add(mesh)), {});
    return scene;
}

} // namespace scene::ply
