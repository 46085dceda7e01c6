#include "libscene/ops/terrain/normals.h"

#include "libscene/ray/ray.h"

namespace scene {

std::vector<Vec3f> smoothNormals(std::span<const Vec3f> positions, std::span<const uint32_t> triangles,
                                 const Vec3f& fallback) {
    std::vector<Vec3f> normals(positions.size());
    for (size_t first = 0; first + 2 < triangles.size(); first += 3) {
        const auto corners = triangles.subspan(first, 3);
        const Vec3f normal(areaNormal({positions[corners[0]], positions[corners[1]], positions[corners[2]]}));
        for (const uint32_t corner : corners)
            normals[corner] += normal;
    }
    for (Vec3f& normal : normals)
        normal = normal == Vec3f(0) ? fallback : Vec3f(glm::normalize(Vec3(normal)));
    return normals;
}

} // namespace scene
