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
        const Frame& frame = conversion_.frame;
        Trs aim{transformPoint(frame.inner(), vectorOf(position))};
        if (const Vec3 ahead = frame.axes * vectorOf(forward); glm::length(ahead) > 0)
            aim.rotation = lookRotation(glm::normalize(ahead), frame.axes * vectorOf(up));
        const NodeId owner = nextNamed(textOf(name));
        if (owner && aim == Trs())
            return nodes.editTraits(owner);
        const bool free = owner && !moving_[owner.index] && !nodes.traits(owner).camera && !nodes.traits(owner).light;
        return nodes.editTraits(
            scene::mount(nodes, owner, free, aim, conversion_.displayName(name) + (owner ? "_Orientation" : "")));
    }

private:
    NodeId nextNamed(std::string_view name) {
        const auto found = conversion_.named.find(name);
        if (found == conversion_.named.end())
            return {};
        return conversion_.placed[found->second[std::min(taken_[name]++, found->second.size() - 1)]].node;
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

} // namespace

void convertCamerasAndLights(Conversion& conversion) {
    Scene& scene = conversion.scene;
    Mounts cameras(conversion);
    for (const aiCamera* from : std::span(conversion.from.mCameras, conversion.from.mNumCameras))
        cameras.mount(from->mName, from->mPosition, from->mLookAt, from->mUp).camera =
            scene.cameras.add(inMetres(cameraOf(conversion, *from), conversion.frame.units));

    Mounts lights(conversion);
    for (const aiLight* from : std::span(conversion.from.mLights, conversion.from.mNumLights)) {
        // Only 3DS has lights, and only of these two types.
        const bool spot = from->mType == aiLightSource_SPOT;
        Light light = lightOf(spot ? LightType::spot : LightType::point, vectorOf(from->mColorDiffuse),
                              from->mAngleInnerCone, from->mAngleOuterCone);
        light.name = conversion.displayName(from->mName);
        lights.mount(from->mName, from->mPosition, spot ? from->mDirection : aiVector3D(), from->mUp).light =
            scene.lights.add(light);
    }
}

} // namespace scene::assimp
