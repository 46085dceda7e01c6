#include "formats/common/polygon.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace scene {
namespace {

/// Cutting ears takes up to cubic time, so it stops after this many looks at a corner.
constexpr size_t mostLooks = 1'000'000'000;

/// Whether the triangle turns as the polygon does, and holds none of its other corners.
bool isEar(std::span<const Vec3> corners, const std::vector<uint32_t>& ring, const std::array<uint32_t, 3>& ear,
           const Vec3& normal) {
    const Vec3& a = corners[ear[0]];
    const Vec3& b = corners[ear[1]];
    const Vec3& c = corners[ear[2]];
    const auto side = [&](const Vec3& from, const Vec3& to, const Vec3& point) {
        return glm::dot(glm::cross(to - from, point - from), normal);
    };
    return side(a, b, c) > 0 && std::ranges::none_of(ring, [&](uint32_t other) {
               const Vec3& p = corners[other];
               return p != a && p != b && p != c && side(a, b, p) >= 0 && side(b, c, p) >= 0 && side(c, a, p) >= 0;
           });
}

/// Whether it turns the same way at every corner, so that a fan covers it.
bool isConvex(std::span<const Vec3> corners, const Vec3& normal) {
    for (size_t first = 0; first < corners.size(); ++first) {
        const auto towards = [&](size_t steps) { return corners[(first + steps) % corners.size()] - corners[first]; };
        if (!(glm::dot(glm::cross(towards(1), towards(2)), normal) > 0))
            return false;
    }
    return true;
}

} // namespace

std::vector<uint32_t> triangulate(std::span<const Vec3> corners) {
    Vec3 normal(0);
    for (size_t next = 2; next < corners.size(); ++next)
        normal += glm::cross(corners[next - 1] - corners[0], corners[next] - corners[0]);
    std::vector<uint32_t> ring(corners.size());
    std::iota(ring.begin(), ring.end(), 0);

    std::vector<uint32_t> triangles;
    size_t looks = isConvex(corners, normal) ? mostLooks : 0;
    for (size_t misses = 0; ring.size() > 3 && looks < mostLooks && misses < ring.size(); looks += ring.size()) {
        const std::array ear{ring[0], ring[1], ring[2]};
        if (isEar(corners, ring, ear, normal)) {
            triangles.insert(triangles.end(), ear.begin(), ear.end());
            ring.erase(ring.begin() + 1);
            misses = 0;
        } else {
            std::ranges::rotate(ring, ring.begin() + 1);
            ++misses;
        }
    }
    for (size_t next = 2; next < ring.size(); ++next)
        triangles.insert(triangles.end(), {ring[0], ring[next - 1], ring[next]});
    return triangles;
}

} // namespace scene
