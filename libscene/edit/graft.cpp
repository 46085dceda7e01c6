#include "libscene/edit/graft.h"

#include "libscene/base/json_edit.h"
#include "libscene/core/gltf/header.h"
#include "libscene/core/gltf/node_json.h"
#include "libscene/core/gltf/objects.h"
#include "libscene/core/gltf/references.h"
#include "libscene/query/order.h"

#include <map>
#include <ranges>
#include <unordered_set>

namespace scene {

using namespace gltf;

namespace {

/// What a stage says of every part of it: not its roots, its own sounds or a summary of the whole.
std::string stageForParts(std::string_view source) {
    JsonParser parser;
    std::string text = withMember(source, "nodes", "");
    for (const Json& use : parser.parse(source)["extensions"])
        if (use.key() == "KHR_audio_emitter" || extensionNamed(use.key()).standing == Standing::hint)
            text = withMember(text, std::to_array<std::string_view>({"extensions", use.key()}), "");
    return parser.parse(text).size() > 0 ? text : "";
}

} // namespace

/// What is worked out once about the source, so that each copy costs only its own size.
class Grafter::Index {
public:
    explicit Index(const Scene& source)
        : from(source), context(source), order(source.nodes), header(headerText(source)),
          positionUses(source.accessors.size()) {
        for (const MeshId mesh : from.meshes.ids())
            for (const Primitive& primitive : from.meshes[mesh].primitives)
                if (const AccessorId positions = findAttribute(primitive.attributes, "POSITION"))
                    ++positionUses[positions.index];
        if (from.stage)
            stage = stageForParts(from.stages[from.stage].source);
        for (const AnimationId id : from.animations.ids()) {
            Animation& animation = animations.emplace_back(from.animations[id]);
            const std::string shell = withMember(withMember(animation.source, "channels", ""), "samplers", "");
            animation.source = keepText(texts_, shell);
            for (uint32_t channel = 0; channel < animation.channels.size() && !from.animations.removed(id); ++channel)
                if (const auto target = targetOf(animation.channels[channel]))
                    channelsOf.emplace(*target, std::pair(id, channel));
        }
    }

    class Copy;

    const Scene& from;
    Context context;
    Order order;
    std::string header;
    /// Empty if a part's stage has nothing to take over.
    std::string stage;
    /// By accessor index: how many primitives have it as their positions.
    std::vector<uint32_t> positionUses;
    /// With sources that leave out the channels.
    std::vector<Animation> animations;
    std::multimap<Address, std::pair<AnimationId, uint32_t>> channelsOf;

private:
    Scene texts_;
};

/// One copy: find all that is needed, give it new indices in the old order, and store its remapped text.
class Grafter::Index::Copy {
public:
    Copy(const Index& index, Scene& into) : index_(index), from_(index.from), into_(into) {}

    void need(Address address) {
        if (address.kind == Kind::node)
            needBare(NodeId(address.index));
        else if (address.kind != Kind::stage && needed_[address.kind].emplace(address.index, 0).second)
            pending_.push_back(address);
    }

    void needBranch(NodeId root) {
        if (whole_.contains(root))
            return;
        needBare(root);
        for (const NodeId node : index_.order.branch(root)) {
            needed_[Kind::node].emplace(node.index, 0);
            if (whole_.insert(node).second)
                pending_.push_back({Kind::node, node.index});
        }
    }

    void needAllOf(Kind kind, std::string_view text) {
        const Mentions mentions = findMentions(kind, parser_.parse(text));
        for (const Reference& reference : mentions.references) {
            const bool onlyNamed = reference.extension && reference.extension->dependencies != Dependency::none;
            if (kind == Kind::node && reference.target.kind == Kind::node && !onlyNamed)
                needBranch(NodeId(reference.target.index));
            else
                need(reference.target);
        }
        for (const ExtensionUse& extension : mentions.extensions)
            needExtension(extension, mentions);
    }

