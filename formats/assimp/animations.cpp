#include "formats/assimp/conversion.h"
#include "libscene/edit/build.h"

#include <glm/ext/quaternion_geometric.hpp>

#include <algorithm>
#include <map>
#include <set>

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

/// One morph target's weights by tick. An FBX key only lists the targets that have a key of their own there.
using Track = std::map<double, double>;

double weightAt(const Track& track, double tick, double otherwise) {
    if (track.empty())
        return otherwise;
    const auto after = track.lower_bound(tick);
    if (after == track.begin())
        return after->second;
    const auto before = std::prev(after);
    if (after == track.end())
        return before->second;
    return std::lerp(before->second, after->second, (tick - before->first) / (after->first - before->first));
}

class AnimationBuilder {
public:
    AnimationBuilder(Conversion& conversion, std::string name) : conversion_(conversion), animation_{std::move(name)} {}

    void add(const aiAnimation& from) {
        start_ = conversion_.source.oneAnimation ? 0 : startOf(from);
        ticksPerSecond_ = from.mTicksPerSecond > 0 ? from.mTicksPerSecond : 25;
        for (const aiNodeAnim* channel : std::span(from.mChannels, from.mNumChannels))
            for (const Placed* placed : nodesNamed(textOf(channel->mNodeName)))
                addTransform(*channel, *placed);
        for (const aiMeshMorphAnim* channel : std::span(from.mMorphMeshChannels, from.mNumMorphMeshChannels)) {
            // For FBX, Assimp appends a star and the index of the node's geometry.
            const std::string_view name = textOf(channel->mName);
            for (const Placed* placed :
                 nodesNamed(conversion_.format == "fbx" ? name.substr(0, name.rfind('*')) : name))
                addWeights(*channel, placed->node);
        }
    }

    void finish() {
        if (!animation_.channels.empty())
            conversion_.scene.animations.add(std::move(animation_));
    }

private:
    /// In COLLADA, the instances of a node share its id and its animation. Elsewhere, equal names are chance.
    std::vector<const Placed*> nodesNamed(std::string_view name) const {
        std::vector<const Placed*> nodes;
        if (const auto found = conversion_.named.find(name); found != conversion_.named.end())
            for (const size_t index : found->second)
                if (nodes.empty() || conversion_.format == "dae")
                    nodes.push_back(&conversion_.placed[index]);
        return nodes;
    }

    /// `append(values, key)` adds one key's numbers. A key that is no later than the one before replaces it.
    template <class Key, class Append>
    void addChannel(NodeId node, Property property, std::span<Key> keys, ElementType type, const Append& append) {
        if (keys.empty() || !targets_.emplace(node, property).second)
            return;
        std::vector<float> times;
        std::vector<float> values;
        for (const Key& key : keys) {
            const auto time = static_cast<float>(std::max(0.0, (key.mTime - start_) / ticksPerSecond_));
            if (times.empty() || time > times.back())
                times.push_back(time);
            else
                values.resize(values.size() - values.size() / times.size());
            append(values, key);
        }
        if (!std::isfinite(times.back()) || !std::ranges::all_of(values, [](float v) { return std::isfinite(v); }))
            throw Error("the animation of {} has a key that is not finite", conversion_.scene.nodes.describe(node));
        AccessorId& input = inputs_[times];
        if (!input)
            input = addAccessor(conversion_.scene, times, Usage::times);
        animation_.channels.push_back(
            {.curve = static_cast<uint32_t>(animation_.curves.size()), .node = node, .property = property});
        animation_.curves.push_back(
            {.times = input,
             .values = addAccessor(conversion_.scene, Bytes::owning(std::move(values)), {type}, Usage::other)});
    }

    void addTransform(const aiNodeAnim& from, const Placed& placed) {
        const Frame& frame = conversion_.frame;
        const double units = placed.root ? frame.units : frame.innerUnits;
        const auto append = [](std::vector<float>& values, const Vec3f& v) {
            values.insert(values.end(), {v.x, v.y, v.z});
        };
        addChannel(placed.node, Property::translation, std::span(from.mPositionKeys, from.mNumPositionKeys),
                   ElementType::vec3, [&](std::vector<float>& values, const aiVectorKey& key) {
                       append(values, frame.axes * vectorOf(key.mValue) * units);
                   });
        Quat previous(1, 0, 0, 0);
        addChannel(placed.node, Property::rotation, std::span(from.mRotationKeys, from.mNumRotationKeys),
                   ElementType::vec4, [&](std::vector<float>& values, const aiQuatKey& key) {
                       const aiQuaternion& q = key.mValue;
                       const Quat turn = glm::normalize(Quat(q.w, q.x, q.y, q.z) * placed.keyCorrection);
                       previous = glm::dot(previous, turn) < 0 ? -turn : turn;
                       append(values,
                              frame.axes * Vec3(previous.x, previous.y, previous.z) * glm::determinant(frame.axes));
                       values.push_back(static_cast<float>(previous.w));
                   });
        addChannel(placed.node, Property::scale, std::span(from.mScalingKeys, from.mNumScalingKeys), ElementType::vec3,
                   [&](std::vector<float>& values, const aiVectorKey& key) {
                       const Mat3 swaps = glm::matrixCompMult(frame.axes, frame.axes);
                       append(values, swaps * vectorOf(key.mValue) * (units / frame.innerUnits));
                   });
    }

    void addWeights(const aiMeshMorphAnim& from, NodeId node) {
        const MeshId mesh = conversion_.scene.nodes.mesh(node);
        if (!mesh || conversion_.scene.meshes[mesh].weights.empty())
            return;
        const std::vector<double>& rest = conversion_.scene.meshes[mesh].weights;
        const std::span keys(from.mKeys, from.mNumKeys);
        std::vector<Track> tracks(rest.size());
        for (const aiMeshMorphKey& key : keys)
            for (size_t index = 0; index < key.mNumValuesAndWeights; ++index)
                if (key.mValues[index] < tracks.size())
                    tracks[key.mValues[index]][key.mTime] = key.mWeights[index];
        addChannel(node, Property::weights, keys, ElementType::scalar,
                   [&](std::vector<float>& values, const aiMeshMorphKey& key) {
                       for (size_t target = 0; target < tracks.size(); ++target)
                           values.push_back(static_cast<float>(weightAt(tracks[target], key.mTime, rest[target])));
                   });
    }

    Conversion& conversion_;
    Animation animation_;
    double start_ = 0;
    double ticksPerSecond_ = 1;
    std::set<std::pair<NodeId, Property>> targets_;
    std::map<std::vector<float>, AccessorId> inputs_;
};

} // namespace

void convertAnimations(Conversion& conversion) {
    const std::span all(conversion.from.mAnimations, conversion.from.mNumAnimations);
    const bool joined = conversion.source.oneAnimation;
    for (size_t first = 0; first < all.size(); first += joined ? all.size() : 1) {
        AnimationBuilder builder(conversion, joined ? conversion.stem : all[first]->mName.C_Str());
        for (const aiAnimation* part : joined ? all : all.subspan(first, 1))
            builder.add(*part);
        builder.finish();
    }
}

} // namespace scene::assimp
