#pragma once

#include "libscene/ray/ray_scene.h"
#include "libscene/render/lamps.h"
#include "libscene/render/spots.h"
#include "libscene/render/surroundings.h"

// Shadows, ambient occlusion and the ground, by rays. Positions are in the eye's space.
namespace scene::render {

/// All of a shot that blocks light, in view or not. Glass blocks none, and other see-through surfaces block where their
/// alpha is above a half.
class Blockers {
public:
    /// Its paints need `Palette::decodeImages` before the first query.
    Blockers(const Shot& shot, Palette& palette);

    /// Whether something lies within `distance` of a point on a surface, in a unit direction.
    bool block(const Vec3f& point, const Vec3f& flatNormal, const Vec3f& direction, float distance) const;
    /// The tight world box of the shot's branches.
    const Box& bounds() const { return bounds_; }

private:
    Mat4 worldFromEye_;
    Box bounds_;
    std::unordered_map<const Primitive*, const Paint*> paints_;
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
    explicit Receivers(const Spots& spots)
        : position(spots.liftedPosition()), normal(spots.normal), flatNormal(spots.flatNormal()) {}
    Receiver operator[](size_t lane) const { return {position[lane], normal[lane], flatNormal[lane]}; }

    Lanes3 position;
    Lanes3 normal;
    Lanes3 flatNormal;
};

/// How much light reaches the points that one view sees. Each pixel casts a few rays of its own, and every block of 4
/// by 4 casts a full even set between them, so the mean over neighbours on the same surface is free of noise.
class Occlusion {
public:
    /// Casts the rays, on all cores. `blockers` must outlive this.
    Occlusion(const Blockers& blockers, const Shot& shot, std::span<const Draw> draws, const RenderOptions& options);

    /// The share of the environment's light that arrives.
    Float4 openness(const Receivers& receivers) const {
        return eachLane([&](size_t lane) { return shareAt(receivers[lane], onSurfaces_); });
    }
    /// In the `wanted` lanes, the share of each spot's pixel that a lamp reaches.
    Float4 lit(const Spots& spots, const Lamp& lamp, Int4 wanted) const;
    /// How dark the ground is, from 0 to 1, at a place given as a share of the picture's width and height.
    float groundShadow(const Vec2f& place, std::span<const Lamp> lamps) const;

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

    bool reaches(const Beams& beams, size_t lane, const Receiver& receiver) const {
        return !blockers_.block(receiver.position, receiver.flatNormal, beams.towardsLamp[lane], beams.distance[lane]);
    }
    float hiddenGround(const Vec2f& place, const Lamp& lamp) const;
    std::optional<GroundPoint> groundAt(const Vec2f& place) const;
    void castProbes(std::span<const Draw> draws, bool ground);
    Tally cast(const Receiver& receiver, size_t set, Effects effects) const;
    Tally gather(const Receiver& receiver) const;
    float shareAt(const Receiver& receiver, Effects effects) const;

    const Blockers& blockers_;
    View view_;
    Mat4 eyeFromWorld_;
    Projection projection_;
    Surroundings surroundings_;
    Effects onSurfaces_;
    double groundHeight_;
    /// Each carries the same amount of the environment's light.
    std::vector<Vec3f> towardsLight_;
    std::vector<Vec3f> allAround_;
    std::vector<Probe> probes_;
    Vec2f pictureSize_;
    /// Where in a pixel rays start for the lamps, from its centre.
    std::vector<Vec2f> lampSamples_;
};

} // namespace scene::render
