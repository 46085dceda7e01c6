#include "libscene/ray/bvh.h"

#include "libscene/base/error.h"
#include "libscene/ray/watertight_ray.h"

#if SCENE_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <tbb/task_arena.h>

#include <algorithm>

namespace scene {
namespace {

/// Embree hands its context to the callbacks, which find the rest behind it.
struct Search {
#if RTC_VERSION_MAJOR >= 4
    RTCRayQueryContext context;
#else
    RTCIntersectContext context;
#endif
    const Bvh::Visitor* visit;
    /// The caller's distance at Embree's origin, and the slack as a distance.
    double start;
    double margin;
};

#if RTC_VERSION_MAJOR >= 4
void intersect(RTCScene scene, Search& search, RTCRayHit& query) {
    rtcInitRayQueryContext(&search.context);
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &search.context;
    rtcIntersect1(scene, &query, &arguments);
}

void occlude(RTCScene scene, RTCRay& ray) {
    rtcOccluded1(scene, &ray);
}
#else
void intersect(RTCScene scene, Search& search, RTCRayHit& query) {
    rtcInitIntersectContext(&search.context);
    rtcIntersect1(scene, &search.context, &query);
}

void occlude(RTCScene scene, RTCRay& ray) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene, &context, &ray);
}
#endif

/// Embree stops looking beyond a hit that is accepted, so only those that the visitor has no use for are.
void visitTriangle(const RTCFilterFunctionNArguments* arguments) {
    const auto& search = *reinterpret_cast<const Search*>(arguments->context);
    const double distance = search.start + RTCRayN_tfar(arguments->ray, 1, 0);
    const double reach = (*search.visit)(RTCHitN_primID(arguments->hit, 1, 0));
    if (distance <= reach + 2 * search.margin)
        arguments->valid[0] = 0;
}

void visitBox(const RTCIntersectFunctionNArguments* arguments) {
    const auto& search = *reinterpret_cast<const Search*>(arguments->context);
    const double reach = (*search.visit)(arguments->primID);
    float& far = RTCRayN_tfar(RTCRayHitN_RayN(arguments->rayhit, 1), 1, 0);
    far = std::min(far, static_cast<float>(reach + search.margin - search.start));
}

RTCRay floatRay(const Ray& ray, const Vec3& center) {
    const Vec3f origin(ray.origin - center + ray.direction * ray.min);
    const Vec3f step(ray.direction);
    const auto length = static_cast<float>(ray.max - ray.min);
    return {origin.x, origin.y, origin.z, 0, step.x, step.y, step.z, 0, length, UINT32_MAX, 0, 0};
}

double largest(const Vec3& vector) {
    return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

/// Embree loads 16 bytes for each vertex, so the four after the last one must be on the same page of memory.
bool canReadPast(const Array<Vec3f>& vertices) {
    constexpr uintptr_t smallestPage = 4096;
    return reinterpret_cast<uintptr_t>(vertices.end()) % smallestPage != 0;
}

Array<Vec3f> paddedCopy(const Array<Vec3f>& vertices, const Vec3f& center) {
    std::vector<Vec3f> copy(vertices.size() + 1);
    std::transform(vertices.begin(), vertices.end(), copy.begin(),
                   [&](const Vec3f& vertex) { return vertex - center; });
    return Array<Vec3f>::owning(std::move(copy)).slice(0, vertices.size());
}

/// Takes over `geometry`.
std::shared_ptr<RTCSceneTy> build(const BvhDevice& device, RTCGeometry geometry, RTCBuildQuality quality) {
    std::shared_ptr<RTCSceneTy> scene(rtcNewScene(device.get()), rtcReleaseScene);
    rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(scene.get(), quality);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene.get(), geometry);
    rtcReleaseGeometry(geometry);
    // Isolated, a thread that waits for the build cannot pick up outer work that waits for it in turn.
    tbb::this_task_arena::isolate([&] { rtcCommitScene(scene.get()); });
    if (const RTCError error = rtcGetDeviceError(device.get()); error != RTC_ERROR_NONE)
        throw Error("cannot index the geometry for rays: Embree error {}", static_cast<int>(error));
    return scene;
}

/// `boxOf(item)` gives an `RTCBounds`.
template <class BoxOf>
std::shared_ptr<RTCSceneTy> buildOverBoxes(const BvhDevice& device, size_t count, BoxOf boxOf,
                                           RTCBuildQuality quality) {
    RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, static_cast<unsigned>(count));
    rtcSetGeometryUserData(geometry, &boxOf);
    const auto ask = [](const RTCBoundsFunctionArguments* arguments) {
        *arguments->bounds_o = (*static_cast<const BoxOf*>(arguments->geometryUserPtr))(arguments->primID);
    };
    rtcSetGeometryBoundsFunction(geometry, ask, nullptr);
    rtcSetGeometryIntersectFunction(geometry, visitBox);
    return build(device, geometry, quality);
}

