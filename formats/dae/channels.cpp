#include "formats/dae/channels.h"

#include "libscene/base/parallel.h"
#include "libscene/base/text.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace scene::dae {
namespace {

/// What a <channel> drives.
struct Target {
    Element element;
    /// One for a member or a place in a list, and two for a place in a matrix.
    std::vector<size_t> indices;
};

/// The nearest element below `scope` with this sid. Autodesk's exporter gives <visibility> none.
Element scoped(Element scope, std::string_view sid) {
    std::vector<Element> queue{scope};
    for (size_t next = 0; next < queue.size(); ++next)
        for (const Element child : queue[next]) {
            if (attributeOf(child, "sid") == sid)
                return child;
            queue.push_back(child);
        }
    return {};
}

Element childCalled(Element scope, std::string_view sid) {
    if (const Element flag = sid == "visibility" ? extraOf(scope, "visibility") : Element())
        return flag;
    return scoped(scope, sid);
}

Element elementAt(const Document& document, std::string_view path) {
    const size_t slash = std::min(path.find('/'), path.size());
    for (Element element : document.withId(path.substr(0, slash))) {
        for (std::string_view rest = path.substr(slash); element && !rest.empty();) {
            const std::string_view sid = rest.substr(1, rest.find('/', 1) - 1);
            element = childCalled(element, sid);
            rest.remove_prefix(sid.size() + 1);
        }
        if (element)
            return is(element, "float_array") ? element.parent() : element;
    }
    return {};
}

std::optional<size_t> memberCalled(std::string_view name) {
    if (name == "ANGLE")
        return 3;
    for (const std::string_view letters : {"XYZW", "RGBA", "STPQ", "UV"})
        if (name.size() == 1 && letters.find(name) != std::string_view::npos)
            return letters.find(name);
    return {};
}

Target memberAt(const Document& document, std::string_view address) {
    Target target;
    while (address.ends_with(')') && address.find('(') != std::string_view::npos) {
        const size_t open = address.rfind('(');
        size_t index = 0;
        if (std::from_chars(address.begin() + open + 1, address.end(), index).ec != std::errc() ||
            target.indices.size() == 2)
            return {};
        target.indices.insert(target.indices.begin(), index);
        address = address.substr(0, open);
    }
    if (const size_t dot = address.rfind('.'); target.indices.empty() && dot != std::string_view::npos) {
        const std::optional<size_t> member = memberCalled(address.substr(dot + 1));
        if (!member)
            return {};
        target.indices = {*member};
        const bool angle = address.ends_with("ANGLE");
        address = address.substr(0, dot);
        if (angle && is(elementAt(document, address), "skew"))
            target.indices = {0};
    }
    target.element = elementAt(document, address);
    return target;
}

/// Ids and sids must not hold dots and brackets, but they do.
Target targetOf(const Document& document, std::string_view address) {
    const Target member = memberAt(document, address);
    return member.element ? member : Target{elementAt(document, address)};
}

bool isHeld(Element target) {
    return is(target.parent(), "node") || is(target.parent(), "morph") || is(target, "visibility") ||
           attributeOf(target, "sid") == "visibility";
}

bool changes(const Curve& curve) {
    const std::span<const double> values = curve.values();
    return !std::ranges::equal(values.subspan(curve.width()), values.first(values.size() - curve.width()));
}

struct Channel {
    Element element;
    Target target;
    std::shared_ptr<const Curve> curve;
};

Channel channelOf(const Document& document, Element element) {
    const Element beside = element.previous_sibling("sampler");
    const bool near = attributeOf(element, "source") == fmt::format("#{}", attributeOf(beside, "id"));
    return {element, targetOf(document, attributeOf(element, "target")),
            std::make_shared<Curve>(document, near ? beside : document.follow(element, "source", "sampler"))};
}

/// By their <channel>.
std::map<Element, std::pair<Element, Track>> tracksOf(const Document& document, std::span<const Element> elements,
                                                      Notes& notes) {
    std::vector<Channel> channels(elements.size());
    parallelFor(channels.size(), 32, [&](size_t index) { channels[index] = channelOf(document, elements[index]); });
    std::erase_if(channels, [](const Channel& channel) { return channel.curve->times().empty(); });

    // Most exporters put a matrix's column first. Its last row never changes, which gives the others away.
    std::set<Element> rowFirst;
    for (const auto& [element, target, curve] : channels)
        if (target.indices.size() == 2 && target.indices[0] < 3 && target.indices[1] == 3 &&
            std::ranges::any_of(curve->values(), [](double value) { return value != 0; }))
            rowFirst.insert(target.element);

    std::map<Element, std::pair<Element, Track>> tracks;
    std::vector<std::string_view> lost;
    for (const auto& [element, target, curve] : channels) {
        size_t first = target.indices.empty() ? 0 : target.indices[0];
        if (target.indices.size() == 2)
            first = rowFirst.contains(target.element) ? 4 * first + target.indices[1] : first + 4 * target.indices[1];
        else if (target.indices.empty() && curve->width() == 1 && is(target.element, "rotate"))
            first = 3;
        if (isHeld(target.element))
            tracks[element] = {target.element, {curve, first}};
        else if (changes(*curve))
            lost.push_back(attributeOf(element, "target"));
    }
    if (!lost.empty())
        notes.add(Code::leftOut, "left out the animation of '{}'{}: it is no transform, morph weight or visibility",
                  lost.front(), andMore(lost.size() - 1));
    return tracks;
}

void addChannelsBelow(Element top, std::vector<Element>& channels) {
    walk(top, [&](Element element) {
        if (is(element, "channel"))
            channels.push_back(element);
        return is(element, "animation");
    });
}

/// From its first key to its last.
Clip clipOf(std::string name, std::span<const Element> channels,
            const std::map<Element, std::pair<Element, Track>>& tracks) {
    Clip clip{.name = std::move(name), .start = infinity, .end = -infinity};
    for (const Element channel : channels)
        if (const auto found = tracks.find(channel); found != tracks.end()) {
            const auto& [target, track] = found->second;
            clip.tracks[target].push_back(track);
            clip.start = std::min(clip.start, track.curve->times().front());
            clip.end = std::max(clip.end, track.curve->times().back());
        }
    for (auto& [target, list] : clip.tracks) {
        std::ranges::stable_sort(list, {}, [](const Track& track) { return track.curve->times().front(); });
        std::set<std::pair<size_t, size_t>> taken;
        for (Track& track : list)
            track.follows = !taken.emplace(track.first, track.curve->width()).second;
    }
    clip.origin = std::min(0.0, clip.start);
    return clip;
}

} // namespace

std::vector<Clip> readClips(const Document& document, const std::string& name, Notes& notes) {
    std::vector<Element> all;
    for (const Element animation : document.all("library_animations", "animation"))
        addChannelsBelow(animation, all);
    const auto tracks = tracksOf(document, all, notes);

    std::vector<Clip> clips;
    std::set<Element> taken;
    for (const Element element : document.all("library_animation_clips", "animation_clip")) {
        std::vector<Element> channels;
        for (const Element instance : element.children("instance_animation"))
            addChannelsBelow(document.find(attributeOf(instance, "url"), "animation"), channels);
        taken.insert(channels.begin(), channels.end());
        Clip& clip = clips.emplace_back(clipOf(nameOf(element), channels, tracks));
        clip.origin = clip.start = document.number(element, "start", 0);
        if (const double end = document.number(element, "end", clip.end); end > clip.start)
            clip.end = end;
        clip.end = std::max(clip.start, clip.end);
    }
    std::erase_if(all, [&](Element channel) { return taken.contains(channel); });
    clips.push_back(clipOf(name, all, tracks));
    std::erase_if(clips, [](const Clip& clip) { return clip.tracks.empty(); });
    return clips;
}

} // namespace scene::dae
