#include "formats/gltf/survivors.h"

#include "libscene/base/text.h"
#include "libscene/core/gltf/references.h"

#include <map>

namespace scene::gltf {
namespace {

bool anythingReleased(const Scene& scene) {
    if (scene.nodes.usesChanged())
        return true;
    for (const Kind kind : allKinds)
        for (uint32_t index = 0, count = kind == Kind::node ? 0 : countOf(scene, kind); index < count; ++index)
            if (infoOf(scene, {kind, index}).state != RowState::unchanged)
                return true;
    return false;
}

std::string sparingNote(const Scene& scene, const std::string& extension, std::vector<Address> objects) {
    constexpr size_t mostNamed = 12;
    std::sort(objects.begin(), objects.end());
    std::string list;
    JsonParser parser;
    for (const Address object : std::span(objects).first(std::min(objects.size(), mostNamed))) {
        const std::string_view name = parser.parse(infoOf(scene, object).source)["name"].string();
        list.append(list.empty() ? "" : ", ")
            .append(pointerOf(object))
            .append(name.empty() ? "" : fmt::format(" '{}'", name));
    }
    if (objects.size() > mostNamed)
        list += andMore(objects.size() - mostNamed);
    return fmt::format("kept {0}, since numbers in {1} may be their indices; --drop-extension {1} frees them", list,
                       extension);
}

class Search {
public:
    Search(const Scene& scene, const Context& context, Survivors start, Notes& notes)
        : scene_(scene), context_(context), notes_(notes), found_(std::move(start)) {
        found_.searched = true;
        for (const Kind kind : allKinds)
            found_.alive[kind].resize(countOf(scene, kind));
        found_.wholeViews.resize(scene.views.size());
    }

    Survivors run() && {
        follow(Kind::root, headerWithout([](const Binding& /*binding*/) { return true; }));
        reachNodes();
        for (const Kind kind : allKinds) {
            if (kind == Kind::node || kind == Kind::animation)
                continue;
            for (uint32_t index = 0; index < found_.alive[kind].size(); ++index) {
                const RowInfo info = infoOf(scene_, {kind, index});
                if (info.kept || (kind == Kind::stage && info.state != RowState::removed))
                    reach({kind, index});
            }
        }
        settle();
        reachAnimations();
        settle();
        found_.header = headerWithout([&](const Binding& binding) { return !targetSurvives(binding); });
        follow(Kind::root, found_.header);
        settle();
        for (const auto& [extension, objects] : spared_)
            notes_.add(Code::kept, "{}", sparingNote(scene_, extension, objects));
        return std::move(found_);
    }

private:
    void reach(Address address) {
        // Nodes live by their own state, never by being mentioned.
        if (address.kind != Kind::node && !found_.alive[address.kind].at(address.index)) {
            found_.alive[address.kind][address.index] = true;
            pending_.push_back(address);
        }
    }

    void reachNodes() {
        const Nodes& nodes = scene_.nodes;
        for (const NodeId node : nodes.ids()) {
            if (nodes.removed(node))
                continue;
            found_.alive[Kind::node][node.index] = true;
            if (nodes.mesh(node))
                reach({Kind::mesh, nodes.mesh(node).index});
            if (nodes.hasTraits(node))
                pending_.push_back({Kind::node, node.index});
            if (const MaterialId inherited = nodes.traits(node).material)
                reach({Kind::material, inherited.index});
        }
    }

    std::string headerWithout(const std::function<bool(const Binding&)>& goes) {
        return withoutBindings(parser_.parse(found_.header), goes, found_.pinned());
    }

    bool targetSurvives(const Binding& binding) const {
        return found_.has(binding.target) && (!binding.needsMesh || scene_.nodes.mesh(NodeId(binding.target.index)));
    }

    bool targetSurvives(const Channel& channel) const {
        const std::optional<Address> target = targetOf(channel);
        if (!target || !found_.has(*target))
            return !target;
        if (!channel.node || scene_.nodes.state(channel.node) == RowState::unchanged || channel.movesNode())
            return true;
        // The node is still there, but what the channel drives may have been taken off it.
        const std::string_view rest = channel.pointer.empty() ? "/weights" : splitPointer(channel.pointer)->second;
        if (rest.starts_with("/weights"))
            return static_cast<bool>(scene_.nodes.mesh(channel.node));
        return scene_.nodes.hasTraits(channel.node);
    }

