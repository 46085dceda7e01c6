#include "libscene/core/gltf/references.h"

#include "libscene/base/json_writer.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace scene::gltf {
namespace {

using enum Kind;

/// The values that lead from an object to one inside it.
using JsonPath = std::vector<const Json*>;

/// The way from an object to the indices of one member, ready for matching.
struct Pattern {
    /// This one, continued by a member's name or path.
    Pattern then(std::string_view path) const {
        Pattern longer = *this;
        while (!path.empty()) {
            std::string_view step = path.substr(0, path.find('/'));
            path.remove_prefix(std::min(path.size(), step.size() + 1));
            if (step.starts_with('?')) {
                longer.boundStep = longer.steps.size();
                step.remove_prefix(1);
            }
            longer.positional = step == "#";
            longer.steps.push_back(longer.positional ? "*" : step);
        }
        return longer;
    }

    bool matches(const JsonPath& path) const {
        if (anyDepth ? path.size() < steps.size() : path.size() != steps.size())
            return false;
        return std::equal(steps.rbegin(), steps.rend(), path.rbegin(), [](std::string_view step, const Json* value) {
            return step.front() == '*' ? value->key().ends_with(step.substr(1)) : step == value->key();
        });
    }

    Kind target = root;
    const Extension* extension = nullptr;
    std::vector<std::string_view> steps;
    std::optional<size_t> boundStep;
    bool anyDepth = false;
    bool positional = false;
};

/// The patterns of each kind of owner.
class Index {
public:
    Index() {
        // Conventions that every extension follows, unknown ones too.
        add(material, {.target = texture, .steps = {"*Texture", "index"}, .anyDepth = true});
        add(texture, {.target = image, .steps = {"extensions", "*", "source"}});
        addMembers(root, rootSchema, {});
        for (const Extension& extension : knownExtensions())
            for (const Addition& addition : extension.additions)
                addExtension(extension, addition);
    }

    const std::vector<Pattern>& of(Kind owner) const { return patterns_[static_cast<size_t>(owner)]; }

private:
    /// Where objects that extensions may extend lie.
    struct Site {
        std::string_view name;
        Kind owner;
        Pattern way;
    };

    void add(Kind owner, Pattern pattern) { patterns_[static_cast<size_t>(owner)].push_back(std::move(pattern)); }

    void addMembers(Kind owner, const Schema& schema, const Pattern& way) {
        if (!way.extension)
            sites_.push_back({schema.name, owner, way});
        for (const Member& member : schema.members) {
            if (member.form == Member::table) {
                if (member.schema)
                    addMembers(member.target, *member.schema, {.extension = way.extension});
            } else if (member.schema ? !member.name.ends_with("Texture") : member.target != root) {
                Pattern inner = way.then(member.name);
                if (member.form != Member::single)
                    inner.steps.insert(inner.steps.end(), member.form == Member::listOfDictionaries ? 2 : 1, "*");
                inner.target = member.target;
                if (member.schema)
                    addMembers(owner, *member.schema, inner);
                else
                    add(owner, std::move(inner));
            }
        }
    }

    void addExtension(const Extension& extension, const Addition& addition) {
        const auto addAt = [&](Kind owner, Pattern way) {
            way.extension = &extension;
            way.steps.insert(way.steps.end(), {"extensions", extension.name});
            addMembers(owner, addition.schema(), way);
        };
        if (std::ranges::any_of(addition.members, &Member::countsAnywhere)) {
            for (size_t owner = 0; owner < patterns_.size(); ++owner)
                addAt(static_cast<Kind>(owner), {.anyDepth = true});
        } else {
            for (const Site& site : sites_)
                if (isAmong(site.name, addition.owners))
                    addAt(site.owner, site.way);
        }
    }

    std::array<std::vector<Pattern>, kindCount + 1> patterns_;
    std::vector<Site> sites_;
};

const Index& index() {
    static const Index built;
    return built;
}

std::optional<uint32_t> asIndex(const Json& value) {
    const double number = value.number();
    const bool fits = value.isNumber() && number >= 0 && number < UINT32_MAX && number == static_cast<uint32_t>(number);
    return fits ? std::optional(static_cast<uint32_t>(number)) : std::nullopt;
}

/// The whole numbers in `top`, and the indices in its JSON pointers, outside the values that `skips` picks.
std::vector<uint32_t> numbersIn(const Json& top, const std::function<bool(const Json&)>& skips) {
    std::vector<uint32_t> indices;
    // A value's descendants follow it in memory.
    for (const Json* value = &top; value != top.end().value; ++value) {
        if (skips(*value))
            value = value->end().value - 1;
        else if (const auto index = asIndex(*value))
            indices.push_back(*index);
        else if (const auto pointer = splitPointer(value->string()))
            indices.push_back(pointer->first.index);
    }
    return indices;
}

class Search {
public:
    Search(Kind kind, const Json& object) : patterns_(index().of(kind)), object_(object) {
        path_.reserve(12);
        visit(object);
    }

    Mentions found;

private:
    /// In these objects the names are the user's, and "extras" or "extensions" among them mean nothing.
    bool inDictionary() const {
        constexpr std::array<std::string_view, 6> dictionaries{"attributes", "properties", "classes",
                                                               "enums",      "uniforms",   "custom"};
        return !path_.empty() && std::ranges::find(dictionaries, path_.back()->key()) != dictionaries.end();
    }

