#include "libscene/ops/pick.h"

#include "libscene/base/parallel.h"
#include "libscene/mesh/morton.h"
#include "libscene/query/playback.h"
#include "libscene/ray/ray_scene.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace scene {
namespace {

Ray rayThrough(const View& view, const Vec2& pixel) {
    if (!(pixel.x >= 0 && pixel.y >= 0 && pixel.x < view.size.width && pixel.y < view.size.height))
        throw Error("the pixel is outside the picture of {}x{}; give its --size", view.size.width, view.size.height);
    const SightLine line = sightLine(view, pixel + 0.5);
    return {line.origin, line.direction, line.start, line.end};
}

Pick pickOf(const Geometry& geometry, uint32_t ray, const Hit& hit) {
    const RaySurface& surface = *hit.surface;
    return {ray,
            surface.node,
            surface.copy,
            surface.part.primitiveIndex,
            hit.triangle,
            surface.part.primitive->material,
            hit.distance,
            hit.point,
            localPoint(geometry, hit),
            hit.normal()};
}

/// Casts in Morton order, which suits the cache, and puts the hits back in the order of the rays by a counting sort.
PickReport cast(const Geometry& geometry, const RayScene& target, std::span<const Ray> rays,
                const PickOptions& options) {
    constexpr size_t grain = 2048;
    const std::vector<uint32_t> order =
        mortonOrder(rays.size(), [&](size_t index) { return Box{rays[index].origin, rays[index].origin}; });
    std::vector<std::vector<Pick>> batches((order.size() + grain - 1) / grain);
    std::vector<size_t> starts(rays.size() + 1);
    parallelRanges(order.size(), grain, [&](size_t begin, size_t end) {
        std::vector<Pick>& batch = batches[begin / grain];
        batch.reserve(end - begin);
        for (const uint32_t index : std::span(order).subspan(begin, end - begin)) {
            Ray ray = rays[index];
            ray.max = std::min(ray.max, options.maxDistance);
            const size_t before = batch.size();
            if (options.all)
                for (const Hit& hit : target.all(ray))
                    batch.push_back(pickOf(geometry, index, hit));
            else if (const std::optional<Hit> hit = target.nearest(ray))
                batch.push_back(pickOf(geometry, index, *hit));
            starts[index + 1] = batch.size() - before;
        }
    });
    PickReport report;
    if (const auto missed = std::count(starts.begin() + 1, starts.end(), 0U); missed > 0 && missed < std::ssize(rays))
        report.notes.add(Code::remark, "{} of {} rays hit nothing", missed, rays.size());
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    report.hits.resize(starts.back());
    parallelFor(batches.size(), 1, [&](size_t batch) {
        for (const Pick& hit : std::exchange(batches[batch], {}))
            report.hits[starts[hit.ray]++] = hit;
    });
    return report;
}

} // namespace

PickReport pick(const Scene& scene, std::span<const Ray> rays, const PickOptions& options) {
    const std::vector<NodeId> branches = options.branches.value_or(scene.nodes.roots().toVector());
    Playback playback(scene);
    const Pose pose(playback.at(options.moment), options.moment);
    const Geometry geometry(pose);
    RayOptions target{.display = {.mask = options.mask, .level = options.level.value_or(0)}, .fit = BvhFit::loose};
    Ray sight;
    if (options.camera || options.pixel) {
        const View view =
            chooseView(pose, options.camera.value_or(CameraOptions()), subjectOf(geometry, branches, target.display));
        if (!options.level)
            target.display.coverage = coverageIn(view, geometry);
        if (options.pixel) {
            sight = rayThrough(view, *options.pixel);
            rays = {&sight, 1};
        }
    }
    const std::optional<ParallelRays> parallel = parallelRaysOf(rays);
    target.parallel = parallel ? &*parallel : nullptr;
    return cast(geometry, RayScene(geometry, branches, target), rays, options);
}

} // namespace scene
