#include "libscene/ops/boxlod/surfaces.h"

#include "libscene/base/parallel.h"
#include "libscene/ops/boxlod/paint.h"

#include <algorithm>

namespace scene::boxlod {
namespace {

/// Picks places on a shape in proportion to area. Lines and points count alike.
class SitePicker {
public:
    explicit SitePicker(const Shape& shape) : shape_(shape), runningAreas_(shape.triangleCount()) {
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
    Site operator[](size_t index) const {
        const Vec3 spot = glm::fract(0.5 + Vec3(0.8191725134, 0.6710436067, 0.5497004779) * static_cast<double>(index));
        if (areas_ == Vec3(0)) {
            const uint32_t vertex = shape_.indices[static_cast<size_t>(spot.x * shape_.indices.size())];
            return {{vertex, vertex, vertex}, {1, 0, 0}};
        }
        const auto found =
            std::upper_bound(runningAreas_.begin(), runningAreas_.end() - 1, spot.x * runningAreas_.back());
        const uint32_t* corners = &shape_.indices[3 * (found - runningAreas_.begin())];
        const Vec2 folded = spot.y + spot.z > 1 ? 1.0 - Vec2(spot.y, spot.z) : Vec2(spot.y, spot.z);
        return {{corners[0], corners[1], corners[2]}, Vec3f(1 - folded.x - folded.y, folded.x, folded.y)};
    }

    std::vector<Site> first(size_t count) const {
        std::vector<Site> sites(count);
        for (size_t index = 0; index < count; ++index)
            sites[index] = (*this)[index];
        return sites;
    }

private:
    const Shape& shape_;
    std::vector<double> runningAreas_;
    Vec3 areas_{0};
};

constexpr size_t sitesForColor = 2048;

/// Where shapes are many, the samples take little more memory than they do.
size_t sampleCount(const Shape& shape, size_t shapes) {
    constexpr size_t sharedByAll = 65'536;
    return std::clamp<size_t>(8 * shape.elementCount() + sharedByAll / shapes, 32, 1024);
}

} // namespace

void Look::add(const Look& other, float times) {
    color += other.color * times;
    emissive += other.emissive * times;
    metallic += other.metallic * times;
    roughness += other.roughness * times;
    unlit += other.unlit * times;
    weight += other.weight * times;
}

Look Look::average() const {
    Look result;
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
        looks_.try_emplace(part);
        users[part->shape].push_back(part);
        if (surfaces_.try_emplace(part->shape).second) {
            shapes.push_back(part->shape);
            elements += part->shape->elementCount();
        }
    }

    const Painter painter(scene, parts, decode, notes);
    constexpr size_t elementsPerTask = 20'000;
    parallelFor(shapes.size(), 1 + shapes.size() * elementsPerTask / (elements + 1), [&](size_t index) {
        const Shape& shape = *shapes[index];
        const SitePicker picker(shape);
        Surface& surface = surfaces_.at(&shape);
        surface.areas = picker.areas();
        for (const Site& site : picker.first(sampleCount(shape, shapes.size())))
            surface.samples.push_back(site.blend(shape.positions));

        std::vector<Site> sites = picker.first(1);
        for (const Part* part : users.at(&shape)) {
            const bool varies = painter.varies(*part->primitive);
            if (varies && sites.size() < sitesForColor)
                sites = picker.first(sitesForColor);
            looks_.at(part) = painter.averageLook(*part, std::span(sites).first(varies ? sitesForColor : 1));
        }
    });
}

} // namespace scene::boxlod
