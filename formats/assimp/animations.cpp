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

/// Passes on one animation as Assimp has read it.
class AssimpKeys {
public:
    AssimpKeys(const Conversion& conversion, const aiAnimation& from, KeyWriter& writer)
        : conversion_(conversion), from_(from), writer_(writer), start_(startOf(from)) {}

    void write() {
        for (const aiNodeAnim* channel : std::span(from_.mChannels, from_.mNumChannels))
            if (const Placed* placed = nodeNamed(textOf(channel->mNodeName)))
                addTransform(*channel, *placed);
        for (const aiMeshMorphAnim* channel : std::span(from_.mMorphMeshChannels, from_.mNumMorphMeshChannels))
            if (const Placed* placed = nodeNamed(textOf(channel->mName)))
                addWeights(*channel, placed->node);
    }

private:
    /// The first, since equal names are chance. Null for none.
    const Placed* nodeNamed(std::string_view name) const {
        const auto found = conversion_.named.find(name);
        return found == conversion_.named.end() ? nullptr : &conversion_.placed[found->second.front()];
    }

    double secondsOf(double tick) const {
        return (tick - start_) / (from_.mTicksPerSecond > 0 ? from_.mTicksPerSecond : 25);
    }

    void addTransform(const aiNodeAnim& from, const Placed& placed) {
        const auto add = [&](Property property, const auto* keys, size_t count, const auto& trsOf) {
            std::vector<double> times;
            std::vector<Trs> values;
            for (const auto& key : std::span(keys, count)) {
                times.push_back(secondsOf(key.mTime));
                values.push_back(conversion_.frame.local(trsOf(key.mValue), placed.root));
            }
            writer_.add(placed.node, property, times, values);
        };
        add(Property::translation, from.mPositionKeys, from.mNumPositionKeys,
            [](const aiVector3D& v) { return Trs{.translation = vectorOf(v)}; });
        add(Property::rotation, from.mRotationKeys, from.mNumRotationKeys,
            [](const aiQuaternion& q) { return Trs{.rotation = Quat(q.w, q.x, q.y, q.z)}; });
        add(Property::scale, from.mScalingKeys, from.mNumScalingKeys,
            [](const aiVector3D& v) { return Trs{.scale = vectorOf(v)}; });
    }

    void addWeights(const aiMeshMorphAnim& from, NodeId node) {
        const MeshId mesh = conversion_.scene.nodes.mesh(node);
        std::vector<double> current = mesh ? conversion_.scene.meshes[mesh].weights : std::vector<double>();
        std::vector<double> times;
        std::vector<double> weights;
        for (const aiMeshMorphKey& key : std::span(from.mKeys, from.mNumKeys)) {
            for (size_t index = 0; index < key.mNumValuesAndWeights; ++index)
                if (key.mValues[index] < current.size())
                    current[key.mValues[index]] = key.mWeights[index];
            times.push_back(secondsOf(key.mTime));
            weights.insert(weights.end(), current.begin(), current.end());
        }
        writer_.addWeights(node, times, weights);
    }

    const Conversion& conversion_;
    const aiAnimation& from_;
    KeyWriter& writer_;
    double start_;
};

} // namespace

void convertAnimations(Conversion& conversion) {
    for (const aiAnimation* animation : std::span(conversion.from.mAnimations, conversion.from.mNumAnimations)) {
        KeyWriter writer(conversion.scene, animation->mName.C_Str());
        AssimpKeys(conversion, *animation, writer).write();
        writer.finish();
    }
}

} // namespace scene::assimp
