#include "formats/assimp/conversion.h"
#include "formats/conventions/place.h"

#include <algorithm>
#include <unordered_set>

namespace scene::assimp {
namespace {

struct Step {
    const aiNode* from = nullptr;
    NodeId parent;
};

class Builder {
public:
    explicit Builder(Conversion& conversion) : conversion_(conversion), nodes_(conversion.scene.nodes) {
        const aiScene& from = conversion.from;
        for (const aiAnimation* animation : std::span(from.mAnimations, from.mNumAnimations))
            for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels))
                animated_.insert(textOf(channel->mNodeName));
    }

    /// Returns the parent for the node's children.
    NodeId take(const Step& step) {
        const aiNode& from = *step.from;
        if (&from == conversion_.from.mRootNode)
            return takeRoot(from);
        return add(step, conversion_.displayName(from.mName), matrixOf(from.mTransformation));
    }

private:
    bool isAnimated(const aiNode& node) const { return animated_.contains(textOf(node.mName)); }

    NodeId takeRoot(const aiNode& from) {
        const Mat4 matrix = conversion_.replacesRoot ? Mat4(1) : matrixOf(from.mTransformation);
        const bool madeUp = conversion_.replacesRoot || conversion_.displayName(from.mName).empty();
        if (madeUp && from.mNumMeshes == 0 && matrix == Mat4(1) && !isAnimated(from))
            return {};
        return add({&from}, madeUp ? "" : conversion_.displayName(from.mName), matrix);
    }

    NodeId add(const Step& step, std::string name, Mat4 own) {
        const aiNode& from = *step.from;
        own = conversion_.frame.local(own, !step.parent);
        // Keys replace the whole transform, so an animated node must not be split in two.
        if (isAnimated(from))
            own = Transform(own).trs().matrix();
        if (name.empty() && from.mNumMeshes > 0)
            name = conversion_.stem;
        const NodeId node = addPlaced(nodes_, step.parent, std::move(name), own);
        conversion_.named[textOf(from.mName)].push_back(conversion_.placed.size());
        conversion_.placed.push_back({&from, node, !step.parent});
        return node;
    }

    Conversion& conversion_;
    Nodes& nodes_;
    std::unordered_set<std::string_view> animated_;
};

} // namespace

std::string Conversion::displayName(const aiString& name) const {
    std::string text(textOf(name));
    const bool madeUp = text.starts_with("$dummy") || text.starts_with("$$$") ||
                        (text.starts_with('<') && text.ends_with('>') && !replacesRoot);
    return madeUp ? "" : text;
}

const Placed* Conversion::nodeNamed(const aiString& name) const {
    const auto found = named.find(textOf(name));
    return found == named.end() ? nullptr : &placed[found->second.front()];
}

void convertHierarchy(Conversion& conversion) {
    Builder builder(conversion);
    std::vector<Step> steps{{conversion.from.mRootNode}};
    while (!steps.empty()) {
        const Step step = steps.back();
        steps.pop_back();
        const NodeId node = builder.take(step);
        for (size_t child = step.from->mNumChildren; child-- > 0;)
            steps.push_back({step.from->mChildren[child], node});
    }
}

} // namespace scene::assimp
