#include "formats/conventions/input.h"
#include "formats/conventions/place.h"
#include "formats/dae/dae.h"
#include "formats/dae/meshes.h"
#include "formats/dae/optics.h"
#include "formats/dae/tree.h"
#include "libscene/base/parallel.h"
#include "libscene/edit/affine.h"

#include <algorithm>
#include <set>
#include <utility>

namespace scene::dae {
namespace {

bool drawsGeometry(Element element) {
    return is(element, "instance_geometry") || is(element, "instance_controller");
}

Element visualSceneOf(const Document& document, Notes& notes) {
    const std::vector<Element> all = document.all("library_visual_scenes", "visual_scene");
    if (all.empty() && !document.all("library_geometries", "geometry").empty())
        throw Error("it has geometry, but no <visual_scene> that shows any");
    const Element named = document.find(
        attributeOf(document.root().child("scene").child("instance_visual_scene"), "url"), "visual_scene");
    const Element shown = named || all.empty() ? named : all.front();
    for (const Element other : all)
        if (other != shown && other.child("node"))
            notes.add(Code::leftOut, "left out the scene '{}', which the file does not show", nameOf(other));
    return shown;
}

std::vector<Element> instancesIn(const Document& document, const Tree& tree) {
    std::vector<Element> instances;
    for (const Tree::Entry& entry : tree.entries())
        for (const Element child : entry.element)
            if (drawsGeometry(child) && !document.dangles(child))
                instances.push_back(child);
    return instances;
}

class Reader {
public:
    Reader(const Document& document, const Locator& locator, std::string stem, Notes& notes)
        : document_(document), stem_(std::move(stem)), notes_(notes), tree_(document, visualSceneOf(document, notes)),
          clips_(readClips(document, stem_, notes)),
          meshes_(document, scene_, locator, notes, instancesIn(document, tree_)) {
        for (const Clip& clip : clips_)
            writers_.emplace_back(scene_, clip.name);
    }

    Scene read() {
        followMotions();
        for (const Tree::Entry& entry : tree_.entries())
            addNode(entry);
        for (const Skinned& skinned : skinned_)
            addSkin(skinned);
        for (KeyWriter& writer : writers_)
            writer.finish();
        joinSkeletons(scene_, stem_);
        return std::move(scene_);
    }

private:
    /// What a node carries, and where in its space. A glTF node has room for one mesh, one camera and one light.
    struct Attachment {
        std::vector<Element> instances;
        Mat4 local{1};
    };

    struct Skinned {
        Element instance;
        /// A position in the tree.
        size_t owner = 0;
        NodeId node;
    };

    void followMotions() {
        for (const Clip& clip : clips_)
            for (const auto& [target, tracks] : clip.tracks)
                if (is(target.parent(), "node") && !is(target, "node"))
                    motions_.try_emplace(target.parent());
        std::vector<const Tree::Entry*> moving;
        std::set<Element> seen;
        for (const Tree::Entry& entry : tree_.entries())
            if (motions_.contains(entry.element) && seen.insert(entry.element).second)
                moving.push_back(&entry);
        parallelFor(moving.size(), 4, [&](size_t index) {
            const Tree::Entry& entry = *moving[index];
            motions_.at(entry.element).emplace(Stack(document_, entry.element, tree_.spaceOf(entry)), clips_);
        });
    }

    std::vector<Attachment> attachmentsOf(const Tree::Entry& entry) {
        std::vector<Attachment> attachments;
        std::optional<size_t> plain;
        for (const Element child : entry.element) {
            if (document_.dangles(child)) {
                notes_.add(Code::leftOut, "left out the instance of '{}', which is not in the file",
                           attributeOf(child, "url"));
                continue;
            }
            if (is(child, "instance_camera") || is(child, "instance_light"))
                attachments.push_back({{child}, Mat4(tree_.spaceOf(entry).axes)});
            if (!drawsGeometry(child) || meshes_.shapeOf(child).primitives.empty())
                continue;
            const Shape& shape = meshes_.shapeOf(child);
            const Mat4 local = translationMatrix(shape.binding ? Vec3(0) : shape.offset);
            const bool rigid = !shape.binding && shape.targetNames.empty();
            if (rigid && plain && attachments[*plain].local == local) {
                attachments[*plain].instances.push_back(child);
                continue;
            }
            plain = rigid ? attachments.size() : plain;
            attachments.push_back({{child}, local});
        }
        return attachments;
    }

    void addNode(const Tree::Entry& entry) {
        Nodes& nodes = scene_.nodes;
        const Element flag = extraOf(entry.element, "visibility");
        const bool blinks =
            flag && std::ranges::any_of(clips_, [&](const Clip& clip) { return clip.tracks.contains(flag); });
        const NodeId node = blinks ? addHideable(nodes) : nodes.add();
        const NodeId parent = entry.parent == Tree::none ? NodeId() : nodes_[entry.parent];
        nodes_.push_back(node);
        nodes.setName(node, nameOf(entry.element));
        if (flag.first_child() && !isOn(flag))
            nodes.editTraits(node).visible = false;
        for (size_t clip = 0; blinks && clip < clips_.size(); ++clip)
            animateVisibility(node, flag, clips_[clip], writers_[clip]);

        std::vector<Attachment> attachments = attachmentsOf(entry);
        if (const auto motion = motions_.find(entry.element); motion != motions_.end()) {
            motion->second->place(nodes, node, parent, writers_);
        } else {
            Mat4 local = Stack(document_, entry.element, tree_.spaceOf(entry)).atRest();
            // A leaf that no skin can follow needs no child to place its only attachment.
            if (attachments.size() == 1 && entry.end == nodes_.size() && attributeOf(entry.element, "type") != "JOINT")
                local *= std::exchange(attachments.front().local, Mat4(1));
            linkPlaced(nodes, node, parent, local);
        }
        for (const Attachment& attachment : attachments)
            attach(node, attachment);
    }

