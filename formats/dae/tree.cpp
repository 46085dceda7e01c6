#include "formats/dae/tree.h"

#include "formats/conventions/place.h"

#include <algorithm>
#include <utility>

namespace scene::dae {
namespace {

/// The node that a child of a node stands for, if any.
Element nodeFor(const Document& document, Element child) {
    if (!is(child, "instance_node") || document.dangles(child))
        return is(child, "node") ? child : Element();
    const Element scene = document.find(attributeOf(child, "url"), "visual_scene");
    return scene && !document.find(attributeOf(child, "url"), "node") ? scene : document.follow(child, "url", "node");
}

/// Counts what the scene expands to without expanding it.
size_t countNodes(const Document& document, Element scene) {
    struct Open {
        Element node, next;
        size_t count = 1;
    };
    // Zero while a node is open.
    std::unordered_map<const void*, size_t> counts{{scene.internal_object(), 0}};
    std::vector<Open> open{{scene, scene.first_child()}};
    while (open.size() > 1 || open.back().next) {
        if (const Open last = open.back(); !last.next) {
            open.pop_back();
            open.back().count += counts[last.node.internal_object()] = last.count;
        } else if (const Element node = nodeFor(document, std::exchange(open.back().next, last.next.next_sibling()))) {
            const auto [entry, isNew] = counts.try_emplace(node.internal_object());
            if (!isNew && entry->second == 0)
                throw document.error(last.next, "the node '{}' holds an instance of itself", nameOf(node));
            open.back().count += entry->second;
            if (isNew)
                open.push_back({node, node.first_child()});
        }
        if (open.back().count > limits::copiedNodes)
            throw Error(Code::pastLimit, "its instances expand past the limit of {} nodes", limits::copiedNodes);
    }
    return open.back().count - 1;
}

} // namespace

Tree::Tree(const Document& document, Element scene) : spaces_{document.spaceOf(scene)} {
    entries_.reserve(countNodes(document, scene));
    std::vector<std::pair<size_t, Element>> open{{none, scene.first_child()}};
    while (!open.empty()) {
        const auto [parent, child] = open.back();
        if (!child) {
            if (parent != none)
                entries_[parent].end = entries_.size();
            open.pop_back();
            continue;
        }
        open.back().second = child.next_sibling();
        const Element node = nodeFor(document, child);
        if (!node)
            continue;
        size_t space = parent == none ? 0 : entries_[parent].space;
        if (node != child || is(node.first_child(), "asset")) {
            spaces_.push_back(node == child ? document.spaceOf(node, spaces_[space]) : document.spaceOf(node));
            space = spaces_.size() - 1;
        }
        open.emplace_back(entries_.size(), node.first_child());
        entries_.push_back({node, parent, 0, space});
    }
}

/// The first match in the branch of `top`, or anywhere for none.
size_t Tree::below(const Index& index, std::string_view key, size_t top) const {
    const auto found = index.find(key);
    if (found == index.end() || top == none)
        return found == index.end() ? none : found->second.front();
    const auto first = std::ranges::lower_bound(found->second, top);
    return first != found->second.end() && *first < entries_[top].end ? *first : none;
}

/// Copies of a branch repeat its names, and each copy means its own.
size_t Tree::nearest(const Index& index, std::string_view key, size_t from) const {
    const auto found = index.find(key);
    while (found != index.end() && found->second.size() > 1 && from != none && below(index, key, from) == none)
        from = entries_[from].parent;
    return below(index, key, found != index.end() && found->second.size() > 1 ? from : none);
}

std::vector<size_t> Tree::jointsOf(const Binding& binding, Element instance, size_t owner) {
    for (size_t position = byId_.empty() ? 0 : none; position < entries_.size(); ++position) {
        byId_[attributeOf(entries_[position].element, "id")].push_back(position);
        bySid_[attributeOf(entries_[position].element, "sid")].push_back(position);
        byName_[attributeOf(entries_[position].element, "name")].push_back(position);
    }
    std::vector<size_t> roots;
    for (const Element skeleton : instance.children("skeleton"))
        if (const std::string_view url = textOf(skeleton); url.size() > 1)
            if (const size_t root = nearest(byId_, idIn(url), owner); root != none)
                roots.push_back(root);

    std::vector<size_t> joints;
    for (std::string_view name : binding.joints) {
        size_t joint = binding.byId ? nearest(byId_, name, owner) : none;
        // Version 1.5 may give a whole address.
        if (const size_t slash = name.rfind('/');
            joint == none && slash != std::string_view::npos && !bySid_.contains(name))
            joint = below(bySid_, name.substr(slash + 1), nearest(byId_, name.substr(0, name.find('/')), owner));
        for (size_t root = 0; joint == none && root < roots.size(); ++root)
            joint = below(bySid_, name, roots[root]);
        for (const Index* index : {&bySid_, &byId_, &byName_})
            joint = joint == none ? nearest(*index, name, owner) : joint;
        joints.push_back(joint);
    }
    return joints;
}

} // namespace scene::dae
