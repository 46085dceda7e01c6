#include "formats/conventions/optics.h"
#include "formats/fbx/attachments.h"
#include "formats/fbx/conversion.h"
#include "libscene/edit/affine.h"
#include "libscene/mesh/normals.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace scene::fbx {
namespace {

const Object* attributeOf(const Object& model) {
    for (const Object* attribute : model.parts("NodeAttribute"))
        if (attribute->is("Camera") || attribute->is("Light"))
            return attribute;
    return nullptr;
}

std::optional<size_t> targetOf(const Rig& rig, size_t node, std::string_view property = "LookAtProperty") {
    return rig.nodeOf(rig.model(node).linked(property));
}

/// The node whose -Z is the camera's or the light's: its model's if that can be turned, or else a new child.
NodeId mount(Conversion& conversion, size_t index) {
    Nodes& nodes = conversion.scene.nodes;
    const Placed& placed = conversion.placed[index];
    const Trs aim = aimOf(conversion, index, {}, 0);
    if (!isAffine(aim.matrix()))
        throw Error("the transform of {} is not finite", nodes.describe(placed.node));
    if (aim == Trs() && !targetOf(conversion.rig, index))
        return placed.holder;
    const bool tracks = targetOf(conversion.rig, index) && !conversion.takes.empty();
    const bool free =
        !tracks && std::ranges::all_of(placed.motions, [](const Motion& motion) { return motion.times.empty(); });
    const NodeId node = scene::mount(nodes, placed.holder, free, aim, nodes.name(placed.node) + "_Orientation");
    if (tracks)
        conversion.trackers.push_back({index, node});
    return node;
}

} // namespace

/// A camera looks along its +X, and a light shines along its -Y, unless it has a target.
Trs aimOf(const Conversion& conversion, size_t node, const Take& take, double time) {
    const Rig& rig = conversion.rig;
    const Frame& frame = conversion.frame;
    const Object& attribute = *attributeOf(rig.model(node));
    const bool camera = attribute.is("Camera");
    const Mat4 geometric = rig.geometric(node);
    const Vec3 position(geometric[3]);
    Trs aim{transformPoint(frame.inner(), position)};
    if (!camera && attribute.number("LightType") == 0)
        return aim;
    Vec3 forward(camera ? geometric[0] : -geometric[1]);
    Vec3 up(camera ? geometric[1] : -geometric[2]);
    double roll = 0;
    const std::optional<size_t> target = targetOf(rig, node);
    if (const auto fromWorld = target ? inverseOf(rig.worldAt(node, take, time)) : std::nullopt) {
        const auto towards = [&](size_t other) {
            return Vec3((*fromWorld * rig.worldAt(other, take, time))[3]) - position;
        };
        const std::optional<size_t> above = targetOf(rig, node, "UpVectorProperty");
        forward = towards(*target);
        up = above ? towards(*above) : transformVector(*fromWorld, Vec3(0, 1, 0) * frame.axes);
        roll = glm::radians(attribute.number("Roll"));
    }
    if (const std::optional<Vec3> ahead = directionOf(frame.axes * forward))
        aim.rotation = lookRotation(*ahead, frame.axes * up) * glm::angleAxis(roll, Vec3(0, 0, -1));
    return aim;
}

void convertCamerasAndLights(Conversion& conversion) {
    Scene& scene = conversion.scene;
    const Dialect dialect = conversion.document.dialect();
    for (size_t node = 0; node < conversion.rig.size(); ++node) {
        const Object& model = conversion.rig.model(node);
        const Object* attribute = attributeOf(model);
        if (!attribute)
            continue;
        if (attribute->is("Camera")) {
            Camera camera = cameraOf(*attribute, conversion.frame.units, dialect);
            camera.name = model.name();
            scene.nodes.editTraits(mount(conversion, node)).camera = scene.cameras.add(std::move(camera));
        } else if (std::optional<Light> light = lightOf(*attribute, conversion.frame.units)) {
            light->name = model.name();
            scene.nodes.editTraits(mount(conversion, node)).light = scene.lights.add(std::move(*light));
        } else {
            conversion.notes.add(Code::leftOut, "left out the light '{}': glTF has no area or volume lights",
                                 model.name());
        }
    }
}

} // namespace scene::fbx
