#include "libscene/core/gltf/pins.h"

#include <algorithm>

namespace scene::gltf {
namespace {

/// The names and values in an opaque extension, any of which may be the name of an object.
std::vector<std::string_view> stringsIn(const ExtensionUse& use) {
    std::vector<std::string_view> strings;
    for (const Json* value = use.value + 1; use.contains(value); ++value)
        for (const std::string_view text : {value->key(), value->string()})
            if (!text.empty())
                strings.push_back(text);
    return strings;
}

} // namespace

class Pinner::Application {
public:
    explicit Application(Scene& scene) : scene_(scene), inBranch_(scene.nodes.size()) {}

    void pin(MeshId mesh, const Claim& claim) {
        Pin& pin = scene_.meshes.annotate(mesh).pin;
        strengthen(pin, claim);
        if (overlap(claim.needs, Dependency::vertexOrder) && pin.orderFixedBy.empty() &&
            extensionNamed(claim.extension).standing != Standing::hint)
            pin.orderFixedBy = claim.extension;
    }

    void pin(NodeId node, const Claim& claim) {
        strengthen(scene_.nodes.editPin(node), claim);
        if (const MeshId mesh = scene_.nodes.mesh(node); mesh && overlap(claim.needs, Dependency::vertexOrder))
            pin(mesh, claim);
    }

    void pinBranch(NodeId root, const Claim& claim) {
        pin(root, claim);
        if (overlap(claim.needs, Dependency::hierarchy))
            pending_.push_back(root);
        while (!pending_.empty()) {
            const NodeId node = pending_.back();
            pending_.pop_back();
            if (inBranch_[node.index])
                continue;
            inBranch_[node.index] = true;
            strengthen(scene_.nodes.editPin(node), {claim.extension, Dependency::hierarchy});
            for (const NodeId child : scene_.nodes.children(node))
                pending_.push_back(child);
        }
    }

    void pinForParts(MeshId mesh, const std::multimap<Address, Claim>& parts) {
        const auto takeOver = [&](Address part) {
            // A material serves many meshes, so it may depend on their space and attributes, but not on one vertex.
            if (const auto found = parts.find(part); found != parts.end())
                pin(mesh, part.kind == Kind::material ? Claim{found->second.extension, Dependency::primitives}
                                                      : found->second);
        };
        for (const Primitive& primitive : scene_.meshes[mesh].primitives) {
            takeOver({Kind::material, primitive.material.index});
            for (const VariantMapping& mapping : primitive.variants)
                takeOver({Kind::material, mapping.material.index});
            takeOver({Kind::accessor, primitive.indices.index});
            for (const Attribute& attribute : primitive.attributes) {
                takeOver({Kind::accessor, attribute.accessor.index});
                takeOver({Kind::view, scene_.accessors[attribute.accessor].view.index});
            }
        }
    }

private:
    static void strengthen(Pin& pin, const Claim& claim) {
        if (!pin)
            pin.extension = claim.extension;
        pin.dependencies = pin.dependencies | claim.needs;
    }

    Scene& scene_;
    std::vector<bool> inBranch_;
    std::vector<NodeId> pending_;
};

void Pinner::note(Address owner, const Mentions& mentions) {
    const auto claimOf = [&](std::string_view name, Dependency needs) {
        const auto found = extensions_.find(name);
        return Claim{found != extensions_.end() ? *found : *extensions_.emplace(name).first, needs};
    };
    for (const ExtensionUse& use : mentions.extensions) {
        if (use.dependencies() == Dependency::none)
            continue;
        const std::scoped_lock lock(mutex_);
        const Claim claim = claimOf(use.name, use.dependencies());
        objects_.emplace_back(owner, claim);
        if (use.known)
            continue;
        for (const uint32_t number : unexplainedIndices(use, mentions.references))
            numbers_[number].insert(claim);
        for (const std::string_view text : stringsIn(use))
            strings_[std::string(text)].insert(claim);
    }
    for (const auto& [target, value, extension, weak] : mentions.references) {
        if (!extension || extension->dependencies == Dependency::none ||
            (target.kind != Kind::node && target.kind != Kind::mesh))
            continue;
        const std::scoped_lock lock(mutex_);
        const Dependency presence = weak ? Dependency::none : Dependency::presence;
        objects_.emplace_back(target, claimOf(extension->name, extension->dependencies | presence));
    }
}

void Pinner::apply(Scene& scene) && {
    if (scene.nodes.size() > 0 && declaredExtensions(scene).contains(singleRootExtension))
        objects_.emplace_back(Address{Kind::node, 0}, Claim{singleRootExtension, Dependency::identity});
    if (objects_.empty())
        return;
    // Threads brought them in any order.
    std::ranges::sort(objects_);
    Application application(scene);
    std::multimap<Address, Claim> parts;
    for (const auto& [object, claim] : objects_) {
        if (object.kind == Kind::node)
            application.pinBranch(NodeId(object.index), claim);
        else if (object.kind == Kind::mesh)
            application.pin(MeshId(object.index), claim);
        else
            parts.emplace(object, claim);
    }

    std::set<Claim> onAll;
    for (const std::string& name : extensions_) {
        const Extension& extension = extensionNamed(name);
        if (extension.pinsIndices())
            scene.pinningExtensions.push_back(name);
        if (extension.standing == Standing::computed)
            onAll.insert({name, extension.dependencies});
    }
    const auto pinIfMeant = [&](auto id, const std::string& name) {
        const auto number = numbers_.find(id.index);
        const auto string = strings_.find(name);
        for (const auto* claims : {&onAll, number == numbers_.end() ? nullptr : &number->second,
                                   string == strings_.end() ? nullptr : &string->second})
            if (claims)
                std::ranges::for_each(*claims, [&](const Claim& claim) { application.pin(id, claim); });
    };
    for (const NodeId node : scene.nodes.ids())
        pinIfMeant(node, scene.nodes.name(node));
    for (const MeshId mesh : scene.meshes.ids()) {
        pinIfMeant(mesh, scene.meshes[mesh].name);
        application.pinForParts(mesh, parts);
    }
}

std::set<Address> singledOut(const Scene& scene, std::span<const Kind> kinds) {
    JsonParser parser;
    std::set<Address> found;
    const Mentions ofHeader = findMentions(Kind::root, parser.parse(scene.source));
    for (const Reference& reference : ofHeader.references)
        found.insert(reference.target);
    for (const Binding& binding : ofHeader.bindings)
        found.insert(binding.target);
    if (scene.pinningExtensions.empty())
        return found;

    std::set<uint32_t> numbers;
    NameSet strings;
    bool all = false;
    // Opaque extensions are only ever carried, so the sources hold them all.
    const auto readSource = [&](Kind kind, std::string_view source) {
        for (const ExtensionUse& use : findMentions(kind, parser.parse(source)).extensions) {
            if (use.known)
                continue;
            std::ranges::copy(possibleIndices(use), std::inserter(numbers, numbers.end()));
            for (const std::string_view text : stringsIn(use))
                strings.emplace(text);
            all = all || use.description->standing == Standing::computed;
        }
    };
    readSource(Kind::root, scene.source);
    for (const Kind kind : allKinds)
        for (Address address{kind, 0}; address.index < countOf(scene, kind); ++address.index)
            readSource(kind, infoOf(scene, address).source);
    for (const Kind kind : kinds)
        for (Address address{kind, 0}; address.index < countOf(scene, kind); ++address.index)
            if (all || numbers.contains(address.index) ||
                strings.contains(parser.parse(infoOf(scene, address).source)["name"].string()))
                found.insert(address);
    return found;
}

} // namespace scene::gltf
