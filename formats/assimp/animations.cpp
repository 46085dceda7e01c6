#include "formats/assimp/conversion.h"
#include "formats/common/keys.h"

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
        : conversion_(conversion), from_(from), writer_(writer),
          start_(conversion.source.oneAnimation ? 0 : startOf(from)) {}

    void write() {
        for (const aiNodeAnim* channel : std::span(from_.mChannels, from_.mNumChannels))
            for (const Placed* placed : nodesNamed(textOf(channel->mNodeName)))
                addTransform(*channel, *placed);
        for (const aiMeshMorphAnim* channel : std::span(from_.mMorphMeshChannels, from_.mNumMorphMeshChannels))
            for (const Placed* placed : nodesNamed(textOf(channel->mName)))
                addWeights(*channel, placed->node);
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

void addMotion(KeyWriter& writer, const Frame& frame, const Placed& placed, const fbx::Motion& motion) {
    const auto add = [&](NodeId node, Trs (fbx::Placement::*part)() const, std::initializer_list<Property> properties) {
        std::vector<Trs> values;
        for (const fbx::Placement& placement : motion.placements)
            values.push_back(frame.local((placement.*part)(), placed.root));
        for (const Property property : properties)
            writer.add(node, property, motion.times, values);
    };
    if (placed.outer) {
        add(placed.outer, &fbx::Placement::outer, {Property::translation, Property::scale});
        add(placed.node, &fbx::Placement::inner, {Property::rotation, Property::scale});
    } else {
        add(placed.node, &fbx::Placement::joined, {Property::translation, Property::rotation, Property::scale});
    }
}

void addShapes(KeyWriter& writer, NodeId node, const std::vector<fbx::Shape>& shapes, const fbx::Take& take) {
    std::vector<double> times = fbx::sampleTimes(shapes, take);
    std::vector<double> weights;
    for (double& time : times) {
        for (const fbx::Shape& shape : shapes)
            weights.push_back(shape.weightAt(take, time));
        time -= take.start;
    }
    writer.addWeights(node, times, weights);
}

void convertTakes(Conversion& conversion, const FbxScene& file) {
    for (size_t take = 0; take < file.takes.size(); ++take) {
        KeyWriter writer(conversion.scene, std::string(file.takes[take].name));
        for (size_t node = 0; node < file.rig.size(); ++node)
            addMotion(writer, conversion.frame, conversion.placed[node], file.motions[node][take]);
        for (const auto& [node, shapes] : conversion.shapes)
            addShapes(writer, node, shapes, file.takes[take]);
        writer.finish();
    }
}

} // namespace

void convertAnimations(Conversion& conversion) {
    if (conversion.source.fbx)
        return convertTakes(conversion, *conversion.source.fbx);
    const std::span all(conversion.from.mAnimations, conversion.from.mNumAnimations);
    const bool joined = conversion.source.oneAnimation;
    for (size_t first = 0; first < all.size(); first += joined ? all.size() : 1) {
        KeyWriter writer(conversion.scene, joined ? conversion.stem : all[first]->mName.C_Str());
        for (const aiAnimation* part : joined ? all : all.subspan(first, 1))
            AssimpKeys(conversion, *part, writer).write();
        writer.finish();
    }
}

} // namespace scene::assimp
