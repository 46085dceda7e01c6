#include "libscene/ray/parallel_rays.h"

#include <algorithm>
#include <cmath>

namespace scene {
namespace {

constexpr size_t wordBits = 64;

} // namespace

ParallelRays::ParallelRays(std::span<const Vec3> points, const Vec3& direction) {
    const Mat4 rotation(glm::transpose(axesAlong(direction)));
    Box box;
    for (const Vec3& point : points)
        box.add(transformPoint(rotation, point));
    if (box.empty())
        return;
    // About one cell in fifty is occupied, as long as the bits fit a processor's cache.
    cells_ = wordBits * std::min<size_t>(1 + static_cast<size_t>(std::sqrt(points.size()) / 9), 48);
    constexpr double finestCell = 1e-3;
    const double cellSize = std::max({box.size().x, box.size().y, finestCell}) / static_cast<double>(cells_ - 1);
    gridFromWorld_ = Mat4(Mat3(1 / cellSize)) * translationMatrix(cellSize / 2 - box.min) * rotation;
    occupied_.resize(cells_ * cells_ / wordBits);
    for (const Vec3& point : points) {
        const Vec3 at = transformPoint(gridFromWorld_, point);
        const size_t cell = cellOf(at.y) * cells_ + cellOf(at.x);
        occupied_[cell / wordBits] |= uint64_t{1} << (cell % wordBits);
    }
}

size_t ParallelRays::cellOf(double coordinate) const {
    return coordinate > 0 ? static_cast<uint32_t>(std::min(coordinate, static_cast<double>(cells_ - 1))) : 0;
}

bool ParallelRays::overlaps(const Vec2& min, const Vec2& max) const {
    const auto size = static_cast<double>(cells_);
    if (cells_ == 0 || max.x < 0 || max.y < 0 || min.x >= size || min.y >= size)
        return false;
    const size_t first = cellOf(min.x);
    const size_t last = cellOf(max.x);
    const size_t top = cellOf(min.y);
    const size_t bottom = cellOf(max.y);
    if (last - first >= wordBits || bottom - top >= wordBits)
        return true;
    const uint64_t fromFirst = UINT64_MAX << (first % wordBits);
    const uint64_t toLast = UINT64_MAX >> (wordBits - 1 - last % wordBits);
    const bool oneWord = first / wordBits == last / wordBits;
    uint64_t found = 0;
    for (size_t row = top; row <= bottom; ++row) {
        const uint64_t* words = &occupied_[row * cells_ / wordBits];
        const uint64_t left = words[first / wordBits] & fromFirst;
        found |= oneWord ? left & toLast : left | (words[last / wordBits] & toLast);
    }
    return found != 0;
}

bool ParallelRays::reaches(const Box& box) const {
    const Box inGrid = transformBox(gridFromWorld_, box);
    return overlaps(Vec2(inGrid.min), Vec2(inGrid.max));
}

std::optional<ParallelRays> parallelRaysOf(std::span<const Ray> rays) {
    std::vector<Vec3> origins;
    origins.reserve(rays.size());
    for (const Ray& ray : rays) {
        if (ray.direction != rays.front().direction)
            return std::nullopt;
        origins.push_back(ray.origin);
    }
    return rays.empty() ? std::nullopt : std::optional(ParallelRays(origins, rays.front().direction));
}

} // namespace scene