    void reachAnimations() {
        found_.animations = scene_.animations;
        for (const AnimationId id : scene_.animations.ids()) {
            const Animation& animation = scene_.animations[id];
            std::vector<uint32_t> channels;
            for (uint32_t channel = 0; channel < animation.channels.size(); ++channel)
                if (targetSurvives(animation.channels[channel]))
                    channels.push_back(channel);
            const bool untouched = scene_.animations.state(id) == RowState::unchanged && animation.channels.empty();
            if (scene_.animations.removed(id) || (channels.empty() && !untouched))
                continue;
            if (channels.size() < animation.channels.size())
                found_.animations.edit(id) = withChannels(animation, channels);
            found_.alive[Kind::animation][id.index] = true;
            follow(Kind::animation, found_.animations.state(id) == RowState::unchanged
                                        ? std::string(animation.source)
                                        : rowText(found_.animations[id], context_));
        }
    }

    /// Follows every reference, and only then the numbers in unknown extensions, so that notes name only what they
    /// save.
    void settle() {
        while (!pending_.empty() || !numbers_.empty()) {
            if (pending_.empty()) {
                const auto number = numbers_.extract(numbers_.begin());
                spare(number.key(), number.mapped());
                continue;
            }
            const Address address = pending_.back();
            pending_.pop_back();
            const auto stale = found_.stale.texts.find(address);
            follow(address.kind, stale != found_.stale.texts.end() ? stale->second
                                                                   : currentText(scene_, address, context_, scratch_));
        }
    }

    /// Keeps the resources that a number could be the index of. Storage goes with whatever uses it.
    void spare(uint32_t index, const std::string& extension) {
        for (const Kind kind : allKinds) {
            const bool resource =
                kind != Kind::node && kind != Kind::stage && kind != Kind::animation && kind != Kind::buffer;
            if (!resource || index >= found_.alive[kind].size() || found_.alive[kind][index])
                continue;
            spared_[extension].push_back({kind, index});
            reach({kind, index});
        }
    }

    void follow(Kind kind, std::string_view text) {
        const Mentions mentions = findMentions(kind, parser_.parse(text));
        for (const Reference& reference : mentions.references) {
            if (reference.isPointer())
                continue;
            reach(reference.target);
            if (reference.target.kind == Kind::view && kind != Kind::accessor)
                found_.wholeViews[reference.target.index] = true;
        }
        for (const ExtensionUse& extension : mentions.extensions) {
            found_.extensions.emplace(extension.name);
            if (extension.known)
                found_.knownExtensions.emplace(extension.name);
            else
                for (const uint32_t index : possibleIndices(extension))
                    numbers_.emplace(index, extension.name);
        }
    }

    const Scene& scene_;
    const Context& context_;
    Notes& notes_;
    Survivors found_;
    std::vector<Address> pending_;
    std::map<uint32_t, std::string> numbers_;
    std::map<std::string, std::vector<Address>> spared_;
    JsonParser parser_;
    std::string scratch_;
};

} // namespace

Survivors findSurvivors(const Scene& scene, const Context& context, Notes& notes) {
    Survivors start{.stale = findStaleHints(scene, context, notes), .header = headerText(scene)};
    if (start.stale.texts.empty() && !anythingReleased(scene))
        return start;
    return Search(scene, context, std::move(start), notes).run();
}

NameSet abandonedExtensions(const Scene& scene, const Survivors& survivors) {
    NameSet abandoned = survivors.stale.declarations;
    NameSet unused = survivors.searched ? declaredExtensions(scene) : NameSet();
    std::erase_if(unused, [&](const std::string& name) {
        return survivors.extensions.contains(name) || extensionNamed(name).standing == Standing::declared;
    });
    // An unknown extension may be one that is only ever declared, so each goes only if an object did hold it.
    const auto abandon = [&](std::string_view name) {
        if (const auto found = unused.find(name); found != unused.end())
            abandoned.insert(unused.extract(found));
    };
    JsonParser parser;
    for (const Kind kind : allKinds) {
        for (Address address{kind, 0}; !unused.empty() && address.index < countOf(scene, kind); ++address.index) {
            const RowInfo info = infoOf(scene, address);
            if (info.state != RowState::unchanged || !survivors.has(address) || kind == Kind::animation ||
                survivors.stale.texts.contains(address))
                for (const ExtensionUse& use : findMentions(kind, parser.parse(info.source)).extensions)
                    abandon(use.name);
        }
        if (const auto path = pathOf(kind); path.size() > 1 && countOf(scene, kind) > 0)
            abandon(path[1]);
    }
    return abandoned;
}

} // namespace scene::gltf
