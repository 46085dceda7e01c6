#include "libscene/edit/copies.h"

namespace scene {

NodeId Copies::of(NodeId node) const {
    const auto found = nodes_.find(node);
    return found == nodes_.end() ? node : found->second;
}

void Copies::rebind(Scene& scene, NodeId node) {
    const SkinId original = scene.nodes.traits(node).skin;
    if (!original)
        return;
    SkinId& copy = skins_[original];
    if (!copy)
        copy = copyOf(scene, original);
    if (copy != original)
        scene.nodes.editTraits(node).skin = copy;
}

SkinId Copies::copyOf(Scene& scene, SkinId original) const {
    Skin skin = scene.skins[original];
    skin.skeleton = of(skin.skeleton);
    for (NodeId& joint : skin.joints)
        joint = of(joint);
    return skin.joints == scene.skins[original].joints ? original : scene.skins.add(std::move(skin));
}

} // namespace scene
