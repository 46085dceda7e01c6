#include "formats/gltf/hints.h"

#include "libscene/base/json_edit.h"
#include "libscene/core/gltf/node_json.h"
#include "libscene/core/gltf/references.h"
#include "libscene/query/accessor.h"

#include <algorithm>

namespace scene::gltf {
namespace {

using enum Dependency;

bool sameOrder(const Scene& scene, const Primitive& a, const Primitive& b) {
    const auto vertices = [&](const Primitive& primitive) {
        return primitive.attributes.empty() ? 0 : scene.accessors[primitive.attributes.front().accessor].count;
    };
    return a.mode == b.mode && vertices(a) == vertices(b) &&
           (a.indices == b.indices ||
            (a.indices && b.indices &&
             std::ranges::equal(readIntegers(scene, a.indices), readIntegers(scene, b.indices))));
}

/// What has changed in a mesh since it was read.
Dependency changesOf(const Scene& scene, MeshId id, JsonParser& parser) {
    const Mesh& mesh = scene.meshes[id];
    if (scene.meshes.state(id) != RowState::edited || mesh.source.empty())
        return none;
    const Mesh old = readRow<Mesh>(parser.parse(mesh.source), {});
    if (old.primitives.size() != mesh.primitives.size())
        return vertexOrder | vertexData | primitives;
    Dependency changes = none;
    for (size_t index = 0; index < mesh.primitives.size(); ++index) {
        const Primitive& before = old.primitives[index];
        const Primitive& now = mesh.primitives[index];
        const auto positions = [](const Primitive& of) { return findAttribute(of.attributes, "POSITION"); };
        changes = changes | (sameOrder(scene, before, now) ? none : vertexOrder) |
                  (positions(before) == positions(now) && before.indices == now.indices ? none : vertexData) |
                  (before.attributes == now.attributes && before.material == now.material ? none : primitives);
    }
    return changes;
}

bool hasMoved(const Nodes& nodes, NodeId node, const Context& context, JsonParser& parser) {
    if (nodes.state(node) == RowState::unchanged)
        return false;
    if (nodes.removed(node) || nodes.source(node).empty())
        return true;
    NodeRow old;
    readNode(parser.parse(nodes.source(node)), context, old);
    return old.local.matrix() != nodes.local(node).matrix() || old.mesh != nodes.mesh(node) ||
           old.children != nodes.children(node).toVector() ||
           (old.traits && old.traits->instances != nodes.traits(node).instances);
}

/// What has changed in the current stage. The others never do.
Dependency changesOfStage(const Scene& scene, const Context& context, JsonParser& parser) {
    Dependency changes = rootsOf(scene, scene.stage) == scene.stages[scene.stage].roots ? none : hierarchy;
    for (const NodeId node : scene.nodes.ids())
        if (changes == none && hasMoved(scene.nodes, node, context, parser))
            changes = hierarchy | origin;
    for (const MeshId mesh : scene.meshes.ids())
        changes = changes | changesOf(scene, mesh, parser);
    return changes;
}

/// Whether the only root is the first node, and has no transform.
bool hasSingleRoot(const Scene& scene) {
    const std::vector<NodeId> roots = rootsOf(scene, scene.stage);
    NodeId first(0);
    while (scene.pinningExtensions.empty() && first.index < scene.nodes.size() && scene.nodes.removed(first))
        ++first.index;
    return roots == std::vector{first} && scene.nodes.local(first).matrix() == Mat4(1);
}

class Search {
public:
    Search(const Scene& scene, const Context& context) : scene_(scene), context_(context) {}

    void checkMesh(MeshId id) {
        const Mesh& mesh = scene_.meshes[id];
        const Dependency changes = mesh.pin ? changesOf(scene_, id, parser_) : none;
        if (overlap(changes, vertexOrder) && !mesh.pin.orderFixedBy.empty())
            throw Error("mesh '{0}' would get other vertices, but {1} may depend on their order; leave the mesh out, "
                        "or use --drop-extension {1}",
                        mesh.name, mesh.pin.orderFixedBy);
        if (overlap(changes, vertexData))
            for (const ExtensionUse& use : findMentions(Kind::mesh, parser_.parse(mesh.source)).extensions)
                if (use.description->standing == Standing::data && overlap(use.dependencies(), vertexData))
                    throw Error("mesh '{0}' would get another shape, but {1} describes the one that it has; leave the "
                                "mesh out, or use --drop-extension {1}",
                                mesh.name, use.name);
        dropHints({Kind::mesh, id.index}, changes);
    }

    void checkStage() {
        const NameSet declared = declaredExtensions(scene_);
        const auto describesStage = [](const std::string& name) {
            const Extension& extension = extensionNamed(name);
            return extension.standing == Standing::hint && overlap(extension.dependencies, hierarchy);
        };
        const bool rootChanged = declared.contains(singleRootExtension) && !hasSingleRoot(scene_);
        if (!rootChanged && std::ranges::none_of(declared, describesStage))
            return;
        const Dependency changes = changesOfStage(scene_, context_, parser_);
        dropHints({Kind::stage, scene_.stage.index}, changes);
        if (rootChanged && overlap(changes, hierarchy))
            names.insert(*found.declarations.emplace(singleRootExtension).first);
    }

    StaleHints found;
    NameSet names;

private:
    void dropHints(Address address, Dependency changes) {
        if (changes == none)
            return;
        std::string scratch;
        const std::string_view text = currentText(scene_, address, context_, scratch);
        for (const Json& use : parser_.parse(text)["extensions"]) {
            const Extension& extension = extensionNamed(use.key());
            if (extension.standing != Standing::hint || !overlap(extension.dependencies, changes))
                continue;
            std::string& rest = found.texts.try_emplace(address, text).first->second;
            rest = withMember(rest, std::array<std::string_view, 2>{"extensions", use.key()}, "");
            names.emplace(use.key());
        }
    }

    const Scene& scene_;
    const Context& context_;
    JsonParser parser_;
};

} // namespace

StaleHints findStaleHints(const Scene& scene, const Context& context, Notes& notes) {
    Search search(scene, context);
    for (const MeshId mesh : scene.meshes.ids())
        search.checkMesh(mesh);
    if (scene.stage)
        search.checkStage();
    for (const std::string& name : search.names)
        notes.add(Code::leftOut, "removed {} where this edit made it untrue", name);
    return std::move(search.found);
}

} // namespace scene::gltf
