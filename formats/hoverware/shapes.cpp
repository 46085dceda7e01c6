#include "formats/hoverware/shapes.h"

#include "libscene/mesh/normals.h"
#include "libscene/mesh/triangulate.h"

#include <glm/trigonometric.hpp>

#include <algorithm>

namespace scene::hoverware {
namespace {

struct Vertex {
    Vec3 position{0};
    std::optional<Vec3> normal;
    std::optional<Vec2> texCoord;
    std::optional<Vec4> color;
};

void add(Vertices& vertices, const Vertex& vertex) {
    vertices.positions.emplace_back(vertex.position);
    if (vertex.normal)
        vertices.normals.emplace_back(glm::length(*vertex.normal) > 0 ? glm::normalize(*vertex.normal) : Vec3(0, 0, 1));
    if (vertex.texCoord)
        vertices.texCoords.emplace_back(*vertex.texCoord);
    if (vertex.color)
        vertices.colors.emplace_back(*vertex.color);
}

/// Triangles from the vertex `first` to those after it.
void addFan(Vertices& vertices, uint32_t first) {
    for (uint32_t next = first + 2; next < vertices.positions.size(); ++next)
        vertices.indices.insert(vertices.indices.end(), {first, next - 1, next});
}

/// Where a vertex's values lie in Data.
class DataLayout {
public:
    explicit DataLayout(const Form& form) {
        const auto take = [&](bool present, size_t count) {
            return present ? std::optional(std::exchange(stride_, stride_ + count)) : std::nullopt;
        };
        take(form.has("W"), 1);
        color_ = take(form.has("RGB"), 3);
        alpha_ = take(form.has("RGB") && form.has("Alpha"), 1);
        normal_ = take(form.has("Normals"), 3);
        take(form.has("Tangent"), 4);
        for (int unit = 0; unit < 8; ++unit) {
            const auto has = [&](std::string_view flag) { return form.has(fmt::format("{}{}", flag, unit)); };
            const std::optional<size_t> place = take(has("ST"), 2);
            texCoord_ = texCoord_ ? texCoord_ : place;
            take(has("ST") && has("R"), has("Q") ? 2 : 1);
        }
    }

    size_t stride() const { return stride_; }

    /// `at(offset)` gives one of the vertex's numbers.
    template <class At>
    Vertex vertex(const At& at) const {
        const auto triple = [&](size_t offset) { return Vec3(at(offset), at(offset + 1), at(offset + 2)); };
        Vertex result{triple(0)};
        if (normal_)
            result.normal = triple(*normal_);
        if (texCoord_)
            result.texCoord = Vec2(at(*texCoord_), at(*texCoord_ + 1));
        if (color_)
            result.color = Vec4(triple(*color_), alpha_ ? at(*alpha_) : 1);
        return result;
    }

private:
    size_t stride_ = 3;
    std::optional<size_t> color_, alpha_, normal_, texCoord_;
};

/// A direction in the XY plane.
Vec3 around(double degrees) {
    const double angle = glm::radians(std::fmod(degrees, 360));
    return {std::cos(angle), std::sin(angle), 0};
}

Vec2 flatTexCoord(const Vec3& position, double radius) {
    return radius == 0 ? Vec2(0.5) : 0.5 + Vec2(position) / (2 * radius);
}

class Tessellator {
public:
    Tessellator(const Form& form, size_t mostVertices) : form_(form), mostVertices_(mostVertices) {}

    std::optional<Vertices> mesh() const {
        const DataLayout layout(form_);
        const auto rows = static_cast<size_t>(form_.rows.value_or(0));
        const auto columns = static_cast<size_t>(form_.columns.value_or(0));
        if (rows < 2 || columns < 2 || form_.data.size() % layout.stride() != 0 ||
            form_.data.size() / layout.stride() != rows * columns)
            return {};
        const Vec2 last(rows - 1, columns - 1);
        const Vec2 counts = glm::round(last * std::max(1.0, form_.resolution)) + 1.0;
        return grid(counts.x, counts.y, [&](double v, double u) {
            const Vec2 cell = glm::min(glm::floor(Vec2(v, u) * last), last - 1.0);
            const Vec2 within = Vec2(v, u) * last - cell;
            const double* upper =
                &form_.data[(static_cast<size_t>(cell.x) * columns + static_cast<size_t>(cell.y)) * layout.stride()];
            const double* lower = upper + columns * layout.stride();
            return layout.vertex([&](size_t at) {
                return std::lerp(std::lerp(upper[at], upper[at + layout.stride()], within.y),
                                 std::lerp(lower[at], lower[at + layout.stride()], within.y), within.x);
            });
        });
    }

