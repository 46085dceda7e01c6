#include "formats/fbx/geometry.h"

#include "formats/conventions/axes.h"
#include "formats/fbx/layers.h"
#include "libscene/mesh/triangulate.h"
#include "libscene/mesh/winding.h"

#include <algorithm>
#include <map>

namespace scene::fbx {
namespace {

/// By slot, and by the corners of an element counted downwards: the corners of all such elements.
using Elements = std::map<std::pair<int32_t, uint32_t>, std::vector<uint32_t>>;

constexpr std::array modes{PrimitiveMode::triangles, PrimitiveMode::lines, PrimitiveMode::points};

Elements elementsOf(const Faces& faces, std::span<const int32_t> slots) {
    Elements elements;
    auto current = elements.end();
    Triangulator triangulator;
    const auto positionOf = [&](uint32_t point) { return faces.points[point]; };
    uint32_t first = 0;
    for (size_t face = 0; face < faces.sizes.size(); first += faces.sizes[face++]) {
        const uint32_t size = faces.sizes[face];
        const Elements::key_type key{slots.empty() ? 0 : std::max(0, slots[face]), 3 - std::min(size, 3U)};
        if (current == elements.end() || current->first != key)
            current = elements.try_emplace(key).first;
        if (size <= 3) {
            for (uint32_t corner = 0; corner < size; ++corner)
                current->second.push_back(first + corner);
            continue;
        }
        for (const uint32_t corner : triangulator.triangles(std::span(faces.corners).subspan(first, size), positionOf))
            current->second.push_back(first + corner);
    }
    return elements;
}

/// Most corners equal the last one at their point. Finding those takes no hash, and leaves few to weld.
class CornerMerger {
public:
    CornerMerger(const Faces& faces, const Layers& layers)
        : faces_(faces), layers_(layers), last_(faces.points.size()) {}

    /// Returns the corners that are kept, and turns `corners` into places among those.
    std::vector<uint32_t> merge(std::vector<uint32_t>& corners) {
        std::vector<uint32_t> kept;
        for (uint32_t& corner : corners) {
            const uint32_t point = faces_.corners[corner];
            uint32_t& last = last_[point];
            bool same = last < kept.size() && faces_.corners[kept[last]] == point;
            layers_.forEach([&](const auto& layer) { same = same && layer.at(kept[last]) == layer.at(corner); });
            if (!same) {
                last = static_cast<uint32_t>(kept.size());
                kept.push_back(corner);
            }
            corner = last;
        }
        return kept;
    }

private:
    const Faces& faces_;
    const Layers& layers_;
    std::vector<uint32_t> last_;
};

template <class T>
std::vector<T> valuesAt(const Layer<T>& layer, std::span<const uint32_t> corners) {
    std::vector<T> values(layer ? corners.size() : 0);
    for (size_t index = 0; index < values.size(); ++index)
        values[index] = layer.at(corners[index]);
    return values;
}

/// Viewers work tangents out where there are none, so a set with a broken one is left out.
std::vector<Vec4f> tangentsAt(const Layers& layers, std::span<const uint32_t> corners) {
    std::vector<Vec4f> tangents;
    for (const uint32_t corner : corners) {
        if (!layers.tangents || !layers.binormals || layers.tangents.at(corner) == Vec3f(0))
            return {};
        const Vec3f expected = glm::cross(layers.normals.at(corner), layers.tangents.at(corner));
        tangents.emplace_back(layers.tangents.at(corner), glm::dot(expected, layers.binormals.at(corner)) < 0 ? -1 : 1);
    }
    return tangents;
}

} // namespace

Geometry::Geometry(const Object& geometry, const Mat4& nodeFromFile, bool recentre) {
    Faces faces(geometry);
    pointCount = faces.points.size();
    Box box;
    for (Vec3& point : faces.points)
        box.add(point = transformPoint(nodeFromFile, point));
    if (recentre)
        offset = offsetFor(box);
    const Layers layers(geometry, faces, Mat3(nodeFromFile));
    CornerMerger merger(faces, layers);
    for (auto& [key, indices] : elementsOf(faces, layers.slots)) {
        Corners corners{.mode = modes.at(key.second)};
        if (corners.mode == PrimitiveMode::triangles && glm::determinant(nodeFromFile) < 0)
            turnOver(indices);
        const std::vector<uint32_t> kept = merger.merge(indices);
        corners.indices = std::move(indices);
        corners.positions.reserve(kept.size());
        corners.points.reserve(kept.size());
        for (const uint32_t corner : kept) {
            const uint32_t point = corners.points.emplace_back(faces.corners[corner]);
            const Vec3f position = corners.positions.emplace_back(faces.points[point] - offset);
            if (!std::isfinite(position.x + position.y + position.z))
                throw Error("vertex {} of the mesh '{}' is not finite", point, geometry.name());
        }
        corners.normals = valuesAt(layers.normals, kept);
        corners.tangents = tangentsAt(layers, kept);
        for (const Layer<Vec2f>& set : layers.texCoords)
            corners.texCoords.push_back(valuesAt(set, kept));
        for (const Layer<Vec4f>& set : layers.colors)
            corners.colors.push_back(valuesAt(set, kept));
        parts.push_back({key.first, std::move(corners)});
    }
}

} // namespace scene::fbx
