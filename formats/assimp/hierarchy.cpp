#include "formats/assimp/conversion.h"
#include "formats/common/place.h"
#include "libscene/edit/affine.h"
#include "libscene/edit/placer.h"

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
        std::string name = conversion_.displayName(from.mName);
        if (conversion_.source.fbx)
            return addModel(step, std::move(name), *conversion_.source.fbx);
        return add(step, std::move(name), matrixOf(from.mTransformation));
    }

private:
    bool isAnimated(const aiNode& node) const { return animated_.contains(textOf(node.mName)); }

    NodeId takeRoot(const aiNode& from) {
        const Mat4 matrix = conversion_.source.replacesRoot ? Mat4(1) : matrixOf(from.mTransformation);
        const bool madeUp = conversion_.source.replacesRoot || conversion_.displayName(from.mName).empty();
        if (madeUp && from.mNumMeshes == 0 && matrix == Mat4(1) && !isAnimated(from))
            return {};
        return add({&from}, madeUp ? "" : conversion_.displayName(from.mName), matrix);
    }

    NodeId add(const Step& step, std::string name, Mat4 own) {
        const aiNode& from = *step.from;
        if (const auto offset = conversion_.offsets.find(&from); offset != conversion_.offsets.end())
            own *= translationMatrix(offset->second);
        own = conversion_.frame.local(own, !step.parent);
        // Keys replace the whole transform, so an animated node must not be split in two.
        if (isAnimated(from))
            own = Transform(own).trs().matrix();
        return finish({&from, addPlaced(nodes_, step.parent, std::move(name), own), !step.parent});
    }

    /// Assimp has one node for each of the rig's, in the same order.
    NodeId addModel(const Step& step, std::string name, const FbxScene& file) {
        const size_t index = conversion_.placed.size();
        if (index >= file.rig.size())
            throw Error("node '{}' has no place in the file's hierarchy", name);
        const fbx::Placement rest = file.rig.atRest(index);
        const auto shears = [](const fbx::Motion& motion) {
            return std::ranges::any_of(motion.placements, &fbx::Placement::isSheared);
        };
        const auto moves = [](const fbx::Motion& motion) { return !motion.times.empty(); };
        Placed placed{step.from, {}, !step.parent, file.rig.geometric(index), &file.rig.model(index)};
        const Mat4 matrix = conversion_.frame.local(rest.outer().matrix() * rest.inner().matrix(), placed.root);
        if (std::ranges::none_of(file.motions[index], moves) || !isAffine(matrix)) {
            placed.node = addPlaced(nodes_, step.parent, std::move(name), matrix);
            return finish(placed);
        }
        if (rest.isSheared() || std::ranges::any_of(file.motions[index], shears)) {
            placed.outer = addHelper(nodes_, conversion_.frame.local(rest.outer(), false));
            nodes_.link(placed.outer, step.parent);
        }
        const Trs own = conversion_.frame.local(placed.outer ? rest.inner() : rest.joined(), placed.root);
        placed.node = nodes_.add(std::move(name), Transform(own));
        nodes_.link(placed.node, placed.outer ? placed.outer : step.parent);
        return finish(placed);
    }

    NodeId finish(const Placed& placed) {
        const aiNode& from = *placed.from;
        if (nodes_.name(placed.node).empty() && from.mNumMeshes > 0)
            nodes_.setName(placed.node, conversion_.stem);
        if (std::string extras = customProperties(from); !extras.empty())
            nodes_.editTraits(placed.node).extras = std::move(extras);
        if (metadataOr(from.mMetaData, "Visibility", 1.0F) == 0)
            nodes_.editTraits(placed.node).visible = false;
        conversion_.named[textOf(from.mName)].push_back(conversion_.placed.size());
        conversion_.placed.push_back(placed);
        return placed.node;
    }

    Conversion& conversion_;
    Nodes& nodes_;
    std::unordered_set<std::string_view> animated_;
};

} // namespace

std::string Conversion::displayName(const aiString& name) const {
    std::string text(textOf(name));
    if (const auto found = source.names.find(text); found != source.names.end())
        return found->second;
    const bool madeUp = text.starts_with("$dummy") || text.starts_with("$$$") ||
                        (text.starts_with('<') && text.ends_with('>') && !source.replacesRoot);
    std::ranges::replace(text, spaceInName, ' ');
    return madeUp ? "" : text;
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
    if (conversion.source.fbx && conversion.placed.size() != conversion.source.fbx->rig.size())
        throw Error("Assimp read only {} of its {} nodes", conversion.placed.size(), conversion.source.fbx->rig.size());
}

} // namespace scene::assimp