    std::optional<Vertices> polygon() const {
        const DataLayout layout(form_);
        const size_t count = form_.data.size() / layout.stride();
        if (count < 3 || form_.data.size() % layout.stride() != 0)
            return {};
        checkCount(static_cast<double>(count));
        const auto vertexAt = [&](size_t index) {
            return layout.vertex([&](size_t at) { return form_.data[index * layout.stride() + at]; });
        };
        std::vector<Vec3> outline;
        for (size_t index = 0; index < count; ++index)
            outline.push_back(vertexAt(index).position);
        const Vec3 normal = areaVector(outline);
        Vertices result;
        for (size_t index = 0; index < count; ++index) {
            Vertex vertex = vertexAt(index);
            vertex.normal = vertex.normal.value_or(normal);
            add(result, vertex);
        }
        triangulate(outline, result.indices);
        return result;
    }

    Vertices box() const {
        checkCount(24);
        const Array<double>& d = form_.data;
        const Box extent = d.empty() ? Box{Vec3(-1), Vec3(1)} : Box{{d[0], d[1], d[2]}, {d[3], d[4], d[5]}};
        Vertices result;
        for (int face = 0; face < 6; ++face) {
            const int axis = face / 2;
            const int side = face % 2;
            for (const Vec2& corner : {Vec2(0, 0), Vec2(1, 0), Vec2(1, 1), Vec2(0, 1)}) {
                Vec3 share(side);
                share[(axis + 2 - side) % 3] = corner.x;
                share[(axis + 1 + side) % 3] = corner.y;
                add(result, {glm::mix(extent.min, extent.max, share), Mat3(2 * side - 1)[axis], corner});
            }
            addFan(result, 4 * face);
        }
        return result;
    }

    Vertices sphere() const {
        return turnedGrid(3, [&](double v, const Vec3& outward) {
            const Vec3 latitude = around(std::lerp(form_.latitudes.x, form_.latitudes.y, v));
            const Vec3 normal = outward * latitude.x + Vec3(0, 0, latitude.y);
            return Vertex{normal * radii(1).x, smooth(normal)};
        });
    }

    Vertices cone() const {
        const Vec2 radius = radii(1);
        return turnedGrid(2, [&](double v, const Vec3& outward) {
            return Vertex{outward * std::lerp(radius.x, radius.y, v) + Vec3(0, 0, form_.height * v),
                          smooth(outward * form_.height + Vec3(0, 0, radius.x - radius.y))};
        });
    }

    Vertices ring() const {
        const Vec2 radius = radii(0.5);
        return turnedGrid(2, [&](double v, const Vec3& outward) {
            const Vec3 position = outward * std::lerp(radius.x, radius.y, v);
            return Vertex{position, Vec3(0, 0, radius.x < radius.y ? -1 : 1),
                          flatTexCoord(position, std::max(radius.x, radius.y))};
        });
    }

    Vertices disc() const {
        const size_t count = checkCount(resolved(form_.rows.value_or(9), 4));
        Vertices result;
        // The last point repeats the first.
        for (size_t index = 0; index + 1 < count; ++index) {
            const Vec3 position = around(360 * (1 - fraction(index, count))) * radii(1).x;
            add(result, {position, Vec3(0, 0, -1), flatTexCoord(position, radii(1).x)});
        }
        addFan(result, 0);
        return result;
    }