    /// Those extensions at the top of the file that are, or may be, about its nodes.
    void needExtensionsOfHeader() {
        const Mentions mentions = findMentions(Kind::root, parser_.parse(index_.header));
        for (const ExtensionUse& extension : mentions.extensions)
            if (overlap(extension.dependencies(), Dependency::hierarchy) || !extension.known)
                needExtension(extension, mentions);
    }

    void run() {
        gather();
        number();
        checkUnknownNumbers();
        checkPositions();
        for (const Kind kind : allKinds)
            if (kind != Kind::node)
                for (const uint32_t old : sorted_[kind])
                    if (newIndex({kind, old}) == countOf(into_, kind))
                        copyObject({kind, old});
        copyNodes();
        for (const auto& [id, text] : animationTexts_)
            copyAnimation(text);
        copyExtensionData();
        markMeshesLeftBehind();
    }

    uint32_t newIndex(Address old) const { return needed_[old.kind].at(old.index); }

    std::string remapped(Kind kind, std::string_view text) {
        const Json& object = parser_.parse(text);
        return remap(object, findMentions(kind, object), [&](Address old) { return newIndex(old); });
    }

private:
    void needBare(NodeId node) {
        for (; node && needed_[Kind::node].emplace(node.index, 0).second; node = from_.nodes.parent(node))
            if (const MaterialId inherited = from_.nodes.traits(node).material)
                need({Kind::material, inherited.index});
    }

    void needExtension(const ExtensionUse& extension, const Mentions& mentions) {
        extensions_.emplace(extension.name);
        if (extension.known)
            return;
        if (std::ranges::count(into_.pinningExtensions, extension.name) == 0)
            into_.pinningExtensions.emplace_back(extension.name);
        for (const uint32_t number : unexplainedIndices(extension, mentions.references))
            unknownNumbers_.emplace(number, extension.name);
    }

    bool keepsIndex(Address old) const {
        if (old.kind == Kind::animation)
            return ownAnimations_ == 0 && animationTexts_.size() == from_.animations.size();
        const auto found = needed_[old.kind].find(old.index);
        return found != needed_[old.kind].end() && found->second == old.index;
    }

    /// A number in an unknown extension cannot be renumbered, so whatever it might mean must keep its index.
    void checkUnknownNumbers() const {
        for (const auto& [number, extension] : unknownNumbers_)
            for (const Kind kind : allKinds)
                if (kind != Kind::stage && kind != Kind::buffer && number < countOf(from_, kind) &&
                    !keepsIndex({kind, number}))
                    throw Error("the number {0} in the unknown extension {1} may mean {2}, and cannot follow that into "
                                "another file; use --drop-extension {1}",
                                number, extension, pointerOf({kind, number}));
    }

    void checkPositions() {
        const Mentions mentions = findMentions(Kind::root, parser_.parse(extensionData_));
        for (const ExtensionUse& extension : mentions.extensions)
            for (const Binding& binding : mentions.bindings)
                if (binding.positional && extension.contains(binding.part) && countOf(into_, binding.target.kind) > 0)
                    throw Error("{0} describes the file's materials by their order, which another file with materials "
                                "would upset; swap the two files, or use --drop-extension {0}",
                                extension.name);
    }

    /// What the copied extensions keep at the top of the file, such as a metadata schema or an avatar's bones.
    void gatherExtensionData() {
        if (!needed_[Kind::propertyTable].empty())
            extensions_.emplace("EXT_structural_metadata");
        for (const Json& data : parser_.parse(index_.header)["extensions"])
            if (extensions_.contains(data.key()))
                extensionData_ = withMember(extensionData_, std::to_array<std::string_view>({"extensions", data.key()}),
                                            data.text());
        if (extensionData_.empty())
            return;
        const auto staysBehind = [&](const Binding& binding) {
            const auto [kind, index] = binding.target;
            return !needed_[kind].contains(index) || (binding.needsMesh && !whole_.contains(NodeId(index)));
        };
        extensionData_ = withoutBindings(parser_.parse(extensionData_), staysBehind, false);
        needAllOf(Kind::root, extensionData_);
        follow();
    }

