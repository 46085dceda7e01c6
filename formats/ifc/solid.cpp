#include "formats/ifc/solid.h"

#include "libscene/mesh/normals.h"
#include "libscene/mesh/triangulate.h"

#include <algorithm>

namespace scene::ifc {
namespace {

bool isFlatAndConvex(const Loop& loop) {
    const Vec3 normal = areaVector(loop);
    const double reach = 1e-7 * glm::length(normal) * glm::length(boxOf(loop).size());
    for (size_t index = 0; index < loop.size(); ++index) {
        const Vec3& corner = loop[(index + 1) % loop.size()];
        const Vec3& next = loop[(index + 2) % loop.size()];
        if (!(glm::dot(glm::cross(corner - loop[index], next - corner), normal) > 0) ||
            glm::dot(glm::cross(corner - loop[0], next - loop[0]), normal) < 0 ||
            std::abs(glm::dot(corner - loop[0], normal)) > reach)
            return false;
    }
    return true;
}

} // namespace

void addRegion(Solid& solid, const Region& region, bool smooth) {
    if (region.empty() || region.front().size() < 3)
        return;
    if (region.size() == 1 && isFlatAndConvex(region.front())) {
        solid.push_back({region.front(), smooth});
        return;
    }
    Loop corners;
    std::vector<uint32_t> holeStarts;
    for (const Loop& loop : region) {
        if (!corners.empty() && !loop.empty())
            holeStarts.push_back(static_cast<uint32_t>(corners.size()));
        corners.insert(corners.end(), loop.begin(), loop.end());
    }
    std::vector<uint32_t> triangles;
    triangulate(corners, holeStarts, triangles);
    for (size_t first = 0; first < triangles.size(); first += 3)
        if (Loop face{corners[triangles[first]], corners[triangles[first + 1]], corners[triangles[first + 2]]};
            areaVector(face) != Vec3(0))
            solid.push_back({std::move(face), smooth});
}

Solid loft(const std::vector<Region>& sections, bool capped, bool open) {
    Solid solid;
    const Region& first = sections.front();
    for (size_t loop = 0; loop < first.size(); ++loop) {
        const size_t count = first[loop].size();
        Solid wall;
        for (size_t section = 1; section < sections.size(); ++section)
            for (size_t point = open ? 1 : 0; point < count; ++point) {
                const Loop& from = sections[section - 1][loop];
                const Loop& to = sections[section][loop];
                const size_t before = (point + count - 1) % count;
                addRegion(wall, {{from[before], from[point], to[point], to[before]}}, true);
            }
        if (loop > 0 && glm::dot(areaVector(first[loop]), areaVector(first[0])) > 0)
            turnOver(wall);
        append(solid, std::move(wall));
    }
    if (open)
        return solid;
    if (capped) {
        Solid cap;
        addRegion(cap, first);
        turnOver(cap);
        addRegion(cap, sections.back());
        append(solid, std::move(cap));
    }
    faceOutwards(solid);
    return solid;
}

Solid prism(const Region& base, const Vec3& step) {
    return loft({base, transformed(base, translationMatrix(step))}, true);
}

Region transformed(Region region, const Mat4& matrix) {
    for (Loop& loop : region)
        for (Vec3& point : loop)
            point = transformPoint(matrix, point);
    return region;
}

Loop shiftedLeft(const Loop& line, double distance) {
    Loop shifted = line;
    for (size_t index = 0; index < line.size() && line.size() > 1; ++index) {
        const auto leftOf = [&](size_t end) {
            end = std::clamp<size_t>(end, 1, line.size() - 1);
            return glm::normalize(glm::cross(Vec3(0, 0, 1), line[end] - line[end - 1]));
        };
        const Vec3 in = leftOf(index);
        const Vec3 out = leftOf(index + 1);
        shifted[index] += distance * (in + out) / std::max(1 + glm::dot(in, out), 1e-3);
    }
    return shifted;
}

} // namespace scene::ifc
