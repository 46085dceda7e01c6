#include "formats/assimp/conversion.h"
#include "formats/conventions/keys.h"

#include <algorithm>

namespace scene::assimp {
namespace {

/// The tick that becomes time zero: glTF has no negative times.
double startOf(const aiAnimation& animation) {
    double start = 0;
    const auto take = [&](const auto* keys, unsigned count) { start = std::min(start, count > 0 ? keys->mTime : 0); };
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
        take(channel->mPositionKeys, channel->mNumPositionKeys);
        take(channel->mRotationKeys, channel->mNumRotationKeys);
        take(channel->mScalingKeys, channel->mNumScalingKeys);
    }
    return start;
}

void addKeys(const Conversion& conversion, const aiAnimation& animation, KeyWriter& writer) {
    const double start = startOf(animation);
    const double rate = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 25;
    for (const aiNodeAnim* from : std::span(animation.mChannels, animation.mNumChannels)) {
        const Placed* placed = conversion.nodeNamed(from->mNodeName);
        if (!placed)
            continue;
        const auto add = [&](Property property, const auto* keys, size_t count, const auto& trsOf) {
            std::vector<double> times;
            std::vector<Trs> values;
            for (const auto& key : std::span(keys, count)) {
                times.push_back((key.mTime - start) / rate);
                values.push_back(conversion.frame.local(trsOf(key.mValue), placed->root));
            }
            writer.add(placed->node, property, times, values);
        };
        add(Property::translation, from->mPositionKeys, from->mNumPositionKeys,
            [](const aiVector3D& v) { return Trs{.translation = vectorOf(v)}; });
        add(Property::rotation, from->mRotationKeys, from->mNumRotationKeys,
            [](const aiQuaternion& q) { return Trs{.rotation = Quat(q.w, q.x, q.y, q.z)}; });
        add(Property::scale, from->mScalingKeys, from->mNumScalingKeys,
            [](const aiVector3D& v) { return Trs{.scale = vectorOf(v)}; });
    }
}

} // namespace

void convertAnimations(Conversion& conversion) {
    for (const aiAnimation* animation : std::span(conversion.from.mAnimations, conversion.from.mNumAnimations)) {
        KeyWriter writer(conversion.scene, animation->mName.C_Str());
        addKeys(conversion, *animation, writer);
        writer.finish();
    }
}

} // namespace scene::assimp
