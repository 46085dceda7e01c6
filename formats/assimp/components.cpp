#include "formats/assimp/conversion.h"
#include "formats/conventions/optics.h"
#include "libscene/query/animation.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace scene::assimp {
namespace {

/// Finds the nodes of cameras, or of lights: the nth of one name belongs to the nth node of that name.
class Mounts {
public:
    explicit Mounts(Conversion& conversion) : conversion_(conversion), moving_(movingNodes(conversion.scene)) {}

    /// The traits of a node at `position` whose -Z is `forward`: the named one if it can be turned, else a new child.
    NodeTraits& mount(const aiString& name, const aiVector3D& position, const aiVector3D& forward,
                      const aiVector3D& up) {
        Nodes& nodes = conversion_.scene.nodes;
        const Trs aim{transformPoint(conversion_.frame.inner(), vectorOf(position)), rotationFor(forward, up)};
        const NodeId owner = nextNamed(textOf(name));
        if (owner && aim == Trs())
            return nodes.editTraits(owner);
        const bool free = owner && !nodes.firstChild(owner) && !nodes.mesh(owner) && !moving_[owner.index] &&
                          !nodes.traits(owner).camera && !nodes.traits(owner).light;
        if (const auto turned = free ? decompose(nodes.local(owner).matrix() * aim.matrix()) : std::nullopt) {
            nodes.setLocal(owner, Transform(*turned));
            return nodes.editTraits(owner);
        }
        const NodeId child = nodes.add(conversion_.displayName(name) + (owner ? "_Orientation" : ""), Transform(aim));
        nodes.link(child, owner);
        return nodes.editTraits(child);
    }

private:
    NodeId nextNamed(std::string_view name) {
        const auto found = conversion_.named.find(name);
        if (found == conversion_.named.end())
            return {};
        return conversion_.placed[found->second[std::min(taken_[name]++, found->second.size() - 1)]].node;
    }

    Quat rotationFor(const aiVector3D& forward, const aiVector3D& up) const {
        const Vec3 ahead = conversion_.frame.axes * vectorOf(forward);
        if (!(glm::length(ahead) > 0))
            return Trs().rotation;
        for (const Vec3& above : {conversion_.frame.axes * vectorOf(up), Vec3(0, 1, 0)})
            if (glm::length(glm::cross(ahead, above)) > 0)
                return glm::quatLookAtRH(glm::normalize(ahead), above);
        return glm::quatLookAtRH(glm::normalize(ahead), Vec3(0, 0, -1));
    }

    Conversion& conversion_;
    std::vector<bool> moving_;
    std::unordered_map<std::string_view, size_t> taken_;
};

Camera cameraOf(const Conversion& conversion, const aiCamera& from) {
    const double width = std::tan(from.mHorizontalFOV / 2.0);
    const double aspect = from.mAspect > 0 && std::isfinite(from.mAspect) ? from.mAspect : 0;
    return {.name = conversion.displayName(from.mName),
            .perspective = Perspective{2 * std::atan(width / (aspect > 0 ? aspect : 1)), aspect, from.mClipPlaneNear,
                                       from.mClipPlaneFar}};
}

std::optional<Light> lightOf(const aiLight& from) {
    const Vec3 color = vectorOf(from.mColorDiffuse);
    switch (from.mType) {
        case aiLightSource_DIRECTIONAL: return lightOf(LightType::directional, color);
        case aiLightSource_POINT: return lightOf(LightType::point, color);
        case aiLightSource_SPOT: return lightOf(LightType::spot, color, from.mAngleInnerCone, from.mAngleOuterCone);
        default: return {};
    }
}

} // namespace

void convertCamerasAndLights(Conversion& conversion) {
    Scene& scene = conversion.scene;
    Mounts cameras(conversion);
    for (const aiCamera* from : std::span(conversion.from.mCameras, conversion.from.mNumCameras))
        cameras.mount(from->mName, from->mPosition, from->mLookAt, from->mUp).camera =
            scene.cameras.add(inMetres(cameraOf(conversion, *from), conversion.frame.units));

    Mounts lights(conversion);
    for (const aiLight* from : std::span(conversion.from.mLights, conversion.from.mNumLights)) {
        const std::string name = conversion.displayName(from->mName);
        std::optional<Light> light = lightOf(*from);
        if (!light) {
            conversion.notes.add(Code::leftOut, "left out the light '{}': glTF has no ambient or area lights", name);
            continue;
        }
        light->name = name;
        const aiVector3D forward = light->type == LightType::point ? aiVector3D() : from->mDirection;
        lights.mount(from->mName, from->mPosition, forward, from->mUp).light = scene.lights.add(*light);
    }
}

} // namespace scene::assimp
