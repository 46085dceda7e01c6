#pragma once

#include "libscene/base/bytes.h"
#include "libscene/ray/ray.h"
#include "libscene/ray/runs.h"

#include <cstdint>

struct RTCDeviceTy;
struct RTCSceneTy;

namespace scene {

/// What hierarchies are built with. Throws Error if the processor is not supported.
class BvhDevice {
public:
    BvhDevice();
    RTCDeviceTy* get() const { return device_.get(); }

private:
    std::shared_ptr<RTCDeviceTy> device_;
};

/// How closely a hierarchy fits its triangles.
enum class BvhFit : uint8_t {
    /// Around each one, for the many rays of a picture. A ray along an axis that only touches an edge may miss it.
    tight,
    /// Around runs of them. It is built in a tenth of the time and memory, and a ray takes somewhat longer.
    loose
};

/// A bounding volume hierarchy over triangles or boxes: all that libscene asks of Embree. That works in floats, so
/// both the contents and each ray's origin are first brought near zero.
class Bvh {
public:
    /// Is given an item that the ray may meet, and returns the distance up to which the search goes on: minus infinity
    /// ends it. It borrows a callable, because std::function would allocate for every ray.
    class Visitor {
    public:
        template <class Function>
        Visitor(const Function& function) // NOLINT(google-explicit-constructor)
            : function_(&function),
              call_([](const void* target, uint32_t item) { return (*static_cast<const Function*>(target))(item); }) {}

        double operator()(uint32_t item) const { return call_(function_, item); }

    private:
        const void* function_;
        double (*call_)(const void*, uint32_t);
    };

    Bvh() = default;
    /// `bounds` hold the vertices that `indices` use. The arrays are shared where that is safe and precise.
    Bvh(const BvhDevice& device, const Array<Vec3f>& vertices, const Array<uint32_t>& indices, const Box& bounds,
        BvhFit fit);
    Bvh(const BvhDevice& device, std::span<const Box> boxes);

    /// How far the rounding to floats may move a point.
    double slack() const { return slack_; }

    /// Visits, in no fixed order, every item that the ray meets, and some that it misses by less than the slack.
    void search(const Ray& ray, const Visitor& visit) const;
    /// Whether the ray meets any of the triangles, whose fit must be tight.
    bool blocks(const Ray& ray) const;

private:
    void frame(const Box& bounds);
    void buildTight(const BvhDevice& device);
    void buildLoose(const BvhDevice& device);

    Array<Vec3f> vertices_;
    Array<uint32_t> indices_;
    /// What Embree holds in place of the triangles, if the fit is loose.
    TriangleRuns loose_;
    std::shared_ptr<RTCSceneTy> scene_;
    Vec3 center_{0};
    Box bounds_;
    double slack_ = 0;
};

} // namespace scene
