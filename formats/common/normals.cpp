#include "formats/common/normals.h"

#include <algorithm>

namespace scene {

void repairNormals(std::span<Vec3f> normals, std::span<const Vec3f> positions, std::span<const uint32_t> triangles) {
    if (std::ranges::find(normals, Vec3f(0)) == normals.end())
        return;
    for (size_t corner = 0; corner < triangles.size(); ++corner) {
        if (normals[triangles[corner]] != Vec3f(0))
            continue;
        const uint32_t* face = &triangles[corner - corner % 3];
        const Vec3 first(positions[face[0]]);
        const Vec3 across = glm::cross(Vec3(positions[face[1]]) - first, Vec3(positions[face[2]]) - first);
        // Adding zero makes -0 into 0, so that equal normals have equal bytes.
        normals[triangles[corner]] = directionOf(across).value_or(Vec3(0)) + 0.0;
    }
    std::ranges::replace(normals, Vec3f(0), Vec3f(0, 1, 0));
}

} // namespace scene
