#pragma once

#include "libscene/ops/boxlod/plan.h"

namespace scene::boxlod {

/// Carries plans out. Their ladders share materials, indices and simplified meshes.
class LadderBuilder {
public:
    LadderBuilder(Scene& scene, SimplifiedMeshes& simplified, const BoxLodOptions& options)
        : scene_(scene), simplified_(simplified), options_(options), channels_(scene), boxWriter_(scene) {}

    Ladder build(Plan plan);

private:
    NodeId hostFor(std::span<const NodeId> roots);
    NodeId addBoxes(const Plan& plan, PlannedLevel& planned, NodeId host);
    MaterialId materialFor(const Appearance& appearance);
    void addLights(const Plan& plan, NodeId level, const Mat4& worldFromLevel);
    void attach(const Ladder& ladder);

    Scene& scene_;
    SimplifiedMeshes& simplified_;
    const BoxLodOptions& options_;
    NodeChannels channels_;
    BoxMeshWriter boxWriter_;
    std::map<std::array<double, 6>, MaterialId> materials_;
};

} // namespace scene::boxlod
