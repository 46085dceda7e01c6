#include "libscene/edit/channels.h"

#include <algorithm>

namespace scene {
namespace {

unsigned bitOf(Property property) {
    return 1U << static_cast<unsigned>(property);
}

size_t dropFrom(Animation& animation, const std::function<bool(const Channel&)>& unwanted) {
    std::vector<bool> released(animation.curves.size());
    for (const Channel& channel : animation.channels)
        released[channel.curve] = true;
    const size_t dropped = std::erase_if(animation.channels, unwanted);
    for (const Channel& channel : animation.channels)
        released[channel.curve] = false;

    std::vector<Curve> curves;
    std::vector<uint32_t> newPlace;
    for (size_t curve = 0; curve < released.size(); ++curve) {
        newPlace.push_back(static_cast<uint32_t>(curves.size()));
        if (!released[curve])
            curves.push_back(animation.curves[curve]);
    }
    animation.curves = std::move(curves);
    for (Channel& channel : animation.channels)
        channel.curve = newPlace[channel.curve];
    return dropped;
}

} // namespace

NodeChannels::NodeChannels(Scene& scene) : scene_(scene) {
    for (const AnimationId animation : scene.animations.ids())
        for (size_t channel = 0; channel < scene.animations[animation].channels.size(); ++channel)
            note({animation, channel});
}

void NodeChannels::note(const Place& place) {
    const Channel& channel = scene_.animations[place.animation].channels[place.channel];
    if (!channel.node)
        return;
    Driven& driven = driven_[channel.node];
    driven.places.push_back(place);
    driven.properties |= bitOf(channel.property);
}

std::vector<NodeChannels::Entry> NodeChannels::of(NodeId node) const {
    std::vector<Entry> entries;
    if (const auto found = driven_.find(node); found != driven_.end())
        for (const Place& place : found->second.places)
            entries.push_back({place.animation, scene_.animations[place.animation].channels[place.channel]});
    return entries;
}

bool NodeChannels::drives(NodeId node, Property property) const {
    const auto found = driven_.find(node);
    return found != driven_.end() && (found->second.properties & bitOf(property)) != 0;
}

bool NodeChannels::moves(NodeId node) const {
    return drives(node, Property::translation) || drives(node, Property::rotation) || drives(node, Property::scale);
}

void NodeChannels::add(const Entry& entry) {
    std::vector<Channel>& channels = scene_.animations.edit(entry.animation).channels;
    channels.push_back(entry.channel);
    note({entry.animation, channels.size() - 1});
}

void NodeChannels::copyAll(NodeId original, NodeId copy) {
    copyUpTo(Property::other, original, copy);
}

void NodeChannels::copyMotion(NodeId original, NodeId copy) {
    copyUpTo(Property::scale, original, copy);
}

void NodeChannels::copyUpTo(Property last, NodeId original, NodeId copy) {
    for (Entry& entry : of(original)) {
        entry.channel.node = copy;
        if (entry.channel.property <= last)
            add(entry);
    }
}

size_t dropChannels(Scene& scene, const std::function<bool(const Channel&)>& unwanted) {
    size_t dropped = 0;
    for (const AnimationId animation : scene.animations.ids()) {
        if (std::ranges::none_of(scene.animations[animation].channels, unwanted))
            continue;
        dropped += dropFrom(scene.animations.edit(animation), unwanted);
        if (scene.animations[animation].channels.empty())
            scene.animations.remove(animation);
    }
    return dropped;
}

} // namespace scene
