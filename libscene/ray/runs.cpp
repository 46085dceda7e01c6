#include "libscene/ray/runs.h"

#include "libscene/base/concatenated.h"
#include "libscene/base/parallel.h"
#include "libscene/mesh/morton.h"

#include <algorithm>

namespace scene {
namespace {

constexpr size_t runLength = 16;

/// Half that of its box, which is in proportion to how many rays meet that.
float areaOf(const TriangleRun& run) {
    const Vec3f size = run.max - run.min;
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

class Cutter {
public:
    Cutter(std::span<const Vec3f> vertices, std::span<const uint32_t> indices)
        : vertices_(vertices), indices_(indices), count_(indices.size() / 3) {
        if (seemsScattered())
            result.order = mortonOrder(count_, [&](size_t triangle) {
                const Vec3 corner = vertices[indices[3 * triangle]];
                return Box{corner, corner};
            });
        constexpr size_t grain = 2048 * runLength;
        std::vector<std::vector<TriangleRun>> pieces((count_ + grain - 1) / grain);
        parallelRanges(count_, grain, [&](size_t begin, size_t end) { pieces[begin / grain] = cut(begin, end); });
        result.runs = concatenated(std::move(pieces));
    }

    TriangleRuns result;

private:
    TriangleRun measured(size_t first, size_t count) const {
        Vec3f min(std::numeric_limits<float>::infinity());
        Vec3f max = -min;
        for (size_t place = first; place < first + count; ++place) {
            const uint32_t* corners = &indices_[3 * size_t{result.triangleAt(place)}];
            const Vec3f a = vertices_[corners[0]];
            const Vec3f b = vertices_[corners[1]];
            const Vec3f c = vertices_[corners[2]];
            min = glm::min(min, glm::min(a, glm::min(b, c)));
            max = glm::max(max, glm::max(a, glm::max(b, c)));
        }
        return {static_cast<uint32_t>(first), static_cast<uint32_t>(count), min, max};
    }

    /// Whether its box is not much larger than those of its triangles together, going by the first.
    bool liesTogether(const TriangleRun& run) const {
        return areaOf(run) <= 4 * runLength * areaOf(measured(run.first, 1));
    }

    /// Going by a sample, since sorting pays only where many runs would fall apart.
    bool seemsScattered() const {
        constexpr size_t samples = 251;
        if (count_ < samples * runLength)
            return false;
        size_t scattered = 0;
        for (size_t sample = 0; sample < samples; ++sample)
            scattered += liesTogether(measured(sample * count_ / samples, runLength)) ? 0 : 1;
        return scattered > samples / 4;
    }

    std::vector<TriangleRun> cut(size_t begin, size_t end) const {
        std::vector<TriangleRun> runs;
        for (size_t first = begin; first < end; first += runLength) {
            if (const TriangleRun run = measured(first, std::min(runLength, end - first)); liesTogether(run))
                runs.push_back(run);
            else
                for (size_t place = first; place < first + run.count; ++place)
                    runs.push_back(measured(place, 1));
        }
        return runs;
    }

    std::span<const Vec3f> vertices_;
    std::span<const uint32_t> indices_;
    size_t count_;
};

} // namespace

TriangleRuns runsOf(std::span<const Vec3f> vertices, std::span<const uint32_t> indices) {
    return Cutter(vertices, indices).result;
}

} // namespace scene