    void follow() {
        while (!pending_.empty()) {
            const Address address = pending_.back();
            pending_.pop_back();
            const NodeId node(address.index);
            if (address.kind != Kind::node || from_.nodes.hasTraits(node))
                needAllOf(address.kind, currentText(from_, address, index_.context, scratch_));
            else if (from_.nodes.mesh(node))
                need({Kind::mesh, from_.nodes.mesh(node).index});
            if (address.kind == Kind::node && from_.nodes.traits(node).material)
                need({Kind::material, from_.nodes.traits(node).material.index});
        }
    }

    void gather() {
        follow();
        gatherExtensionData();
        std::map<AnimationId, std::vector<uint32_t>> channels;
        for (const Kind kind : allKinds) {
            for (const auto& entry : needed_[kind]) {
                const bool bare = kind == Kind::node && !whole_.contains(NodeId(entry.first));
                const auto [first, last] = index_.channelsOf.equal_range({kind, entry.first});
                for (auto found = first; found != last; ++found) {
                    const auto [id, place] = found->second;
                    const Channel& channel = from_.animations[id].channels[place];
                    if (!bare || channel.movesNode() || channel.property == Property::visibility)
                        channels[id].push_back(place);
                }
            }
        }
        for (auto& [id, chosen] : channels) {
            std::sort(chosen.begin(), chosen.end());
            animationTexts_[id] = rowText(withChannels(index_.animations[id.index], chosen), index_.context);
            needAllOf(Kind::animation, animationTexts_[id]);
        }
        follow();
    }

    void number() {
        for (const Kind kind : allKinds) {
            auto next = static_cast<uint32_t>(countOf(into_, kind));
            std::ranges::copy(std::views::keys(needed_[kind]), std::back_inserter(sorted_[kind]));
            std::ranges::sort(sorted_[kind]);
            for (const uint32_t old : sorted_[kind]) {
                const VariantId twin = kind == Kind::variant ? sameVariant(VariantId(old)) : VariantId();
                needed_[kind][old] = twin ? twin.index : next++;
            }
        }
    }

    /// A variant is a choice across the whole file, so two of one name are one.
    VariantId sameVariant(VariantId variant) const {
        for (const VariantId other : into_.variants.ids())
            if (into_.variants[other].name == from_.variants[variant].name)
                return other;
        return {};
    }

    void copyObject(Address old) {
        const uint32_t fresh = newIndex(old);
        storeText(into_, {old.kind, fresh}, remapped(old.kind, currentText(from_, old, index_.context, scratch_)),
                  parser_);
        const auto shareBytes = [&]<class Row>(Table<Row>& to, const Table<Row>& source, auto member) {
            to.edit(Id<Row>(fresh)).*member = source[Id<Row>(old.index)].*member;
        };
        constexpr size_t profiles = carriedSlot(Kind::lightProfile);
        switch (old.kind) {
            case Kind::buffer: shareBytes(into_.buffers, from_.buffers, &Buffer::data); break;
            case Kind::image: shareBytes(into_.images, from_.images, &Image::data); break;
            case Kind::audio: shareBytes(into_.audio, from_.audio, &Audio::data); break;
            case Kind::lightProfile:
                shareBytes(into_.carried[profiles], from_.carried[profiles], &Carried::data);
                break;
            case Kind::view: shareBytes(into_.views, from_.views, &BufferView::decoded); break;
            case Kind::accessor: shareBytes(into_.accessors, from_.accessors, &Accessor::decoded); break;
            case Kind::mesh: into_.meshes.annotate(MeshId(fresh)).pin = from_.meshes[MeshId(old.index)].pin; break;
            default: break;
        }
    }

