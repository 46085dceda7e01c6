#include "formats/gltf/emit.h"

#include "formats/gltf/placeholders.h"
#include "libscene/base/json_edit.h"
#include "libscene/base/parallel.h"
#include "libscene/core/gltf/node_json.h"
#include "libscene/core/gltf/references.h"

namespace scene::gltf {
namespace {

constexpr size_t objectsPerPiece = 4096;

class Emitter {
public:
    Emitter(const Scene& scene, const Scene& stored, const Survivors& survivors, const Context& context, bool lines)
        : scene_(scene), stored_(stored), survivors_(survivors), context_(context), comma_(lines ? ",\n" : ","),
          sources_(std::make_shared<std::vector<Bytes>>(scene.storage)), counts_(number()), placeholders_(counts_) {}

    Pieces emit() {
        // Placeholders may add objects, so all are chosen before any array is written.
        for (const Kind kind : allKinds)
            for (uint32_t index = 0; index < counts_[kind] && survivors_.pinned(); ++index)
                if (!survives({kind, index}))
                    gaps_[kind] = placeholders_.text(kind);

        Scratch scratch;
        std::string header(renumbered(Kind::root, survivors_.header, scratch));
        NameSet used = survivors_.extensions;
        const PerKind<Pieces> emitted = emitArrays();
        Pieces arrays;
        for (const Kind kind : allKinds) {
            const Pieces& elements = emitted[kind];
            const std::vector<std::string_view> path = pathOf(kind);
            if (elements.empty())
                continue;
            if (path.size() > 1) {
                header = withMember(header, path, fmt::format("[{}]", asText(joined(elements))));
                if (survivors_.searched)
                    used.emplace(path[1]);
                continue;
            }
            arrays.push_back(Bytes::owning(fmt::format("{}\"{}\":[", comma_, path.front())));
            arrays.insert(arrays.end(), elements.begin(), elements.end());
            arrays.emplace_back(asBytes("]"), nullptr);
        }
        NameSet dropped = abandonedExtensions(scene_, survivors_);
        std::erase_if(dropped, [&](const std::string& name) { return used.contains(name); });
        header = withExtensionLists(std::move(header), scene_, used, dropped);
        header.pop_back();
        arrays.insert(arrays.begin(), Bytes::owning(std::move(header)));
        arrays.emplace_back(asBytes(comma_.size() > 1 ? "}\n" : "}"), nullptr);
        return arrays;
    }

private:
    /// What one thread reuses from object to object.
    struct Scratch {
        JsonParser parser;
        std::string current;
        std::string renumbered;
        std::vector<NodeId> children;
    };

    const Scene& holderOf(Kind kind) const {
        const bool isStorage =
            kind == Kind::buffer || kind == Kind::view || kind == Kind::accessor || isMediaKind(kind);
        return isStorage ? stored_ : scene_;
    }

    /// The stored buffers are those of the output already.
    bool survives(Address address) const { return address.kind == Kind::buffer || survivors_.has(address); }

    /// Gives the survivors their new indices, and returns the size of each array.
    PerKind<uint32_t> number() {
        PerKind<uint32_t> counts;
        for (const Kind kind : allKinds) {
            const auto size = static_cast<uint32_t>(countOf(holderOf(kind), kind));
            const std::vector<bool>& alive = survivors_.alive[kind];
            counts[kind] = size;
            if (kind == Kind::buffer || survivors_.pinned() ||
                std::find(alive.begin(), alive.end(), false) == alive.end())
                continue;
            counts[kind] = 0;
            for (uint32_t index = 0; index < size; ++index)
                newIndices_[kind].push_back(survives({kind, index}) ? counts[kind]++ : NodeId::none);
            renumbers_ = true;
        }
        return counts;
    }

    uint32_t newIndex(Address address) const {
        const std::vector<uint32_t>& indices = newIndices_[address.kind];
        if (indices.empty())
            return address.index;
        if (indices[address.index] == NodeId::none)
            throw Error("{} was removed, but is still in use", pointerOf(address));
        return indices[address.index];
    }

    std::string_view renumbered(Kind kind, std::string_view text, Scratch& scratch) const {
        if (!renumbers_)
            return text;
        const Json& object = scratch.parser.parse(text);
        scratch.renumbered = remap(object, findMentions(kind, object), [&](Address old) { return newIndex(old); });
        return scratch.renumbered == text ? text : scratch.renumbered;
    }