    void attach(NodeId owner, const Attachment& attachment) {
        Nodes& nodes = scene_.nodes;
        const Element first = attachment.instances.front();
        const auto carrier = [&](bool taken, const std::string& name) {
            return taken || attachment.local != Mat4(1) ? addPlaced(nodes, owner, name, attachment.local) : owner;
        };
        if (drawsGeometry(first)) {
            if (nodes.name(owner).empty())
                nodes.setName(owner, stem_);
            addMesh(carrier(static_cast<bool>(nodes.mesh(owner)), nameOf(meshes_.shapeOf(first).geometry)), attachment);
        } else if (is(first, "instance_camera")) {
            const Element element = document_.follow(first, "url", "camera");
            CameraId& camera = cameras_[element];
            camera = camera ? camera : scene_.cameras.add(readCamera(document_, element));
            nodes.editTraits(carrier(static_cast<bool>(nodes.traits(owner).camera), nodes.name(owner) + "_Orientation"))
                .camera = camera;
        } else if (const LightId light = lightFor(document_.follow(first, "url", "light"))) {
            nodes.editTraits(carrier(static_cast<bool>(nodes.traits(owner).light), nodes.name(owner) + "_Orientation"))
                .light = light;
        }
    }

    LightId lightFor(Element element) {
        const auto [entry, isNew] = lights_.try_emplace(element);
        if (const std::optional<Light> light = isNew ? readLight(document_, element) : std::nullopt)
            entry->second = scene_.lights.add(*light);
        else if (isNew)
            notes_.add(Code::leftOut, "left out the light '{}': glTF has no ambient or area lights", nameOf(element));
        return entry->second;
    }

    void addMesh(NodeId node, const Attachment& attachment) {
        const Shape& shape = meshes_.shapeOf(attachment.instances.front());
        scene_.nodes.setMesh(node, meshes_.meshOf(attachment.instances));
        for (size_t clip = 0; shape.weights.source && clip < clips_.size(); ++clip)
            animateWeights(node, shape.weights, clips_[clip], writers_[clip]);
        if (shape.binding)
            skinned_.push_back({attachment.instances.front(), nodes_.size() - 1, node});
    }

    Mat4 worldOf(NodeId node) const {
        Mat4 world(1);
        for (; node; node = scene_.nodes.parent(node))
            world = scene_.nodes.local(node).matrix() * world;
        return world;
    }

    /// What no joint moves stays where it was bound, and follows the mesh's own node from there.
    void addSkin(const Skinned& skinned) {
        const Shape& shape = meshes_.shapeOf(skinned.instance);
        std::vector<size_t> places = tree_.jointsOf(*shape.binding, skinned.instance, skinned.owner);
        if (shape.staysPartly)
            places.push_back(Tree::none);
        const Mat4 world = worldOf(skinned.node);
        // Since version 2.80, Blender's bind shape starts from the mesh's parent.
        const Mat4 shapeFromMesh =
            (document_.blenderVersion() >= 2.8 ? world : Mat4(1)) * translationMatrix(shape.offset);
        Joints joints;
        std::set<NodeId> taken;
        for (size_t index = 0; index < places.size(); ++index) {
            const bool found = places[index] != Tree::none;
            if (!found && index < shape.binding->joints.size())
                notes_.add(Code::leftOut, "left out the bone '{}', which is no node", shape.binding->joints[index]);
            NodeId joint = found ? nodes_[places[index]] : skinned.node;
            const Mat4 inverseBind = found ? shape.binding->inverseBinds[index] : inverseOf(world).value_or(Mat4(1));
            // Instances share their vertices' joint numbers, and glTF lists a node only once.
            if (!taken.insert(joint).second)
                joint = addPlaced(scene_.nodes, joint, "", Mat4(1));
            joints.add(joint, inverseBind * shapeFromMesh);
        }
        scene_.nodes.editTraits(skinned.node).skin = joints.finish(scene_);
    }

    const Document& document_;
    std::string stem_;
    Notes& notes_;
    Scene scene_ = emptyScene();
    Tree tree_;
    std::vector<Clip> clips_;
    Meshes meshes_;
    /// One for each clip.
    std::vector<KeyWriter> writers_;
    /// One for each of the tree's entries.
    std::vector<NodeId> nodes_;
    std::map<Element, std::optional<Motion>> motions_;
    std::map<Element, CameraId> cameras_;
    std::map<Element, LightId> lights_;
    std::vector<Skinned> skinned_;
};

} // namespace

Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    const Document document(bytes, options, notes);
    const Locator locator(path, options.access);
    return Reader(document, locator, stemOf(path), notes).read();
}

} // namespace scene::dae
