#include "formats/assimp/conversion.h"
#include "formats/common/place.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <unordered_set>

namespace scene::assimp {
namespace {

/// Assimp gives each part of an FBX transform with pivots a node of its own, named NAME_$AssimpFbx$_PART.
constexpr std::string_view partTag = "_$AssimpFbx$_";

struct Step {
    Placed placed;
    NodeId parent;
    /// The product of the parts above, which have no nodes.
    Mat4 pending{1};
};

class Builder {
public:
    explicit Builder(Conversion& conversion) : conversion_(conversion), nodes_(conversion.scene.nodes) {
        const aiScene& from = conversion.from;
        for (const aiAnimation* animation : std::span(from.mAnimations, from.mNumAnimations))
            for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels))
                animated_.insert(textOf(channel->mNodeName));
    }

    /// Returns the step that the node's children start from.
    Step take(Step step) {
        const aiNode& from = *step.placed.from;
        const std::string_view name = textOf(from.mName);
        if (&from == conversion_.from.mRootNode)
            return takeRoot(step);
        if (const size_t tag = name.find(partTag); tag != std::string_view::npos && conversion_.format == "fbx")
            return takePart(step, name.substr(0, tag), name.substr(tag + partTag.size()));
        // In OBJ, these are groups that hold only vertices.
        if (conversion_.format == "obj" && from.mNumMeshes == 0 && name == "default")
            return step;
        return add(step, conversion_.displayName(from.mName), matrixOf(from.mTransformation));
    }

private:
    bool isAnimated(const aiNode& node) const { return animated_.contains(textOf(node.mName)); }

    Step takeRoot(const Step& step) {
        const aiNode& from = *step.placed.from;
        const Mat4 matrix = conversion_.source.replacesRoot ? Mat4(1) : matrixOf(from.mTransformation);
        const bool madeUp = conversion_.source.replacesRoot || conversion_.format == "obj" ||
                            conversion_.displayName(from.mName).empty();
        if (madeUp && from.mNumMeshes == 0 && matrix == Mat4(1) && !isAnimated(from))
            return step;
        return add(step, madeUp ? "" : conversion_.displayName(from.mName), matrix);
    }

    /// Parts that stand still are folded into the node that they belong to.
    Step takePart(Step step, std::string_view owner, std::string_view part) {
        const Mat4 matrix = matrixOf(step.placed.from->mTransformation);
        if (part.starts_with("Geometric")) {
            if (!part.ends_with("Inverse"))
                step.placed.geometric *= matrix;
        } else if (isAnimated(*step.placed.from)) {
            if (step.pending != Mat4(1))
                step.parent = addPlaced(nodes_, step.parent, fmt::format("{}_Pivot", owner),
                                        conversion_.frame.local(step.pending, !step.parent));
            step.pending = Mat4(1);
            step = add(step, fmt::format("{}_{}", owner, part), matrix);
        } else {
            step.pending *= matrix;
            // FBX applies the inverse of a post-rotation, as this matrix does. Assimp's keys apply the rotation itself.
            if (part == "PostRotation")
                step.placed.keyCorrection = glm::quat_cast(Mat3(matrix * matrix));
        }
        return step;
    }

    Step add(Step step, std::string name, const Mat4& matrix) {
        const aiNode& from = *step.placed.from;
        Mat4 own = step.pending * matrix;
        if (const auto offset = conversion_.offsets.find(&from); offset != conversion_.offsets.end())
            own *= translationMatrix(offset->second);
        own = conversion_.frame.local(own, !step.parent);
        // Keys replace the whole transform, so an animated node must not be split in two.
        if (isAnimated(from))
            own = Transform(own).trs().matrix();
        if (name.empty() && from.mNumMeshes > 0)
            name = conversion_.stem;

        step.placed.root = !step.parent;
        const NodeId node = step.placed.node = addPlaced(nodes_, step.parent, std::move(name), own);
        if (std::string extras = customProperties(from); !extras.empty())
            nodes_.editTraits(node).extras = std::move(extras);
        if (metadataOr(from.mMetaData, "Visibility", 1.0F) == 0)
            nodes_.editTraits(node).visible = false;
        conversion_.named[textOf(from.mName)].push_back(conversion_.placed.size());
        conversion_.placed.push_back(step.placed);
        return {.parent = node};
    }

    Conversion& conversion_;
    Nodes& nodes_;
    std::unordered_set<std::string_view> animated_;
};

} // namespace

const Placed* Conversion::find(std::string_view name) const {
    const auto found = named.find(name);
    return found == named.end() ? nullptr : &placed[found->second.front()];
}

std::string Conversion::displayName(const aiString& name) const {
    std::string text(textOf(name));
    if (const auto found = source.names.find(text); found != source.names.end())
        return found->second;
    const bool madeUp = text == "defaultobject" || text.starts_with("$dummy") || text.starts_with("$$$") ||
                        (text.starts_with('<') && text.ends_with('>') && !source.replacesRoot);
    std::ranges::replace(text, spaceInName, ' ');
    return madeUp ? "" : text;
}

void convertHierarchy(Conversion& conversion) {
    Builder builder(conversion);
    std::vector<Step> steps{{.placed = {conversion.from.mRootNode}}};
    while (!steps.empty()) {
        const aiNode& from = *steps.back().placed.from;
        Step below = builder.take(steps.back());
        steps.pop_back();
        for (size_t child = from.mNumChildren; child-- > 0;) {
            below.placed.from = from.mChildren[child];
            steps.push_back(below);
        }
    }
}

} // namespace scene::assimp
