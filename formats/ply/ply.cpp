#include "formats/ply/ply.h"

#include "formats/conventions/color.h"
#include "formats/conventions/corners.h"
#include "formats/conventions/input.h"
#include "formats/io/external_image.h"
#include "formats/ply/rows.h"
#include "libscene/mesh/normals.h"
#include "libscene/mesh/triangulate.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

namespace scene::ply {
namespace {

/// What a property means.
enum Slot : uint8_t {
    x,
    y,
    z,
    nx,
    ny,
    nz,
    s,
    t,
    red,
    green,
    blue,
    alpha,
    packedColor,
    textureNumber,
    from,
    to,
    corners,
    texCoords,
    unknown
};

Slot slotOf(const Field& field) {
    // clang-format off
    static const std::map<std::string_view, Slot> slots{
        {"x", x}, {"y", y}, {"z", z}, {"nx", nx}, {"ny", ny}, {"nz", nz},
        {"s", s}, {"t", t}, {"u", s}, {"v", t}, {"texture_u", s}, {"texture_v", t}, {"texture_s", s}, {"texture_t", t},
        {"red", red}, {"green", green}, {"blue", blue}, {"alpha", alpha}, {"r", red}, {"g", green}, {"b", blue},
        {"diffuse_red", red}, {"diffuse_green", green}, {"diffuse_blue", blue}, {"diffuse_alpha", alpha},
        {"normal_x", nx}, {"normal_y", ny}, {"normal_z", nz}, {"a", alpha}, {"rgb", packedColor}, {"rgba", packedColor},
        {"vertex1", from}, {"vertex2", to},
        {"texnumber", textureNumber}, {"vertex_indices", corners}, {"vertex_index", corners}, {"texcoord", texCoords}};
    // clang-format on
    const auto found = slots.find(toLower(field.name));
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
    bool hasColor() const { return has(red) || has(packedColor); }

    /// In sRGB, from 0 to 1 for bytes and shorts. For other types only all the rows tell what they count to.
    Vec4f color() const {
        if (has(red))
            return {share(red), share(green), share(blue), has(alpha) ? share(alpha) : 1};
        // The Point Cloud Library puts three bytes into the bits of one number.
        const double value = std::abs(values_[packedColor]) < 3e38 ? values_[packedColor] : 0;
        const bool isWhole = types_[packedColor] != Type::f32 || (value >= 1 && value < 0x1p24);
        const uint32_t bits = isWhole ? static_cast<uint32_t>(static_cast<int64_t>(std::fmod(value, 0x1p32)))
                                      : std::bit_cast<uint32_t>(static_cast<float>(value));
        return Vec4f(bits >> 16U & 255U, bits >> 8U & 255U, bits & 255U, 255) / 255.0F;
    }

private:
    double share(Slot slot) const {
        const double value = types_[slot] == Type::i8 && values_[slot] < 0 ? values_[slot] + 256 : values_[slot];
        const double whole = types_[slot] >= Type::f32 ? 1 : types_[slot] == Type::u16 ? UINT16_MAX : UINT8_MAX;
        return value > 0 ? std::min(value / whole, 1e6) : 0;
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

/// From what `Row::color` gives. Floats may count to 255, and wide integers to 65,535.
void makeLinear(std::span<std::vector<Vec4f>* const> lists) {
    Vec4f most(0);
    for (const std::vector<Vec4f>* colors : lists)
        for (const Vec4f& color : *colors)
            most = glm::max(most, color);
    const auto wholeFor = [](float highest) { return highest < 2 ? 1.0F : highest <= 255 ? 255.0F : 257.0F; };
    const Vec4f whole(Vec3f(wholeFor(std::max({most.r, most.g, most.b}))), wholeFor(most.a));
    for (std::vector<Vec4f>* colors : lists)
        for (Vec4f& color : *colors)
            color = linearColor(glm::min(color / whole, 1.0F));
}

class Reader {
public:
    Reader(std::string_view content, const Mat3& sceneFromFile) : rows(content), sceneFromFile_(sceneFromFile) {
        const std::vector<Element>& elements = rows.elements();
        const auto vertices = std::ranges::find(elements, "vertex", &Element::name);
        Rows rest = rows;
        // Faces may come before the vertices that they use.
        if (vertices != elements.end()) {
            for (const Element& element : std::span(elements.begin(), vertices)) {
                Row row(element);
                for (size_t index = 0; index < element.count; ++index)
                    row.read(rest);
            }
            readVertices(*vertices, rest);
        }
        Rows start = rows;
        for (auto element = elements.begin(); element != elements.end(); ++element)
            if (element != vertices)
                readOthers(*element, element < vertices ? start : rest);
        std::vector colors{&shared.colors, &lines.colors};
        for (auto& [number, batch] : loose)
            colors.push_back(&batch.colors);
        makeLinear(colors);
    }

    Rows rows;
    Vec3 offset{0};
    /// The file's vertices, and the faces that use them as they are.
    Vertices shared;
    /// Faces with values of their own, with three vertices for each triangle, by the number of their texture.
    std::map<double, Vertices> loose;
    /// Two vertices for each edge.
    Vertices lines;
    /// Those without a finite position.
    size_t missing = 0;

    /// How many vertices are on an edge.
    size_t joined() const { return static_cast<size_t>(std::ranges::count(isOnEdge_, true)); }

private:
    static constexpr uint32_t absent = UINT32_MAX;

    void readVertices(const Element& element, Rows& source) {
        Row row(element);
        if (!row.has(x) || !row.has(y))
            throw Error("its vertices have no x and y");
        std::vector<Vec3> positions;
        Box box;
        for (size_t index = 0; index < element.count; ++index) {
            row.read(source);
            const Vec3 position = sceneFromFile_ * row.triple(x);
            const bool isMeasured = glm::length(position) < std::numeric_limits<float>::max();
            places_.push_back(isMeasured ? static_cast<uint32_t>(positions.size()) : absent);
            if (!isMeasured)
                continue;
            box.add(positions.emplace_back(position));
            if (row.has(nx))
                shared.normals.emplace_back(directionOf(sceneFromFile_ * row.triple(nx)).value_or(Vec3(0)));
            if (row.has(s))
                shared.texCoords.push_back(texCoordOf(row[s], row[t]));
            if (row.hasColor())
                shared.colors.push_back(row.color());
        }
        missing = element.count - positions.size();
        offset = offsetFor(box);
        shared.positions.resize(positions.size());
        std::ranges::transform(positions, shared.positions.begin(), [&](const Vec3& p) { return p - offset; });
        // Scanners write zeros for normals that they do not know.
        if (2 * std::ranges::count(shared.normals, Vec3f(0)) > std::ssize(shared.normals))
            shared.normals.clear();
    }

    void readOthers(const Element& element, Rows& source) {
        Row row(element);
        if (element.name == "face" && !row.has(corners))
            throw Error("its faces have no list of vertex_indices");
        for (size_t index = 0; index < element.count; ++index) {
            row.read(source);
            if (element.name == "face" && row.list(corners).size() > 2)
                addFace(row);
            else if (element.name == "tristrips")
                addStrips(row);
            else if (element.name == "edge" && row.has(from) && row.has(to))
                addEdge(row, row[from], row[to]);
            else if (element.name == "edge" || element.name == "face")
                for (size_t next = 1; next < row.list(corners).size(); ++next)
                    addEdge(row, row.list(corners)[next - 1], row.list(corners)[next]);
        }
    }

    uint32_t vertexAt(double index) const {
        if (!(index >= 0 && index < static_cast<double>(places_.size())))
            throw Error("a face or an edge uses vertex {}, but there are only {}", index, places_.size());
        return places_[static_cast<size_t>(index)];
    }

    /// What is left of a face without its missing vertices, if that is still a face.
    void addFace(const Row& row) {
        const std::vector<double>& indices = row.list(corners);
        kept_.clear();
        for (size_t corner = 0; corner < indices.size(); ++corner)
            if (vertexAt(indices[corner]) != absent)
                kept_.push_back(corner);
        const auto positionOf = [&](size_t corner) {
            return shared.positions[places_[static_cast<size_t>(indices[corner])]];
        };
        for (const uint32_t corner : triangulator_.triangles(kept_, positionOf))
            addCorner(row, kept_[corner]);
    }

    void addCorner(const Row& row, size_t corner) {
        const uint32_t vertex = vertexAt(row.list(corners)[corner]);
        if (!row.hasColor() && !row.has(texCoords) && !row.has(textureNumber)) {
            shared.indices.push_back(vertex);
            return;
        }
        // MeshLab numbers the texture of a face without one as -1.
        Vertices& batch = loose[row[textureNumber] >= 0 ? row[textureNumber] : infinity];
        const std::vector<double>& own = row.list(texCoords);
        addVertex(batch, row, vertex);
        if (!shared.normals.empty())
            batch.normals.push_back(shared.normals[vertex]);
        if (2 * corner + 1 < own.size())
            batch.texCoords.push_back(texCoordOf(own[2 * corner], own[2 * corner + 1]));
        else if (row.has(texCoords) || !shared.texCoords.empty())
            batch.texCoords.push_back(shared.texCoords.empty() ? Vec2f(0) : shared.texCoords[vertex]);
    }

    void addVertex(Vertices& batch, const Row& row, uint32_t vertex) const {
        batch.positions.push_back(shared.positions[vertex]);
        if (!shared.colors.empty() || row.hasColor())
            batch.colors.push_back(
                row.hasColor() && (shared.colors.empty() || &batch == &lines) ? row.color() : shared.colors[vertex]);
    }

    void addEdge(const Row& row, double one, double other) {
        if (vertexAt(one) != absent && vertexAt(other) != absent)
            for (const double end : {one, other}) {
                addVertex(lines, row, vertexAt(end));
                isOnEdge_.resize(shared.positions.size());
                isOnEdge_[vertexAt(end)] = true;
            }
    }

    /// -1 ends a strip, and a triangle that repeats a vertex only joins two.
    void addStrips(const Row& row) {
        const std::vector<double>& indices = row.list(corners);
        size_t length = 0;
        for (size_t last = 0; last < indices.size(); ++last) {
            length = indices[last] < 0 || indices[last] == UINT32_MAX ? 0 : length + 1;
            if (length < 3)
                continue;
            const std::array triangle{last - 1 - length % 2, last - 2 + length % 2, last};
            const auto [a, b, c] =
                std::array{vertexAt(indices[last - 2]), vertexAt(indices[last - 1]), vertexAt(indices[last])};
            if (a != b && b != c && c != a && std::max({a, b, c}) != absent)
                for (const size_t corner : triangle)
                    addCorner(row, corner);
        }
    }

    Mat3 sceneFromFile_;
    /// For each of the file's vertices, its index in `shared`.
    std::vector<uint32_t> places_;
    std::vector<bool> isOnEdge_;
    std::vector<size_t> kept_;
    Triangulator triangulator_;
};

void noteUnknown(const Rows& rows, Notes& notes) {
    constexpr size_t longest = 200;
    std::string list;
    for (const Element& element : rows.elements())
        for (const Field& field : element.fields)
            if (slotOf(field) == unknown || (element.name != "vertex" && element.name != "face" &&
                                             element.name != "tristrips" && element.name != "edge"))
                list += fmt::format(", {}.{}", element.name, field.name);
    if (!list.empty())
        notes.add(Code::leftOut, "left out the properties {}{}", list.substr(2, longest),
                  list.size() > longest + 2 ? "..." : "");
}

} // namespace

Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    Reader reader(asText(bytes), sceneFromFileOf(options));
    noteUnknown(reader.rows, notes);
    if (reader.missing > 0)
        notes.add(Code::leftOut, "left out the vertices that have no finite position: {}", reader.missing);
    Scene scene = emptyScene();
    Mesh mesh{.name = stemOf(path)};
    const auto add = [&](Vertices vertices, double number, PrimitiveMode mode) {
        repairNormals(vertices.normals, vertices.positions, vertices.indices);
        // Scans are open surfaces, to be seen from both sides.
        Material material{.metallic = 0, .doubleSided = true};
        // Alphas of only zero and one are leftovers of a scanner's colouring.
        if (std::ranges::any_of(vertices.colors, [](const Vec4f& color) { return color.a > 0 && color.a < 1; }))
            material.alphaMode = AlphaMode::blend;
        if (const auto& files = reader.rows.textures();
            number < static_cast<double>(files.size()) && !vertices.texCoords.empty()) {
            const Resource data =
                externalImage(files[static_cast<size_t>(number)], Locator(path, options.access), notes);
            material.baseColorTexture.texture = scene.textures.add({.image = scene.images.add({.data = data})});
        }
        mesh.primitives.push_back(addPrimitive(scene, std::move(vertices), scene.materials.add(material)));
        mesh.primitives.back().mode = mode;
    };
    for (const auto& [number, batch] : reader.loose)
        add(welded(batch), number, PrimitiveMode::triangles);
    if (!reader.shared.indices.empty())
        add(std::move(reader.shared), 0, PrimitiveMode::triangles);
    else if (reader.loose.empty() && reader.shared.positions.size() > reader.joined())
        add(std::move(reader.shared), 0, PrimitiveMode::points);
    if (!reader.lines.positions.empty())
        add(welded(reader.lines), infinity, PrimitiveMode::lines);
    if (!mesh.primitives.empty())
        scene.nodes.link(scene.nodes.add(mesh.name, Transform(Trs{reader.offset}), scene.meshes.add(mesh)), {});
    return scene;
}

} // namespace scene::ply
