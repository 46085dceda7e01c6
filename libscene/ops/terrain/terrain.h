#pragma once

#include "libscene/ray/ray.h"

#include <functional>
#include <span>

namespace scene {

/// A point of a terrain, as found from another point along some direction.
struct Ground {
    Vec3 point{0};
    /// Of unit length.
    Vec3 normal{0, 1, 0};
    /// Negative if it lies against that direction.
    double distance = 0;
};

/// A surface of triangles to put things on, in world space. Safe to use from several threads.
class Terrain {
public:
    /// Whether a region may reach into a box. It must hold for every box around one that it holds for.
    using Region = std::function<bool(const Box&)>;

    Terrain() = default;
    Terrain(const Terrain&) = delete;
    Terrain& operator=(const Terrain&) = delete;
    virtual ~Terrain() = default;

    virtual Box bounds() const = 0;
    /// Builds what `cast` needs, which it otherwise does on first use.
    virtual void prepareRays() const {}
    /// The first hit, with the normal of the triangle's front.
    virtual std::optional<Ground> cast(const Ray& ray) const = 0;
    /// Visits, in a fixed order, the triangles whose boxes `region` reaches.
    virtual void visitFacets(const Region& region, const std::function<void(const Triangle&)>& visit) const = 0;
};

/// A point that lies this little under a surface counts as lying on it.
inline constexpr double contactTolerance = 1e-3;

/// Runs `work`, which casts no rays, while `terrain` prepares for them. Neither keeps all cores busy on its own.
void whilePreparing(const Terrain& terrain, const std::function<void()>& work);

/// The surface that `point` belongs on: the first below it, or else the nearest above. A point inside a solid, such as
/// a slab of ground, belongs on its top. The normal points against `down`, which is of unit length.
std::optional<Ground> groundAt(const Terrain& terrain, const Vec3& point, const Vec3& down);

/// The same, but the nearest surface on either side.
std::optional<Ground> groundNear(const Terrain& terrain, const Vec3& point, const Vec3& down);

inline Box boxAround(const Triangle& corners) {
    return {glm::min(corners[0], glm::min(corners[1], corners[2])),
            glm::max(corners[0], glm::max(corners[1], corners[2]))};
}

/// In radians.
double angleBetween(const Vec3& a, const Vec3& b);

} // namespace scene
