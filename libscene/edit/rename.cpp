#include "libscene/edit/rename.h"

#include "libscene/edit/unshare.h"

#include <algorithm>

namespace scene {
namespace {

bool take(std::string_view& text, std::string_view start) {
    const bool found = text.starts_with(start);
    text.remove_prefix(found ? start.size() : 0);
    return found;
}

} // namespace

Renaming::Renaming(std::string from, std::string to) : from_(std::move(from)), to_(std::move(to)) {
    if (std::ranges::count(to_, '*') > std::ranges::count(from_, '*'))
        throw Error("'{}' has more stars than '{}', so nothing would fill them", to_, from_);
}

std::optional<std::vector<std::string_view>> Renaming::starsIn(std::string_view name) const {
    std::string_view pattern = from_;
    const std::string_view start = pattern.substr(0, pattern.find('*'));
    if (!take(name, start))
        return std::nullopt;
    pattern.remove_prefix(start.size());

    std::vector<std::string_view> stars;
    while (take(pattern, "*")) {
        const std::string_view literal = pattern.substr(0, pattern.find('*'));
        pattern.remove_prefix(literal.size());
        const size_t place = pattern.empty() ? name.rfind(literal) : name.find(literal);
        if (place == std::string_view::npos)
            return std::nullopt;
        stars.push_back(name.substr(0, place));
        name.remove_prefix(place + literal.size());
    }
    return name.empty() ? std::optional(stars) : std::nullopt;
}

std::optional<std::string> Renaming::apply(std::string_view name, NodeId node, size_t count) const {
    const auto stars = starsIn(name);
    if (!stars)
        return std::nullopt;
    std::string result;
    auto star = stars->begin();
    for (std::string_view rest = to_; !rest.empty();) {
        if (take(rest, "*")) {
            result += *star++;
        } else if (take(rest, "{name}")) {
            result += name;
        } else if (take(rest, "{index}")) {
            result += std::to_string(node.index);
        } else if (take(rest, "{n}")) {
            result += std::to_string(count);
        } else {
            result += rest.front();
            rest.remove_prefix(1);
        }
    }
    return result;
}

size_t renameNodes(Scene& scene, std::span<const NodeId> nodes, const Renaming& renaming) {
    size_t fitted = 0;
    std::vector<NodeId> renamed;
    std::vector<std::string> names;
    for (const NodeId node : nodes) {
        std::optional<std::string> name = renaming.apply(scene.nodes.name(node), node, fitted + 1);
        fitted += name ? 1 : 0;
        if (name && *name != scene.nodes.name(node)) {
            renamed.push_back(node);
            names.push_back(std::move(*name));
        }
    }
    unshare(scene, renamed);
    for (size_t index = 0; index < renamed.size(); ++index)
        scene.nodes.setName(renamed[index], std::move(names[index]));
    return fitted;
}

} // namespace scene
