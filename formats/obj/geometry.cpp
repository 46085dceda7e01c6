#include "formats/obj/geometry.h"

#include "formats/conventions/color.h"
#include "formats/conventions/corners.h"
#include "libscene/mesh/normals.h"
#include "libscene/mesh/triangulate.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace scene::obj {
namespace {

/// Gives equal corners one index. Most vertices are used six times, so this leaves a sixth of the work of welding.
class Indexer {
public:
    explicit Indexer(PrimitiveMode mode) : result{mode} {}

    void add(const Corner& corner) {
        if (2 * result.corners.size() >= slots_.size())
            grow();
        uint32_t& slot = slotOf(corner);
        if (slot == 0) {
            result.corners.push_back(corner);
            slot = static_cast<uint32_t>(result.corners.size());
        }
        result.indices.push_back(slot - 1);
    }

    Indexed result;

private:
    uint32_t& slotOf(const Corner& corner) {
        constexpr uint64_t mixer = 0x9e3779b97f4a7c15;
        const uint64_t hash = ((corner.position * mixer + corner.texCoord) * mixer + corner.normal) * mixer;
        for (size_t place = hash >> 32U;; ++place)
            if (uint32_t& slot = slots_[place & (slots_.size() - 1)]; slot == 0 || result.corners[slot - 1] == corner)
                return slot;
    }

    void grow() {
        slots_.assign(std::max<size_t>(64, 4 * slots_.size()), 0);
        for (uint32_t count = 0; const Corner& corner : result.corners)
            slotOf(corner) = ++count;
    }

    /// Each holds a position in `result.corners`, from 1.
    std::vector<uint32_t> slots_;
};

void survey(const Lists& lists, Part& part) {
    Corner highest;
    for (Indexed& primitive : part.primitives)
        for (Corner& corner : primitive.corners) {
            corner.normal = normalOf(lists, corner);
            highest = {0, std::max(highest.texCoord, corner.texCoord), std::max(highest.normal, corner.normal)};
            part.box.add(lists.positions[corner.position - 1]);
        }
    const auto isUsed = [&](int32_t index, size_t count) {
        part.overreaches = part.overreaches || (count > 0 && std::cmp_greater(index, count));
        return index > 0 && std::cmp_less_equal(index, count);
    };
    part.hasTexCoords = isUsed(highest.texCoord, lists.texCoords.size());
    part.hasNormals = isUsed(highest.normal, lists.normals.size());
}

/// Gives each triangle corners of its own, so that those without a normal can take the triangle's.
void unshare(Indexed& triangles) {
    triangles.corners = picked(triangles.corners, triangles.indices);
    std::iota(triangles.indices.begin(), triangles.indices.end(), 0);
}

/// `value(corner)` for each corner, or nothing unless `wanted`.
template <class Value>
auto gather(bool wanted, const std::vector<Corner>& corners, const Value& value) {
    std::vector<decltype(value(Corner()))> values(wanted ? corners.size() : 0);
    std::transform(corners.begin(), corners.begin() + std::ssize(values), values.begin(), value);
    return values;
}

} // namespace

Part indexElements(const Lists& lists, std::span<const Elements> run) {
    Indexer triangles(PrimitiveMode::triangles);
    Indexer lines(PrimitiveMode::lines);
    Indexed points;
    Triangulator triangulator;
    const auto positionOf = [&](const Corner& corner) { return lists.positions[corner.position - 1]; };
    for (const Elements& elements : run) {
        const Corner* next = elements.corners.data();
        for (const uint32_t size : elements.sizes) {
            const std::span element(std::exchange(next, next + size), size);
            if (size == 1)
                points.corners.push_back(element.front());
            else if (size > 3)
                for (const uint32_t corner : triangulator.triangles(element, positionOf))
                    triangles.add(element[corner]);
            else
                for (const Corner& corner : element)
                    (size == 3 ? triangles : lines).add(corner);
        }
    }
    Part part;
    for (Indexed* primitive : {&triangles.result, &lines.result, &points})
        if (!primitive->corners.empty())
            part.primitives.push_back(std::move(*primitive));
    survey(lists, part);
    return part;
}

Vertices verticesOf(const Lists& lists, const Part& part, Indexed primitive, const Mat3& sceneFromFile,
                    const Vec3& offset) {
    const auto position = [&](const Corner& corner) {
        const Vec3f value(sceneFromFile * (lists.positions[corner.position - 1] - offset));
        if (!std::isfinite(value.x + value.y + value.z))
            throw Error("vertex {} is not finite as a float", corner.position);
        return value;
    };
    const auto normal = [&](const Corner& corner) {
        const Vec3 stated = corner.normal > 0 ? Vec3(lists.normals[corner.normal - 1]) : Vec3(0);
        return Vec3f(directionOf(sceneFromFile * stated).value_or(Vec3(0)));
    };
    const auto texCoord = [&](const Corner& corner) {
        const Vec2f stated = corner.texCoord > 0 ? lists.texCoords[corner.texCoord - 1] : Vec2f(0);
        return Vec2f(stated.x, 1 - stated.y);
    };
    const auto color = [&](const Corner& corner) {
        return Vec4f(linearColor(Vec4(lists.colors[corner.position - 1], 1)));
    };
    const bool hasTriangles = primitive.mode == PrimitiveMode::triangles;
    std::vector<Vec3f> normals = gather(part.hasNormals, primitive.corners, normal);
    if (hasTriangles && std::ranges::find(normals, Vec3f(0)) != normals.end()) {
        unshare(primitive);
        normals = gather(true, primitive.corners, normal);
    }
    Vertices vertices{gather(true, primitive.corners, position), std::move(normals),
                      gather(part.hasTexCoords, primitive.corners, texCoord),
                      gather(!lists.colors.empty(), primitive.corners, color), std::move(primitive.indices)};
    repairNormals(vertices.normals, vertices.positions, hasTriangles ? vertices.indices : std::span<uint32_t>());
    return primitive.mode == PrimitiveMode::points ? std::move(vertices) : welded(vertices);
}

} // namespace scene::obj
