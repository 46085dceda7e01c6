#include "libscene/render/projection.h"

#include <algorithm>

namespace scene::render {
namespace {

/// How many pixels outside the picture a corner may lie before its triangle is cut.
constexpr float guardBand = 4096;
constexpr double nearestPlane = 1e-12;

/// Undivided corners in doubles, since cutting near the eye takes small differences of large numbers.
struct Loop {
    std::array<Vec4, 9> corners;
    size_t count = 0;

    void add(const Vec4& corner) {
        if (count < corners.size())
            corners[count++] = corner;
    }
};

/// Keeps the side that `plane` faces. The two ends of a line are not joined again.
Loop clipped(const Loop& loop, const Vec4& plane) {
    Loop result;
    for (size_t index = 0; index < loop.count; ++index) {
        const Vec4& from = loop.corners[index];
        const Vec4& to = loop.corners[(index + 1) % loop.count];
        const bool keepsFrom = glm::dot(plane, from) >= 0;
        if (keepsFrom)
            result.add(from);
        if (keepsFrom == (glm::dot(plane, to) >= 0) || (loop.count == 2 && index == 1))
            continue;
        // Always from the inside out, so that two triangles cut their common edge at the same point.
        const Vec4& in = keepsFrom ? from : to;
        const Vec4& out = keepsFrom ? to : from;
        result.add(in + (out - in) * (glm::dot(plane, in) / (glm::dot(plane, in) - glm::dot(plane, out))));
    }
    return result;
}

} // namespace

float pointRadius(PixelSize size) {
    return std::max(1.0F, static_cast<float>(std::min(size.width, size.height)) / 640);
}

View reduced(View view, uint32_t longest) {
    const double scale = std::min(1.0, static_cast<double>(longest) / std::max(view.size.width, view.size.height));
    const auto scaled = [&](uint32_t pixels) { return static_cast<uint32_t>(std::ceil(pixels * scale)); };
    view.size = {scaled(view.size.width), scaled(view.size.height)};
    return view;
}

Projection::Projection(const View& view)
    : size_(view.size), orthographic_(view.orthographic),
      step_(view.halfExtent * Vec2(2, -2) / Vec2(view.size.width, view.size.height)),
      centre_(Vec2f(view.size.width, view.size.height) / 2.0F),
      farthest_(static_cast<float>(view.orthographic ? -view.zFar : 1 / view.zFar)) {
    const Float4 centre{centre_.x, centre_.y, 0, 1};
    const Float4 reversedZ{0, 0, 1, 0};
    columns_ = {Float4{1 / step_.x, 0, 0, 0}, Float4{0, 1 / step_.y, 0, 0}, orthographic_ ? reversedZ : -centre,
                orthographic_ ? centre : reversedZ};
    const double nearest = orthographic_ ? -view.zNear : 1 / std::max(view.zNear, nearestPlane);
    low_ = Float4{-guardBand, -guardBand, orthographic_ ? std::numeric_limits<float>::lowest() : 0, 0};
    high_ = Float4{2 * centre_.x + guardBand, 2 * centre_.y + guardBand, static_cast<float>(nearest), 2};
}

Projection::Polygon Projection::outline(std::span<const Float4> corners) const {
    Loop loop;
    for (const Float4 corner : corners)
        loop.add({corner[0], corner[1], corner[2], corner[3]});
    for (const Vec4& plane : {Vec4(1, 0, 0, -low_[0]), Vec4(-1, 0, 0, high_[0]), Vec4(0, 1, 0, -low_[1]),
                              Vec4(0, -1, 0, high_[1]), Vec4(0, 0, -1, high_[2])})
        loop = clipped(loop, plane);

    Polygon polygon;
    for (; polygon.count < loop.count; ++polygon.count) {
        const Vec4f corner = loop.corners[polygon.count];
        const Float4 point = Float4{corner.x, corner.y, corner.z, corner.w} / corner.w;
        if (!std::isfinite(sum4(point)))
            return {};
        polygon.corners[polygon.count] = point;
    }
    if (corners.size() == 3 || polygon.count == 0)
        return polygon;
    return thickened(polygon.corners[0], polygon.corners[polygon.count - 1],
                     pointRadius(size_) / static_cast<float>(corners.size()));
}

Projection::Polygon Projection::thickened(Float4 from, Float4 to, float radius) const {
    // Brought a little nearer, so that a line that lies on a surface is not half sunk in it.
    for (Float4* end : {&from, &to})
        (*end)[2] += 2 * radius * step_.x * (orthographic_ ? 1 : (*end)[2]);
    const Vec2f span(to[0] - from[0], to[1] - from[1]);
    const float length = glm::length(span);
    const Vec2f direction = length > 0 ? span * (radius / length) : Vec2f(radius, 0);
    const Float4 along{direction.x, direction.y, 0, 0};
    const Float4 sideways{-direction.y, direction.x, 0, 0};
    return {{from - along - sideways, to + along - sideways, to + along + sideways, from - along + sideways}, 4};
}

Projector::Projector(const Projection& projection, const Draw& draw)
    : projection_(projection), shape_(*draw.shape), origin_(draw.origin),
      columns_{projection.ofVector(draw.linear[0]), projection.ofVector(draw.linear[1]),
               projection.ofVector(draw.linear[2]), projection.ofPoint(draw.offset)},
      keptWinding_(draw.material().source->doubleSided || shape_.topology != Topology::triangles ? 0
                                                                                                 : -draw.handedness) {}

bool Projector::projectAll(std::vector<Float4>& store) {
    store.resize(std::max(store.size(), shape_.positions.size()));
    const Projector copy = *this; // Its numbers stay in registers, which the stores could otherwise overwrite.
    Float4 low = splat(std::numeric_limits<float>::max());
    Float4 high = -low;
    Float4* next = store.data();
    for (const Vec3f& position : shape_.positions) {
        const Float4 point = *next++ = copy.divided(position);
        low = min4(point, low);
        high = max4(point, high);
    }
    projected_ = projection_.safe(low, high) ? store.data() : nullptr;
    return projected_ != nullptr;
}

[[gnu::flatten]] size_t Projector::cull(uint32_t first, std::span<uint32_t> kept, const SampleGrid& grid) const {
    // Most of a distant mesh's triangles fall between the samples or face away, and which ones cannot be predicted. So
    // they are only marked at first, with no branch or store that would have to wait for the answer.
    const auto marksOf = [&](const std::array<size_t, laneCount>& elements) {
        const Triangles four = trianglesOf(elements, [&](uint32_t vertex) { return projected_[vertex]; });
        return uint64_t{bitsOf(grid.through(four).cross() & keeps(four.area()))};
    };
    constexpr size_t markCount = 64;
    const size_t end = first + kept.size();
    size_t count = 0;
    for (size_t start = first; start < end; start += markCount) {
        const size_t stop = std::min(start + markCount, end);
        uint64_t marks = 0;
        size_t at = start;
        for (; at + laneCount <= stop; at += laneCount)
            marks |= marksOf({at, at + 1, at + 2, at + 3}) << (at - start);
        if (at < stop)
            marks |= marksOf({at, std::min(at + 1, stop - 1), stop - 1, stop - 1}) << (at - start);
        forEachBit(marks & ~uint64_t{0} >> (markCount - (stop - start)),
                   [&](size_t bit) { kept[count++] = static_cast<uint32_t>(start + bit); });
    }
    return count;
}

Projection::Polygon Projector::outline(size_t element) const {
    const auto count = static_cast<size_t>(shape_.topology);
    std::array<Float4, 3> corners{};
    for (size_t corner = 0; corner < count; ++corner)
        corners[corner] = undivided(shape_.positions[shape_.indices[count * element + corner]]);
    return projection_.outline({corners.data(), count});
}

} // namespace scene::render
