#include "libscene/ops/boxlod/surfaces.h"

#include "libscene/base/parallel.h"
#include "libscene/ops/boxlod/material_sampler.h"

#include <algorithm>

namespace scene::boxlod {
namespace {

/// Picks points on a shape in proportion to area. Lines and points count alike.
class AreaSampler {
public:
    explicit AreaSampler(const Shape& shape) : shape_(shape), runningAreas_(shape.triangleCount()) {
        const uint32_t* corners = shape.indices.data();
        const Vec3f* positions = shape.positions.data();
        // Sums in local variables stay in registers, which makes this loop several times faster.
        Vec3 areas(0);
        double total = 0;
        for (double& running : runningAreas_) {
            const Vec3f& first = positions[corners[0]];
            const Vec3f normal = glm::cross(positions[corners[1]] - first, positions[corners[2]] - first);
            if (const float twiceArea = glm::length(normal); std::isnormal(twiceArea)) {
                areas += Vec3(normal * normal * (0.5F / twiceArea));
                total += twiceArea;
            }
            running = total;
            corners += 3;
        }
        areas_ = areas;
    }

    const Vec3& areas() const { return areas_; }

    /// Steps of these three irrational lengths fill a cube evenly, however early they stop.
    SurfacePoint operator[](size_t index) const {
        const Vec3 random =
            glm::fract(0.5 + Vec3(0.8191725134, 0.6710436067, 0.5497004779) * static_cast<double>(index));
        if (areas_ == Vec3(0)) {
            const uint32_t vertex = shape_.indices[static_cast<size_t>(random.x * shape_.indices.size())];
            return {{vertex, vertex, vertex}, {1, 0, 0}};
        }
        const auto found =
            std::upper_bound(runningAreas_.begin(), runningAreas_.end() - 1, random.x * runningAreas_.back());
        const uint32_t* corners = &shape_.indices[3 * (found - runningAreas_.begin())];
        const Vec2 folded = random.y + random.z > 1 ? 1.0 - Vec2(random.y, random.z) : Vec2(random.y, random.z);
        return {{corners[0], corners[1], corners[2]}, Vec3f(1 - folded.x - folded.y, folded.x, folded.y)};
    }

    std::vector<SurfacePoint> first(size_t count) const {
        std::vector<SurfacePoint> points(count);
        for (size_t index = 0; index < count; ++index)
            points[index] = (*this)[index];
        return points;
    }

private:
    const Shape& shape_;
    std::vector<double> runningAreas_;
    Vec3 areas_{0};
};

constexpr size_t pointsForColor = 2048;

/// Where shapes are many, the samples take little more memory than they do.
size_t sampleCount(const Shape& shape, size_t shapes) {
    constexpr size_t sharedByAll = 65'536;
    return std::clamp<size_t>(8 * shape.elementCount() + sharedByAll / shapes, 32, 1024);
}

} // namespace

void Appearance::add(const Appearance& other, float times) {
    color += other.color * times;
    emissive += other.emissive * times;
    metallic += other.metallic * times;
    roughness += other.roughness * times;
    unlit += other.unlit * times;
    weight += other.weight * times;
}

Appearance Appearance::average() const {
    Appearance result;
    if (std::isnormal(weight))
        result.add(*this, 1 / weight);
    return result;
}

double Surface::area(const Mat4& worldFromShape) const {
    const Mat3 axes(worldFromShape);
    const auto stretch = [&](int u, int v) { return glm::length(glm::cross(axes[u], axes[v])); };
    return glm::dot(areas, Vec3(stretch(1, 2), stretch(2, 0), stretch(0, 1)));
}

Surfaces::Surfaces(const Scene& scene, std::span<const Part* const> parts, const ImageDecoder& decode, Notes& notes) {
    std::unordered_map<const Shape*, std::vector<const Part*>> users;
    std::vector<const Shape*> shapes;
    size_t elements = 0;
    for (const Part* part : parts) {
        appearances_.try_emplace(part);
        users[part->shape].push_back(part);
        if (surfaces_.try_emplace(part->shape).second) {
            shapes.push_back(part->shape);
            elements += part->shape->elementCount();
        }
    }

    const MaterialSampler sampler(scene, parts, decode, notes);
    constexpr size_t elementsPerTask = 20'000;
    parallelFor(shapes.size(), 1 + shapes.size() * elementsPerTask / (elements + 1), [&](size_t index) {
        const Shape& shape = *shapes[index];
        const AreaSampler picker(shape);
        Surface& surface = surfaces_.at(&shape);
        surface.areas = picker.areas();
        for (const SurfacePoint& point : picker.first(sampleCount(shape, shapes.size())))
            surface.samples.push_back(point.interpolate(shape.positions));

        std::vector<SurfacePoint> points = picker.first(1);
        for (const Part* part : users.at(&shape)) {
            const bool varies = sampler.varies(*part->primitive);
            if (varies && points.size() < pointsForColor)
                points = picker.first(pointsForColor);
            appearances_.at(part) =
                sampler.averageAppearance(*part, std::span(points).first(varies ? pointsForColor : 1));
        }
    });
}

} // namespace scene::boxlod
