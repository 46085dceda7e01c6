#pragma once

#include "libscene/core/mesh.h"
#include "libscene/core/table.h"
#include "libscene/core/transform.h"

#include <span>
#include <string>
#include <string_view>

namespace scene {

/// A child is drawn when min <= coverage < max. Coverage is the projected diameter of the group's bounding sphere
/// over the viewport's height.
struct CoverageRange {
    double min = 0;
    double max = infinity;
    bool operator==(const CoverageRange&) const = default;
};

inline constexpr uint32_t fullMask = UINT32_MAX;

/// What only some nodes carry.
struct NodeTraits {
    CameraId camera;
    LightId light;
    SkinId skin;
    std::vector<EmitterId> emitters;
    /// Morph weights that override the mesh's.
    std::vector<double> weights;
    /// TRANSLATION, ROTATION, SCALE and custom values for each copy of the mesh. Empty for one plain copy.
    Attributes instances;

    bool visible = true;
    /// Whether a viewer lets its user pick, and point at, this node and those below it.
    bool selectable = true;
    bool hoverable = true;
    uint32_t mask = fullMask;
    bool optimize = false;
    /// The material for geometry at or below this node that has none of its own.
    MaterialId material;
    /// Coarser stand-ins, finest first: loose nodes, each of which replaces this whole node, transform included.
    std::vector<NodeId> levels;
    /// Level i (0 is this node) is drawn down to coverage `levelCoverage[i]`; below the last, nothing is. May be empty.
    std::vector<double> levelCoverage;
    /// When this node is drawn among its siblings, by the coverage of its parent. The default is always.
    CoverageRange range;
    /// The operation that made this node, so that a second run can replace its work. Empty for the user's nodes.
    std::string madeBy;

    /// The user's own extras, as JSON text that libscene only carries. Empty for none.
    std::string extras;
    /// Whether the source holds extensions that are not described here.
    bool foreign = false;
    Pin pin;

    /// What is left of these in a node that stays only for the sake of others: what it hands down, and its pin.
    NodeTraits bare() const {
        return {.visible = visible, .selectable = selectable, .hoverable = hoverable, .mask = mask, .pin = pin};
    }
    bool operator==(const NodeTraits&) const = default;
};

/// The nodes' own data, one row for each node, as a reader fills it.
struct NodeColumns {
    explicit NodeColumns(size_t count = 0);

    std::vector<std::string> names;
    std::vector<Transform> locals;
    std::vector<MeshId> meshes;
    /// Null for a node that holds nothing but a name, a transform, a mesh and children.
    std::vector<std::shared_ptr<NodeTraits>> traits;
    std::vector<std::string_view> sources;
};

/// The hierarchy. A node is a child, a root of the current stage, or loose: a root of another stage, a detail level,
/// or unused. These are the raw constant-time links and values; libscene/edit has the operations that also keep world
/// positions, skins, animations and other stages right.
class Nodes {
public:
    /// A list of siblings, for range-based loops. Do not relink them while it runs.
    struct Siblings {
        struct Iterator {
            const Nodes* nodes;
            NodeId node;
            NodeId operator*() const { return node; }
            void operator++() { node = nodes->nextSibling(node); }
            bool operator==(const Iterator& other) const { return node == other.node; }
        };
        Iterator first;
        Iterator begin() const { return first; }
        Iterator end() const { return {first.nodes, NodeId()}; }
        std::vector<NodeId> toVector() const;
    };

    Nodes() = default;
    /// Loose nodes as read from a file. Link them, then call `markUnchanged`.
    explicit Nodes(NodeColumns columns);

    size_t size() const { return links_.size(); }
    /// Every id, removed ones too.
    IdRange<NodeId> ids() const { return {size()}; }
    void reserve(size_t count);

    NodeId parent(NodeId node) const { return links_[node.index].parent; }
    NodeId firstChild(NodeId node) const { return links_[node.index].children.first; }
    NodeId lastChild(NodeId node) const { return links_[node.index].children.last; }
    NodeId nextSibling(NodeId node) const { return links_[node.index].next; }
    NodeId previousSibling(NodeId node) const { return links_[node.index].previous; }
    Siblings children(NodeId node) const { return {{this, firstChild(node)}}; }
    /// The roots of the current stage. They are siblings of each other.
    Siblings roots() const { return {{this, roots_.first}}; }
    bool loose(NodeId node) const { return !parent(node) && !previousSibling(node) && roots_.first != node; }
    bool removed(NodeId node) const { return state(node) == RowState::removed; }
    RowState state(NodeId node) const { return states_[node.index]; }

    const std::string& name(NodeId node) const { return columns_.names[node.index]; }
    const Transform& local(NodeId node) const { return columns_.locals[node.index]; }
    MeshId mesh(NodeId node) const { return columns_.meshes[node.index]; }
    /// False if `traits` are certainly the defaults and the source holds nothing else.
    bool hasTraits(NodeId node) const { return columns_.traits[node.index] != nullptr; }
    const NodeTraits& traits(NodeId node) const { return hasTraits(node) ? *columns_.traits[node.index] : noTraits; }
    std::string_view source(NodeId node) const { return columns_.sources[node.index]; }
    /// For messages: `'wheel' (#12)`, or `#12` without a name.
    std::string describe(NodeId node) const;

    /// A new loose node.
    NodeId add(std::string name = {}, const Transform& local = {}, MeshId mesh = {});
    /// A loose copy of a node of `from` (which may be this), with all that it carries but without its children.
    NodeId addCopy(const Nodes& from, NodeId node);
    /// Moves `node` to be a child of `parent`, or a root if `parent` is none: before the sibling `before`, or last.
    /// `parent` must not lie under `node`; a cycle is reported by the next `Order`.
    void link(NodeId node, NodeId parent, NodeId before = {});
    /// Makes `node` loose.
    void unlink(NodeId node);
    /// Unlinks one node, which has no children left, and marks it removed.
    void remove(NodeId node);

    void setName(NodeId node, std::string name);
    void setLocal(NodeId node, const Transform& local);
    void setMesh(NodeId node, MeshId mesh);
    NodeTraits& editTraits(NodeId node);
    /// Leaves the node's state as it is, since a pin is never written.
    Pin& editPin(NodeId node);
    /// Drops the mesh, the traits and whatever else the source holds. The name, transform and links stay.
    void makeBare(NodeId node);
    /// Declares that every node equals its source.
    void markUnchanged();

    /// Whether nodes have come or gone or changed what they carry, so that a writer must look for what is still used.
    bool usesChanged() const { return usesChanged_; }
    const Revision& linkRevision() const { return linkRevision_; }
    /// Advances on every edit.
    const Revision& revision() const { return revision_; }

private:
    struct Ends {
        NodeId first, last;
    };
    struct Links {
        NodeId parent, previous, next;
        Ends children;
    };

    Ends& listOf(NodeId parent) { return parent ? links_[parent.index].children : roots_; }
    NodeTraits& ownTraits(NodeId node);
    void touch(NodeId node);

    static const NodeTraits noTraits;
    NodeColumns columns_;
    std::vector<Links> links_;
    std::vector<RowState> states_;
    Ends roots_;
    bool usesChanged_ = false;
    Revision linkRevision_;
    Revision revision_;
};

/// Links from a parent array: node `i` becomes the last child of `parents[i]`, or a root where that is none.
/// Throws Error, naming a node, on a cycle or an id out of range.
void linkFromParents(Nodes& nodes, std::span<const NodeId> parents);

} // namespace scene