    /// An unused mesh stands for those that share vertices with the copies, so that `withoutLostVertices` cuts theirs.
    void markMeshesLeftBehind() {
        std::map<AccessorId, uint32_t> uses;
        for (const uint32_t mesh : sorted_[Kind::mesh])
            for (const Primitive& primitive : from_.meshes[MeshId(mesh)].primitives)
                if (const AccessorId positions = findAttribute(primitive.attributes, "POSITION");
                    positions && index_.positionUses[positions.index] > 1)
                    ++uses[positions];
        for (const auto& [positions, count] : uses)
            if (const AccessorId copy(newIndex({Kind::accessor, positions.index}));
                count < index_.positionUses[positions.index])
                into_.meshes.add({.primitives = {Primitive{.attributes = {{"POSITION", copy}}}}});
    }

    NodeId addNode(std::string_view text) {
        NodeRow row;
        readNode(parser_.parse(text), {}, row);
        NodeColumns one(1);
        storeNode(row, one, 0);
        one.sources[0] = text;
        return into_.nodes.addCopy(Nodes(std::move(one)), NodeId(0));
    }

    /// A channel may point to a node's visibility only if the node states one.
    NodeId addBareNode(NodeId old) {
        const auto [first, last] = index_.channelsOf.equal_range({Kind::node, old.index});
        const bool blinks = std::any_of(first, last, [&](const auto& entry) {
            return from_.animations[entry.second.first].channels[entry.second.second].property == Property::visibility;
        });
        const NodeId copy =
            blinks ? addNode(R"({"extensions":{"KHR_node_visibility":{"visible":true}}})") : into_.nodes.add();
        into_.nodes.setName(copy, from_.nodes.name(old));
        into_.nodes.setLocal(copy, from_.nodes.local(old));
        return copy;
    }

    void copyNode(NodeId old) {
        const Nodes& nodes = from_.nodes;
        const NodeTraits& traits = nodes.traits(old);
        NodeId copy;
        if (!whole_.contains(old)) {
            copy = addBareNode(old);
            // What an ancestor hands down still applies.
            if (traits.bare() != NodeTraits())
                into_.nodes.editTraits(copy) = traits.bare();
        } else if (!nodes.hasTraits(old)) {
            const MeshId mesh = nodes.mesh(old);
            copy = into_.nodes.add(nodes.name(old), nodes.local(old),
                                   mesh ? MeshId(newIndex({Kind::mesh, mesh.index})) : mesh);
        } else {
            copy = addNode(keepText(into_, remapped(Kind::node, nodeText(nodes, old, index_.context, scratch_))));
        }
        if (traits.pin)
            into_.nodes.editPin(copy) = traits.pin;
        if (traits.material)
            into_.nodes.editTraits(copy).material = MaterialId(newIndex({Kind::material, traits.material.index}));
    }

    void copyNodes() {
        std::vector<NodeId> nodes;
        into_.nodes.reserve(into_.nodes.size() + sorted_[Kind::node].size());
        for (const uint32_t old : sorted_[Kind::node])
            copyNode(nodes.emplace_back(old));
        std::sort(nodes.begin(), nodes.end(),
                  [&](NodeId one, NodeId other) { return index_.order.position(one) < index_.order.position(other); });
        const auto copyOf = [&](NodeId old) { return old ? NodeId(newIndex({Kind::node, old.index})) : old; };
        for (const NodeId node : nodes)
            if (!from_.nodes.loose(node))
                into_.nodes.link(copyOf(node), copyOf(from_.nodes.parent(node)));
    }

    void copyAnimation(std::string_view text) {
        Animation part = readRow<Animation>(parser_.parse(keepText(into_, remapped(Kind::animation, text))), {});
        for (const AnimationId id : into_.animations.ids()) {
            if (part.name.empty() || into_.animations[id].name != part.name || into_.animations.removed(id) ||
                id.index >= ownAnimations_)
                continue;
            Animation& joined = into_.animations.edit(id);
            for (const Channel& channel : part.channels)
                joined.channels.emplace_back(channel).curve += static_cast<uint32_t>(joined.curves.size());
            joined.curves.insert(joined.curves.end(), part.curves.begin(), part.curves.end());
            return;
        }
        into_.animations.add(std::move(part));
    }

