#include "formats/hoverware/hoverware.h"

#include "formats/conventions/axes.h"
#include "formats/conventions/place.h"
#include "formats/hoverware/meshes.h"
#include "formats/hoverware/parser.h"
#include "libscene/edit/graft.h"
#include "libscene/query/collect.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <unordered_map>

namespace scene::hoverware {
namespace {

/// Throws Error if an object lies under itself, or if all uses together make too many nodes.
void checkExpansion(const Object& top) {
    struct Step {
        const Object* object;
        size_t nextChild = 0;
        size_t count = 1;
    };
    // Zero while an object is on the path.
    std::unordered_map<const Object*, size_t> counts;
    std::vector<Step> path{{&top}};
    while (!path.empty()) {
        Step& step = path.back();
        if (step.count > scene::limits::copiedNodes)
            throw Error(Code::pastLimit, At("{}", step.object->place), "expands past the limit of {} nodes",
                        scene::limits::copiedNodes);
        if (step.nextChild == step.object->children.size()) {
            counts[step.object] = step.count;
            path.pop_back();
            continue;
        }
        const Object* child = step.object->children[step.nextChild];
        if (const auto [known, isNew] = counts.try_emplace(child); isNew) {
            path.push_back({child, 0, 1 + (child->foreign ? child->foreign->nodes.size() : 0)});
        } else if (known->second == 0) {
            throw Error(At("{}", child->place), "'{}' contains itself", child->name);
        } else {
            step.count += known->second;
            ++step.nextChild;
        }
    }
}

Mat4 placementOf(const Orient& orient) {
    const Vec3 angles = glm::radians(orient.rotate);
    const Quat turn = glm::angleAxis(-angles.z, Vec3(0, 0, 1)) * glm::angleAxis(angles.y, Vec3(0, 1, 0)) *
                      glm::angleAxis(angles.x, Vec3(1, 0, 0));
    return Trs{orient.position * Vec3(1, 1, -1), turn, orient.scale}.matrix();
}

Mat4 childMatrix(const Object& group, size_t child) {
    Mat4 matrix(1);
    if (child >= group.matrices.size() / 16)
        return matrix;
    for (int column = 0; column < 4; ++column)
        for (int row = 0; row < 3; ++row)
            matrix[column][row] = group.matrices[16 * child + static_cast<size_t>(4 * column + row)] *
                                  ((row == 2) == (column == 2) ? 1 : -1);
    return matrix;
}

/// HoverWare scores 50 for a sphere that fills the view, and never as much as 100.
CoverageRange rangeOf(const Object& group, size_t child) {
    constexpr double fullView = 50;
    constexpr double highest = 99.999;
    if (child >= group.ranges.size() / 2)
        return {};
    const double min = std::max(0.0, group.ranges[2 * child]);
    const double max = group.ranges[2 * child + 1];
    if (min > highest || max <= min)
        return {0, 0};
    return {min / fullView, max > highest ? infinity : max / fullView};
}

class Builder {
public:
    explicit Builder(Notes& notes) : meshes_(scene_, notes) {}

    Scene build(const Object& top, const Mat4& worldFromFile) {
        addChildren({&top, NodeId(), false}, worldFromFile);
        while (!waiting_.empty()) {
            addChildren(waiting_.front(), Mat4(1));
            waiting_.pop_front();
        }
        return std::move(scene_);
    }

private:
    struct Use {
        const Object* object;
        NodeId node;
        bool mirrored;
    };
    struct Level {
        NodeId node;
        CoverageRange range;
    };

    void addChildren(const Use& parent, const Mat4& above) {
        const Object& group = *parent.object;
        std::vector<Level> levels;
        for (size_t index = 0; index < group.children.size(); ++index) {
            const Object& child = *group.children[index];
            if (!child.isDrawn())
                continue;
            add(child, parent, above * childMatrix(group, index) * placementOf(child.orient));
            if (!group.ranges.empty())
                levels.push_back({scene_.nodes.lastChild(parent.node), rangeOf(group, index)});
        }
        // HoverWare cannot measure a group that has a child without bounds, and then draws every child.
        const auto isUnbounded = [](const Object* child) {
            return child->kind == Class::surface || child->kind == Class::orient;
        };
        if (std::ranges::none_of(group.children, isUnbounded))
            setLevels(std::move(levels));
    }