    std::string_view plainNodeText(NodeId node, Scratch& scratch) const {
        const Nodes& nodes = scene_.nodes;
        bool same = nodes.state(node) == RowState::unchanged;
        if (same && !renumbers_)
            return nodes.source(node);
        const MeshId mesh = nodes.mesh(node) ? MeshId(newIndex({Kind::mesh, nodes.mesh(node).index})) : MeshId();
        same = same && mesh == nodes.mesh(node);
        scratch.children.clear();
        for (const NodeId child : nodes.children(node))
            same = scratch.children.emplace_back(newIndex({Kind::node, child.index})) == child && same;
        if (same)
            return nodes.source(node);
        scratch.current.clear();
        JsonWriter json(scratch.current);
        writePlainNode(json, nodes.name(node), nodes.local(node), mesh, scratch.children);
        return scratch.current;
    }

    std::string_view objectText(Address address, Scratch& scratch) const {
        if (address.kind == Kind::node && !scene_.nodes.hasTraits(NodeId(address.index)))
            return plainNodeText(NodeId(address.index), scratch);
        if (const auto stale = survivors_.stale.texts.find(address); stale != survivors_.stale.texts.end())
            return renumbered(address.kind, stale->second, scratch);
        const AnimationId animation(address.index);
        if (address.kind == Kind::animation && survivors_.searched &&
            survivors_.animations.state(animation) != RowState::unchanged) {
            scratch.current = rowText(survivors_.animations[animation], context_);
            return renumbered(address.kind, scratch.current, scratch);
        }
        return renumbered(address.kind, currentText(holderOf(address.kind), address, context_, scratch.current),
                          scratch);
    }

    /// Objects that are still next to each other in the source are taken from it as one run.
    Bytes emitPiece(Kind kind, size_t begin, size_t end) const {
        Scratch scratch;
        std::string text;
        std::string_view run;
        const auto flush = [&](std::string_view next) {
            for (const std::string_view part : {run, next})
                if (!part.empty())
                    text.append(text.empty() ? "" : comma_).append(part);
            run = {};
        };
        for (auto index = static_cast<uint32_t>(begin); index < end; ++index) {
            const std::string_view next = survives({kind, index}) ? objectText({kind, index}, scratch) : gaps_[kind];
            const RowInfo info = infoOf(holderOf(kind), {kind, index});
            if (next.empty() || info.state != RowState::unchanged || next.data() != info.source.data())
                flush(next);
            else
                run = {run.empty() ? next.data() : run.data(), next.data() + next.size()};
        }
        if (text.empty())
            return {asBytes(run), sources_};
        flush({});
        return Bytes::owning(std::move(text));
    }

    /// The elements with the commas between them.
    Pieces emitArray(Kind kind) const {
        const size_t size = countOf(holderOf(kind), kind);
        Pieces parts((size + objectsPerPiece - 1) / objectsPerPiece);
        parallelRanges(size, objectsPerPiece,
                       [&](size_t begin, size_t end) { parts[begin / objectsPerPiece] = emitPiece(kind, begin, end); });
        for (const std::string& text : placeholders_.appended(kind))
            parts.push_back(Bytes::owning(text));
        Pieces elements;
        for (Bytes& part : parts) {
            if (!part.empty() && !elements.empty())
                elements.emplace_back(asBytes(comma_), nullptr);
            if (!part.empty())
                elements.push_back(std::move(part));
        }
        return elements;
    }

    PerKind<Pieces> emitArrays() const {
        size_t objects = 0;
        for (const Kind kind : allKinds)
            objects += counts_[kind];
        PerKind<Pieces> arrays;
        parallelFor(allKinds.size(), objects > objectsPerPiece ? 1 : allKinds.size(),
                    [&](size_t place) { arrays[allKinds[place]] = emitArray(allKinds[place]); });
        return arrays;
    }

    const Scene& scene_;
    const Scene& stored_;
    const Survivors& survivors_;
    const Context& context_;
    std::string_view comma_;
    std::shared_ptr<const void> sources_;
    /// Empty for an array whose indices stay.
    PerKind<std::vector<uint32_t>> newIndices_;
    bool renumbers_ = false;
    PerKind<uint32_t> counts_;
    Placeholders placeholders_;
    /// What stands in for a removed object: nothing, unless indices are pinned.
    PerKind<std::string_view> gaps_;
};

} // namespace

Pieces emitJson(const Scene& scene, const Scene& stored, const Survivors& survivors, const Context& context,
                bool lines) {
    return Emitter(scene, stored, survivors, context, lines).emit();
}

} // namespace scene::gltf