    void copyExtensionData() {
        for (const std::string& name : from_.requiredExtensions)
            if (extensions_.contains(name) || (name == "KHR_mesh_quantization" && !needed_[Kind::mesh].empty()))
                requireExtension(into_, name);
        JsonParser theirs;
        const std::string copied = extensionData_.empty() ? "" : remapped(Kind::root, extensionData_);
        for (const Json& data : parser_.parse(copied)["extensions"]) {
            const std::string top = headerText(into_);
            const Json& present = theirs.parse(top)["extensions"][data.key()];
            if (!present)
                into_.source = keepText(
                    into_, withMember(top, std::to_array<std::string_view>({"extensions", data.key()}), data.text()));
            else if (canonicalJson(present) != canonicalJson(data))
                throw Error("both files hold their own {}, and one file has room for only one; use --drop-extension",
                            data.key());
        }
    }

    const Index& index_;
    const Scene& from_;
    Scene& into_;
    const size_t ownAnimations_ = into_.animations.size();
    /// From old indices to new ones.
    PerKind<std::unordered_map<uint32_t, uint32_t>> needed_;
    /// Those old indices, in order.
    PerKind<std::vector<uint32_t>> sorted_;
    /// The needed nodes that are not bare.
    std::unordered_set<NodeId> whole_;
    std::vector<Address> pending_;
    std::map<AnimationId, std::string> animationTexts_;
    NameSet extensions_;
    /// A top-level object that holds only their data.
    std::string extensionData_;
    /// The numbers in unknown extensions, each with an extension that holds it.
    std::map<uint32_t, std::string> unknownNumbers_;
    JsonParser parser_;
    std::string scratch_;
};

Grafter::Grafter(const Scene& from) : index_(std::make_unique<Index>(from)) {}

Grafter::~Grafter() = default;

std::vector<NodeId> Grafter::copyBranches(Scene& into, std::span<const NodeId> branches) const {
    Index::Copy copy(*index_, into);
    copy.needExtensionsOfHeader();
    for (const NodeId branch : branches)
        copy.needBranch(branch);
    copy.run();
    std::vector<NodeId> copies;
    for (const NodeId branch : branches)
        copies.emplace_back(copy.newIndex({Kind::node, branch.index}));
    return copies;
}

std::vector<MaterialId> Grafter::copyMaterials(Scene& into, std::span<const MaterialId> materials) const {
    Index::Copy copy(*index_, into);
    for (const MaterialId material : materials)
        copy.need({Kind::material, material.index});
    copy.run();
    std::vector<MaterialId> copies;
    for (const MaterialId material : materials)
        copies.emplace_back(copy.newIndex({Kind::material, material.index}));
    return copies;
}

bool Grafter::suitsParts(const Scene& from) {
    JsonParser parser;
    const Mentions mentions = findMentions(Kind::root, parser.parse(from.source));
    const auto describesObjects = [](const ExtensionUse& use) {
        return overlap(use.dependencies(), Dependency::identity);
    };
    return from.pinningExtensions.empty() && std::ranges::none_of(mentions.extensions, describesObjects);
}

Scene Grafter::emptyLike() const {
    Scene scene = emptyScene();
    scene.geoOrigin = index_->from.geoOrigin;
    std::string header = index_->header;
    for (const std::string_view key : {"scene", "extensionsUsed", "extensionsRequired"})
        header = withMember(header, key, "");
    Index::Copy copy(*index_, scene);
    copy.needAllOf(Kind::root, header);
    if (!index_->stage.empty())
        copy.needAllOf(Kind::stage, index_->stage);
    copy.run();
    if (JsonParser parser; !index_->stage.empty())
        storeText(scene, {Kind::stage, scene.stage.index}, copy.remapped(Kind::stage, index_->stage), parser);
    scene.source = keepText(scene, copy.remapped(Kind::root, header));
    return scene;
}

} // namespace scene
