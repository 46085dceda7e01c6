#include "libscene/query/traverse.h"

#include "libscene/base/limits.h"
#include "libscene/query/finite.h"

#include <algorithm>

namespace scene {
namespace {

class Traversal {
public:
    Traversal(const Pose& pose, const Display& display, const Visitor& visit)
        : pose_(pose), nodes_(pose.scene().nodes), display_(display), visit_(visit) {}

    /// False if the visitor said to stop.
    bool run(NodeId branch) {
        if (!display_.showHidden && !pose_.shown(branch, display_.mask))
            return true;
        if (!enter(branch))
            return false;
        while (!groups_.empty()) {
            const NodeId child = groups_.back().nextChild;
            if (!child) {
                groups_.pop_back();
                continue;
            }
            groups_.back().nextChild = nodes_.nextSibling(child);
            if (isShown(child) && isInRange(child) && !enter(child))
                return false;
        }
        return true;
    }

private:
    /// A node whose children are being visited.
    struct Group {
        NodeId node;
        NodeId nextChild;
        /// Within a detail level, which several nodes may share, world matrices come from the path that led here.
        bool inLevel = false;
        std::optional<double> coverage;
    };

    uint32_t depth() const { return static_cast<uint32_t>(groups_.size()); }

    bool isShown(NodeId node) const {
        return display_.showHidden ||
               (pose_.visible(node) && (nodes_.traits(node).mask & display_.mask) == display_.mask);
    }

    bool isInRange(NodeId child) {
        const CoverageRange& range = nodes_.traits(child).range;
        if (range == CoverageRange())
            return true;
        Group& group = groups_.back();
        if (!group.coverage)
            group.coverage =
                display_.coverage ? coverageOf({group.node, groupWorld(), depth() - 1}) : coverageAtLevel(group.node);
        return range.min <= *group.coverage && *group.coverage < range.max;
    }

    /// Finite, so that it lies inside a range without an upper end.
    double coverageOf(const Visit& visit) const {
        return std::min(display_.coverage(visit), std::numeric_limits<double>::max());
    }

    /// Without a viewer, the levels of a group with ranges are where those begin, from the highest down.
    double coverageAtLevel(NodeId group) const {
        std::vector<double> starts;
        for (const NodeId child : nodes_.children(group))
            if (nodes_.traits(child).range != CoverageRange())
                starts.push_back(nodes_.traits(child).range.min);
        std::sort(starts.begin(), starts.end(), std::greater());
        starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
        return starts[std::min(display_.level, starts.size() - 1)];
    }

    /// The node itself, one of its levels, or none if it is too small to draw.
    NodeId chooseLevel(const Visit& visit) const {
        const NodeTraits& traits = nodes_.traits(visit.node);
        size_t level = display_.level;
        if (display_.coverage) {
            const double coverage = coverageOf(visit);
            const std::vector<double>& floors = traits.levelCoverage;
            level = std::find_if(floors.begin(), floors.end(), [&](double floor) { return coverage >= floor; }) -
                    floors.begin();
            if (level == floors.size() && level > traits.levels.size())
                return {};
        }
        return level == 0 ? visit.node : traits.levels[std::min(level, traits.levels.size()) - 1];
    }

    const Mat4& groupWorld() const {
        return groups_.back().inLevel ? levelWorlds_[depth() - 1] : pose_.world(groups_.back().node);
    }

    const Mat4& placeInLevel(NodeId node, NodeId inPlaceOf) {
        const Mat4 above = groups_.empty() ? pose_.worldAbove(inPlaceOf) : groupWorld();
        levelWorlds_.resize(std::max<size_t>(levelWorlds_.size(), depth() + 1));
        return levelWorlds_[depth()] = finiteWorld(nodes_, node, above * pose_.local(node));
    }

    bool enter(NodeId node) {
        if (++entered_ > limits::expandedNodes)
            throw Error(Code::pastLimit, "shared detail levels expand past the limit of {} nodes",
                        limits::expandedNodes);
        bool inLevel = !groups_.empty() && groups_.back().inLevel;
        const Mat4* world = inLevel ? &placeInLevel(node, node) : &pose_.world(node);
        if (!nodes_.traits(node).levels.empty()) {
            const NodeId level = chooseLevel({node, *world, depth()});
            if (!level || !isShown(level))
                return true;
            if (level != node) {
                world = &placeInLevel(level, node);
                inLevel = true;
                node = level;
            }
        }
        const Directive directive = visit_({node, *world, depth()});
        if (directive == Directive::proceed && nodes_.firstChild(node))
            groups_.push_back({node, nodes_.firstChild(node), inLevel});
        return directive != Directive::stop;
    }

    const Pose& pose_;
    const Nodes& nodes_;
    const Display& display_;
    const Visitor& visit_;
    std::vector<Group> groups_;
    std::vector<Mat4> levelWorlds_;
    size_t entered_ = 0;
};

} // namespace

void traverse(const Pose& pose, std::span<const NodeId> branches, const Display& display, const Visitor& visit) {
    Traversal traversal(pose, display, visit);
    for (const NodeId branch : branches)
        if (!traversal.run(branch))
            return;
}

void traverse(const Pose& pose, const Display& display, const Visitor& visit) {
    traverse(pose, pose.scene().nodes.roots().toVector(), display, visit);
}

} // namespace scene
