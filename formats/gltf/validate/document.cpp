#include "formats/gltf/validate/document.h"

#include "libscene/base/json_elements.h"
#include "libscene/base/json_writer.h"
#include "libscene/base/parallel.h"

#include <iterator>

namespace scene::gltf::rules {
namespace {

/// Empty unless the text is an object with members.
std::vector<JsonOutline> outlineObject(std::string_view json) {
    const size_t first = json.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos)
        throw JsonError(json.data(), "there is no text");
    if (json.starts_with("\xEF\xBB\xBF"))
        throw JsonError(json.data(), "it starts with a byte order mark, which glTF forbids");
    return json[first] == '{' ? outlineJson(json) : std::vector<JsonOutline>();
}

} // namespace

Document::Document(std::string_view json, Issues& issues) : issues_(issues) {
    JsonParser& parser = parsers_.emplace_back();
    JsonWriter header(header_);
    header.beginObject();
    std::vector<JsonOutline> members = outlineObject(json);
    for (JsonOutline& member : members) {
        const auto* kind = std::ranges::find(allKinds, std::vector<std::string_view>{member.key},
                                             [](Kind each) { return pathOf(each); });
        if (kind != allKinds.end() && !member.elements.empty())
            addTable(*kind, member);
        else
            header.key(member.key).raw(parser.parse(member.text).text());
    }
    header.endObject();
    root_ = &parser.parse(members.empty() ? json : header_);

    for (const Json& name : (*root_)["extensionsUsed"])
        declared_.emplace(name.string());
    for (const Kind kind : allKinds) {
        if (const auto path = pathOf(kind); path.size() > 1 && declares(path[1]))
            addObjects(kind, (*root_)[path[0]][path[1]][path[2]]);
        used_[kind] = std::vector<std::atomic<bool>>(kind == Kind::node ? nodeTexts_.size() : objects_[kind].size());
    }
}

void Document::addTable(Kind kind, JsonOutline& member) {
    if (kind == Kind::node)
        nodeTexts_ = std::move(member.elements);
    else
        addObjects(kind, parseElements(parsers_.emplace_back(), member.elements));
}

void Document::addObjects(Kind kind, const Json& array) {
    objects_[kind].clear();
    if (array.isArray())
        for (const Json& object : array)
            objects_[kind].push_back(&object);
}

std::optional<uint32_t> Document::resolve(Kind kind, const Json& reference) const {
    const std::optional<size_t> index = wholeNumber(reference);
    const bool exists = index && *index < count(kind) && (kind == Kind::node || objects_[kind][*index]->isObject());
    return exists ? std::optional(static_cast<uint32_t>(*index)) : std::nullopt;
}

void Document::forEachInParallel(Kind kind, const std::function<void(const Cursor&)>& visit) const {
    constexpr size_t share = 8 * batchSize;
    gatherInParallel((count(kind) + share - 1) / share, issues_, [&](size_t task, Issues& found) {
        JsonParser parser;
        const size_t end = std::min(count(kind), (task + 1) * share);
        for (auto index = static_cast<uint32_t>(task * share); index < end;) {
            if (kind != Kind::node) {
                visit({*objects_[kind][index], {kind, index}, found});
                ++index;
                continue;
            }
            for (const Json& node : parseElements(parser, {&nodeTexts_[index], std::min(batchSize, end - index)}))
                visit({node, {kind, index++}, found});
        }
    });
}

void Document::markUsed(Kind kind, uint32_t index) const {
    // Testing first keeps threads from fighting over a flag that is already set.
    if (!used_[kind][index].load(std::memory_order_relaxed))
        used_[kind][index].store(true, std::memory_order_relaxed);
}

void gatherInParallel(size_t count, Issues& issues, const std::function<void(size_t, Issues&)>& work) {
    std::vector<Issues> parts(count);
    parallelFor(count, 1, [&](size_t index) { work(index, parts[index]); });
    for (Issues& part : parts)
        std::ranges::move(part, std::back_inserter(issues));
}

} // namespace scene::gltf::rules
