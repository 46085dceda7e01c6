#include "libscene/mesh/solid.h"

#include "libscene/mesh/normals.h"

#include <algorithm>
#include <iterator>

namespace scene::csg {

Solid transformed(Solid solid, const Mat4& matrix) {
    for (Face& face : solid)
        for (Vec3& corner : face.corners)
            corner = transformPoint(matrix, corner);
    if (glm::determinant(Mat3(matrix)) < 0)
        turnOver(solid);
    return solid;
}

void append(Solid& solid, Solid more) {
    if (solid.empty())
        solid = std::move(more);
    else
        std::ranges::move(more, std::back_inserter(solid));
}

void turnOver(Solid& solid) {
    for (Face& face : solid)
        std::ranges::reverse(face.corners);
}

void faceOutwards(Solid& solid) {
    const Vec3 center = boxOf(solid).center();
    double volume = 0;
    for (const Face& face : solid)
        volume += glm::dot(areaVector(face.corners), face.corners.front() - center);
    if (volume < 0)
        turnOver(solid);
}

Box boxOf(std::span<const Vec3> points) {
    Box box;
    for (const Vec3& point : points)
        box.add(point);
    return box;
}

Box boxOf(const Solid& solid) {
    Box box;
    for (const Face& face : solid)
        box.add(boxOf(face.corners));
    return box;
}

} // namespace scene::csg