    void visit(const Json& container) {
        uint32_t position = 0;
        for (const Json& value : container) {
            if (value.key() == "extras" && !inDictionary())
                continue;
            if (value.key() == "extensions" && value.isObject() && !inDictionary())
                for (const Json& extension : value)
                    noteExtension(extension);
            path_.push_back(&value);
            if (container.isArray() && value.isObject() && !found.extensions.empty())
                matchPosition(position);
            if (value.isObject() || value.isArray())
                visit(value);
            else if (value.type() != JsonType::null)
                match(value);
            path_.pop_back();
            ++position;
        }
    }

    void noteExtension(const Json& use) {
        const Extension& extension = extensionNamed(use.key());
        found.extensions.push_back({use.key(), &use, !extension.pinsIndices(), &extension});
    }

    /// Wildcards also reach into extensions that nobody has described, where a `source` may be anything.
    bool inUnknownExtension(const Json& value) const {
        return std::ranges::any_of(found.extensions,
                                   [&](const ExtensionUse& use) { return !use.known && use.contains(&value); });
    }

    const Pattern* findPattern(bool positional) const {
        const auto pattern = std::ranges::find_if(
            patterns_, [&](const Pattern& each) { return each.positional == positional && each.matches(path_); });
        return pattern == patterns_.end() ? nullptr : &*pattern;
    }

    void matchPosition(uint32_t position) {
        if (const Pattern* pattern = findPattern(true))
            found.bindings.push_back({.target = {pattern->target, position}, .part = path_.back(), .positional = true});
    }

    void match(const Json& value) {
        const Pattern* pattern = findPattern(false);
        if (!pattern ||
            (value.number() < 0 && pattern->extension && pattern->extension->has(Extension::negativeIndexIsNone)))
            return;
        if (pattern->target == anyKind) {
            if (const auto pointer = splitPointer(value.string()))
                found.references.push_back({pointer->first, &value, pattern->extension});
        } else if (const auto number = asIndex(value)) {
            const Address target{pattern->target == meshNode ? node : pattern->target, *number};
            found.references.push_back({target, &value, pattern->extension, pattern->boundStep.has_value()});
            if (pattern->boundStep)
                found.bindings.push_back({target, path_[*pattern->boundStep], pattern->target == meshNode});
        } else if (!inUnknownExtension(value)) {
            throw Error(At("{}", pointerTo(object_, value)), "must be an index, not {:.40}", value.text());
        }
    }

    const std::vector<Pattern>& patterns_;
    const Json& object_;
    JsonPath path_;
};

/// The text of `value` with some parts replaced, or left out where their text is empty. An array that this empties
/// goes too, since glTF has none.
std::string withParts(const Json& value, const std::map<const Json*, std::string_view>& parts) {
    const auto next = parts.lower_bound(&value);
    if (next == parts.end() || next->first >= value.end().value)
        return std::string(value.text());
    if (next->first == &value)
        return std::string(next->second);
    std::string text;
    JsonWriter json(text);
    value.isObject() ? json.beginObject() : json.beginArray();
    for (const Json& member : value)
        if (const std::string inner = withParts(member, parts); !inner.empty())
            (value.isObject() ? json.key(member.key()) : json).raw(inner);
    value.isObject() ? json.endObject() : json.endArray();
    return text == "[]" ? "" : text;
}

} // namespace

Mentions findMentions(Kind kind, const Json& object) {
    return Search(kind, object).found;
}

std::string remap(const Json& object, const Mentions& mentions, const std::function<uint32_t(Address)>& newIndex) {
    std::string text;
    const char* copied = object.text().data();
    for (const Reference& reference : mentions.references) {
        const Address target{reference.target.kind, newIndex(reference.target)};
        if (target == reference.target)
            continue;
        const std::string_view old = reference.value->text();
        text.append(copied, old.data());
        copied = old.data() + old.size();
        if (reference.isPointer())
            JsonWriter(text).value(pointerOf(target).append(splitPointer(reference.value->string())->second));
        else
            JsonWriter(text).value(target.index);
    }
    return text.append(copied, object.text().data() + object.text().size());
}

std::string withoutBindings(const Json& header, const std::function<bool(const Binding&)>& goes, bool keepPositions) {
    std::map<const Json*, std::string_view> parts;
    for (const Binding& binding : findMentions(root, header).bindings)
        if (goes(binding))
            parts[binding.part] = binding.positional && keepPositions ? "{}" : "";
    return withParts(header, parts);
}

std::vector<uint32_t> possibleIndices(const ExtensionUse& extension) {
    return numbersIn(*extension.value, [](const Json& /*value*/) { return false; });
}

std::vector<uint32_t> unexplainedIndices(const ExtensionUse& extension, std::span<const Reference> references) {
    return numbersIn(*extension.value, [&](const Json& value) {
        return (value.key().ends_with("Factor") && !value.isObject()) || value.key() == "texCoord" ||
               std::ranges::count(references, &value, &Reference::value) > 0;
    });
}

std::optional<std::pair<Address, std::string_view>> splitPointer(std::string_view pointer) {
    if (!pointer.starts_with('/'))
        return std::nullopt;
    for (const Kind kind : allKinds) {
        std::string prefix = pointerOf({kind, 0});
        prefix.pop_back();
        if (!pointer.starts_with(prefix))
            continue;
        Address address{kind};
        const char* end = pointer.data() + pointer.size();
        const auto [rest, error] = std::from_chars(pointer.data() + prefix.size(), end, address.index);
        if (error == std::errc())
            return std::pair(address, std::string_view(rest, end));
    }
    return std::nullopt;
}

} // namespace scene::gltf
