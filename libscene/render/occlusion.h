#pragma once

#include "libscene/ray/ray_scene.h"
#include "libscene/render/environment.h"
#include "libscene/render/fragments.h"
#include "libscene/render/lights.h"

// Shadows, ambient occlusion and the ground, by rays. Positions are in the eye's space.
namespace scene::render {

/// All of a shot that blocks light, in view or not. Glass blocks none, and other see-through surfaces block where their
/// alpha is above a half.
class Occluders {
public:
    /// Its bindings need `MaterialCache::decodeImages` before the first query.
    Occluders(const Shot& shot, MaterialCache& materials);

    /// Whether something lies within `distance` of a point on a surface, in a unit direction.
    bool occluded(const Vec3f& point, const Vec3f& flatNormal, const Vec3f& direction, float distance) const;
    /// The tight world box of the shot's branches.
    const Box& bounds() const { return bounds_; }

private:
    Mat4 worldFromEye_;
    Box bounds_;
    std::unordered_map<const Primitive*, const MaterialBinding*> bindings_;
    RayScene rays_;
    HitFilter filter_;
};

/// A point of a surface that light may not reach.
struct Receiver {
    Vec3f position{0};
    Vec3f normal{0};
    Vec3f flatNormal{0};
};

/// One in each lane.
struct Receivers {
    explicit Receivers(const Fragments& fragments)
        : position(fragments.liftedPosition()), normal(fragments.normal), flatNormal(fragments.flatNormal()) {}
    Receiver operator[](size_t lane) const { return {position[lane], normal[lane], flatNormal[lane]}; }

    Lanes3 position;
    Lanes3 normal;
    Lanes3 flatNormal;
};

/// How much light reaches the points that one view sees. Each pixel casts a few rays of its own, and every block of 4
/// by 4 casts a full even set between them, so the mean over neighbours on the same surface is free of noise.
class Occlusion {
public:
    /// Casts the rays, on all cores. `occluders` must outlive this.
    Occlusion(const Occluders& occluders, const Shot& shot, std::span<const Draw> draws, const RenderOptions& options);

    /// The fraction of the environment's light that arrives.
    Float4 openness(const Receivers& receivers) const {
        return eachLane([&](size_t lane) { return visibilityAt(receivers[lane], onSurfaces_); });
    }
    /// In the `wanted` lanes, the fraction of each fragment's pixel that a light reaches.
    Float4 lit(const Fragments& fragments, const PunctualLight& light, Int4 wanted) const;
    /// How dark the ground is, from 0 to 1, at a place given as a fraction of the picture's width and height.
    float groundShadow(const Vec2f& place, std::span<const PunctualLight> lights) const;

private:
    struct Effects {
        bool shadows;
        bool ambient;
    };
    /// The weights of the rays that got away and of all rays: those towards the light, then those all around.
    using Tally = Vec4f;
    struct Probe {
        Vec3f position{0};
        Vec3f normal{0};
        Tally tally{0};
    };
    struct GroundPoint {
        Receiver receiver;
        /// The shadow fades away from the scene and at the picture's edge, so that it is never cut off.
        float strength;
    };

    bool reaches(const IncidentLight& incident, size_t lane, const Receiver& receiver) const {
        return !occluders_.occluded(receiver.position, receiver.flatNormal, incident.towardsLight[lane],
                                    incident.distance[lane]);
    }
    float hiddenGround(const Vec2f& place, const PunctualLight& light) const;
    std::optional<GroundPoint> groundAt(const Vec2f& place) const;
    void castProbes(std::span<const Draw> draws, bool ground);
    Tally cast(const Receiver& receiver, size_t set, Effects effects) const;
    Tally gather(const Receiver& receiver) const;
    float visibilityAt(const Receiver& receiver, Effects effects) const;

    const Occluders& occluders_;
    View view_;
    Mat4 eyeFromWorld_;
    Projection projection_;
    EnvironmentLight environment_;
    Effects onSurfaces_;
    double groundHeight_;
    /// Each carries the same amount of the environment's light.
    std::vector<Vec3f> towardsLight_;
    std::vector<Vec3f> allAround_;
    std::vector<Probe> probes_;
    Vec2f pictureSize_;
    /// Where in a pixel rays start for the lights, from its centre.
    std::vector<Vec2f> shadowSamples_;
};

} // namespace scene::render