    std::optional<Vertices> surfaceOfRevolution() const {
        const Array<Vec2> profile = form_.data.as<Vec2>();
        if (profile.size() < 2)
            return {};
        const auto [low, high] = std::ranges::minmax(profile, {}, [](const Vec2& point) { return point.y; });
        const Vec2 heights(low.y, high.y > low.y ? high.y - low.y : 1);
        const size_t last = profile.size() - 1;
        return grid(resolved(form_.rows.value_or(9), 4), static_cast<double>(profile.size()), [&](double v, double u) {
            const auto index = static_cast<size_t>(std::lround(u * static_cast<double>(last)));
            const Vec2& point = profile[index];
            const Vec2 slope = direction(point - profile[index > 0 ? index - 1 : 0]) +
                               direction(profile[std::min(index + 1, last)] - point);
            const Vec3 outward = around(form_.longitudes.y * v);
            return Vertex{outward * point.x + Vec3(0, 0, point.y), smooth(outward * slope.y - Vec3(0, 0, slope.x)),
                          Vec2(v, (point.y - heights.x) / heights.y)};
        });
    }

private:
    static double fraction(size_t index, size_t count) {
        return static_cast<double>(index) / static_cast<double>(count - 1);
    }
    static Vec2 direction(const Vec2& step) { return step == Vec2(0) ? step : glm::normalize(step); }

    Vec2 radii(double first) const { return form_.radius.value_or(Vec2(first, 1)); }
    std::optional<Vec3> smooth(const Vec3& normal) const {
        return form_.has("Normals", true) ? std::optional(normal) : std::nullopt;
    }

    double resolved(int64_t given, double least) const {
        const double count = std::max(least, std::round(static_cast<double>(given) * form_.resolution));
        return given % 2 == 1 && std::fmod(count, 2) == 0 ? count + 1 : count;
    }

    size_t checkCount(double vertices) const {
        if (vertices > static_cast<double>(mostVertices_))
            throw Error(Code::pastLimit, "the shapes pass the limit of {} vertices", limits::vertices);
        return static_cast<size_t>(vertices);
    }

    /// `vertexAt(v, u)` takes the row and the column, each from 0 to 1.
    template <class VertexAt>
    Vertices grid(double rowCount, double columnCount, const VertexAt& vertexAt) const {
        checkCount(rowCount * columnCount);
        const auto rows = static_cast<uint32_t>(rowCount);
        const auto columns = static_cast<uint32_t>(columnCount);
        Vertices result;
        for (uint32_t row = 0; row < rows; ++row)
            for (uint32_t column = 0; column < columns; ++column) {
                add(result, vertexAt(fraction(row, rows), fraction(column, columns)));
                const uint32_t here = row * columns + column;
                const uint32_t below = here + columns;
                if (row + 1 < rows && column + 1 < columns)
                    result.indices.insert(result.indices.end(), {below, below + 1, here, below + 1, here + 1, here});
            }
        return result;
    }

    /// Columns go from the second longitude down to the first. `vertexAt(v, outward)` takes the column's direction.
    template <class VertexAt>
    Vertices turnedGrid(double leastRows, const VertexAt& vertexAt) const {
        return grid(resolved(form_.rows.value_or(9), leastRows), resolved(form_.columns.value_or(17), 4),
                    [&](double v, double u) {
                        Vertex vertex = vertexAt(v, around(std::lerp(form_.longitudes.y, form_.longitudes.x, u)));
                        vertex.texCoord = vertex.texCoord.value_or(Vec2(1 - u, v));
                        return vertex;
                    });
    }

    const Form& form_;
    size_t mostVertices_;
};

} // namespace

std::optional<Vertices> tessellate(Class kind, const Form& form, size_t mostVertices) {
    const Tessellator tessellator(form, mostVertices);
    switch (kind) {
        case Class::mesh: return tessellator.mesh();
        case Class::polygon: return tessellator.polygon();
        case Class::box: return tessellator.box();
        case Class::sphere: return tessellator.sphere();
        case Class::cone: return tessellator.cone();
        case Class::disc: return tessellator.disc();
        case Class::ring: return tessellator.ring();
        case Class::surfRev: return tessellator.surfaceOfRevolution();
        default: return {};
    }
}

} // namespace scene::hoverware