RTCBounds boundsBetween(const Vec3f& min, const Vec3f& max) {
    return {min.x, min.y, min.z, 0, max.x, max.y, max.z, 0};
}

/// The quick builder has a fixed cost that small shapes do not repay.
RTCBuildQuality qualityFor(size_t items) {
    return items > 4096 ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
}

} // namespace

BvhDevice::BvhDevice() {
    RTCDevice device = rtcNewDevice(nullptr);
    if (device == nullptr)
        throw Error("cannot start Embree: error {}", static_cast<int>(rtcGetDeviceError(nullptr)));
    device_.reset(device, rtcReleaseDevice);
}

Bvh::Bvh(const BvhDevice& device, const Array<Vec3f>& vertices, const Array<uint32_t>& indices, const Box& bounds,
         BvhFit fit)
    : vertices_(vertices), indices_(indices) {
    frame(bounds);
    if (fit == BvhFit::tight)
        buildTight(device);
    else
        buildLoose(device);
}

void Bvh::buildTight(const BvhDevice& device) {
    if (center_ != Vec3(0) || !canReadPast(vertices_))
        vertices_ = paddedCopy(vertices_, center_);
    RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices_.data(), 0,
                               sizeof(Vec3f), vertices_.size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices_.data(), 0,
                               3 * sizeof(uint32_t), indices_.size() / 3);
    rtcSetGeometryIntersectFilterFunction(geometry, visitTriangle);
    scene_ = build(device, geometry, qualityFor(indices_.size() / 3));
}

void Bvh::buildLoose(const BvhDevice& device) {
    loose_ = runsOf(vertices_, indices_);
    const auto boxOf = [this, center = Vec3f(center_)](uint32_t item) {
        const Vec3f min = loose_.runs[item].min - center;
        const Vec3f max = loose_.runs[item].max - center;
        // Embree may pass over a box if the ray runs within one of its sides.
        const auto padding =
            static_cast<float>(4 * std::numeric_limits<float>::epsilon() * largest(glm::max(-min, max)));
        return boundsBetween(min - padding, max + padding);
    };
    scene_ = buildOverBoxes(device, loose_.runs.size(), boxOf, qualityFor(loose_.runs.size()));
}

Bvh::Bvh(const BvhDevice& device, std::span<const Box> boxes) {
    if (boxes.empty())
        return;
    Box all;
    for (const Box& box : boxes)
        all.add(box);
    frame(all);
    const auto boxOf = [&](uint32_t item) {
        return boundsBetween(boxes[item].min - center_ - slack_, boxes[item].max - center_ + slack_);
    };
    scene_ = buildOverBoxes(device, boxes.size(), boxOf, RTC_BUILD_QUALITY_MEDIUM);
}

void Bvh::frame(const Box& bounds) {
    // Embree takes coordinates beyond about 1.8e18 for invalid.
    constexpr double widest = 1e17;
    const double size = largest(bounds.size());
    if (!(size < widest))
        throw Error(Code::pastLimit, "the geometry is more than {:g} across, which is too large for rays", widest);
    // The centre is a float, so that subtracting it from the vertices around it is exact.
    if (largest(bounds.center()) > 2 * size)
        center_ = Vec3f(bounds.center());
    slack_ = 8 * std::numeric_limits<float>::epsilon() * (largest(bounds.center() - center_) + size);
    bounds_ = {bounds.min - slack_, bounds.max + slack_};
}

void Bvh::search(const Ray& ray, const Visitor& visit) const {
    const double margin = slack_ / largest(ray.direction);
    const auto inside = clipToBox({ray.origin, ray.direction, ray.min - margin, ray.max + margin}, bounds_);
    if (!scene_ || !inside)
        return;
    RTCRayHit query{floatRay(*inside, center_), {}};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    const auto cast = [&](const Visitor& visitor) {
        Search search{{}, &visitor, inside->min, margin};
        intersect(scene_.get(), search, query);
    };
    if (loose_.runs.empty()) {
        cast(visit);
        return;
    }
    // The line as it was rounded, since that is the one that finds the runs.
    const RTCRay& rounded = query.ray;
    const WatertightRay line(
        {center_ + Vec3(rounded.org_x, rounded.org_y, rounded.org_z), {rounded.dir_x, rounded.dir_y, rounded.dir_z}});
    double reach = infinity;
    cast([&](uint32_t item) {
        const TriangleRun& run = loose_.runs[item];
        for (size_t place = run.first; place < run.first + run.count; ++place) {
            const uint32_t triangle = loose_.triangleAt(place);
            const uint32_t* corners = &indices_[3 * size_t{triangle}];
            if (line.intersects(vertices_[corners[0]], vertices_[corners[1]], vertices_[corners[2]]))
                reach = visit(triangle);
        }
        return reach;
    });
}

bool Bvh::blocks(const Ray& ray) const {
    const auto inside = clipToBox(ray, bounds_);
    if (!scene_ || !inside)
        return false;
    RTCRay query = floatRay(*inside, center_);
    occlude(scene_.get(), query);
    return query.tfar < 0;
}

} // namespace scene