    void add(const Object& object, const Use& parent, const Mat4& local) {
        Nodes& nodes = scene_.nodes;
        const Use use{&object, addPlaced(nodes, parent.node, object.name, local),
                      parent.mirrored != (glm::determinant(local) < 0)};
        if (object.appearance.invisible)
            nodes.editTraits(use.node).visible = false;
        if (object.appearance.visibility != fullMask)
            nodes.editTraits(use.node).mask = object.appearance.visibility;
        if (object.isShape())
            nodes.setMesh(use.node, meshes_.of(object, use.mirrored));
        else if (object.foreign)
            addForeign(object, use.node);
        else
            waiting_.push_back(use);
    }

    /// Ranges that follow one another from the closest view become detail levels, which other programs know too.
    void setLevels(std::vector<Level> levels) {
        std::ranges::stable_sort(levels, std::greater(), [](const Level& level) { return level.range.min; });
        bool ladder = levels.size() > 1;
        double upper = infinity;
        for (const Level& level : levels)
            ladder =
                ladder && level.range.max == std::exchange(upper, level.range.min) && level.range.min < level.range.max;
        for (const Level& level : levels) {
            if (!ladder) {
                scene_.nodes.editTraits(level.node).range = level.range;
                continue;
            }
            NodeTraits& finest = scene_.nodes.editTraits(levels.front().node);
            finest.levelCoverage.push_back(level.range.min);
            if (level.node != levels.front().node) {
                finest.levels.push_back(level.node);
                scene_.nodes.unlink(level.node);
            }
        }
    }

    /// Further uses of a file share its meshes, unless they need skins, animations or levels of their own.
    void addForeign(const Object& file, NodeId parent) {
        const Scene& from = *file.foreign;
        if (const auto first = firstCopies_.find(&from); first != firstCopies_.end()) {
            copyNodes(first->second, parent);
            return;
        }
        std::vector<NodeId> roots;
        try {
            roots = Grafter(from).copyBranches(scene_, from.nodes.roots().toVector());
        } catch (const Error& error) {
            throw error.within(file.place);
        }
        for (const NodeId root : roots)
            scene_.nodes.link(root, parent);
        std::vector<NodeId> copied = collectNodes(scene_.nodes, roots);
        const auto hasLevels = [&](NodeId node) { return !scene_.nodes.traits(node).levels.empty(); };
        if (from.skins.empty() && from.animations.empty() && std::ranges::none_of(copied, hasLevels))
            firstCopies_[&from] = std::move(copied);
    }

    void copyNodes(const std::vector<NodeId>& originals, NodeId parent) {
        Nodes& nodes = scene_.nodes;
        std::unordered_map<NodeId, NodeId> copies;
        for (const NodeId original : originals) {
            const NodeId copy = copies[original] = nodes.addCopy(nodes, original);
            const auto above = copies.find(nodes.parent(original));
            nodes.link(copy, above == copies.end() ? parent : above->second);
        }
    }

    Scene scene_ = emptyScene();
    Meshes meshes_;
    std::deque<Use> waiting_;
    std::unordered_map<const Scene*, std::vector<NodeId>> firstCopies_;
};

} // namespace

Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    const Definitions definitions = parse(asText(bytes), path, options, notes);
    const Object top{.place = "the file", .children = definitions.topLevel};
    checkExpansion(top);
    // The file's +Z is our -Z.
    const Mat3 axes = options.up == 'z' ? glm::transpose(yUpFrom('z')) : yUpFrom(options.up.value_or('y'));
    return Builder(notes).build(top, Mat4(axes * options.units.value_or(1)));
}

} // namespace scene::hoverware
