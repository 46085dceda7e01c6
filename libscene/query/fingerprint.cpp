#include "libscene/query/fingerprint.h"

#include "libscene/base/hash.h"
#include "libscene/base/json_edit.h"
#include "libscene/core/gltf/references.h"
#include "libscene/query/accessor.h"
#include "libscene/query/order.h"

namespace scene::gltf {
namespace {

/// Where an object lies in the one that is hashed.
struct Place {
    /// Its name, or that of its array. Empty for the whole.
    std::string_view name;
    const Schema* schema = nullptr;
    /// Set if it is an extension's own object.
    const Extension* extension = nullptr;
    /// Inside extras or an unknown extension, where no default is known.
    bool opaque = false;
};

/// Null if nothing is known of it.
const Member* memberAt(Kind kind, const Place& place, std::string_view key) {
    // Extensions and textures also lie in objects that no schema describes, so they are known by their names alone.
    if (place.extension) {
        for (const Addition& addition : place.extension->additions)
            if (const Member* member = addition.schema().find(key))
                return member;
    } else if (kind == Kind::material && place.name.ends_with("Texture")) {
        return (key == "strength" ? occlusionTextureInfo : normalTextureInfo).find(key);
    }
    return place.schema ? place.schema->find(key) : nullptr;
}

bool saysNothing(Kind kind, const Json& object, const Place& place, std::string_view key, std::string_view value) {
    if (place.opaque)
        return false;
    if (place.name == "extensions")
        return value == "{}" && extensionNamed(key).has(Extension::neutralByDefault);
    if (key == "extras" || key == "extensions")
        return value == "{}";
    if (!place.extension && key == "alphaCutoff" && object["alphaMode"].string() != "MASK")
        return true;
    if (!place.extension && key == "weights" && kind == Kind::mesh)
        return value.find_first_not_of("[0,]") == std::string_view::npos;
    const Member* member = memberAt(kind, place, key);
    return member && member->isDefault(value);
}

/// Top-level members that only say where an object's bytes or children are.
bool isPlacement(Kind kind, std::string_view key) {
    switch (kind) {
        case Kind::node: return key == "children";
        case Kind::accessor:
            return key == "bufferView" || key == "byteOffset" || key == "sparse" || key == "min" || key == "max";
        case Kind::view: return key == "buffer" || key == "byteOffset" || key == "extensions";
        case Kind::buffer:
        case Kind::image:
        case Kind::lightProfile:
        case Kind::audio: return key == "uri" || key == "bufferView" || key == "mimeType";
        default: return false;
    }
}

/// Canonical JSON in which each index is its target's hash, without the members that say nothing.
class Essence {
public:
    Essence(Kind kind, const Mentions& mentions, std::function<uint64_t(Address)> hashOf)
        : kind_(kind), hashOf_(std::move(hashOf)) {
        for (const Reference& reference : mentions.references)
            targets_.emplace(reference.value, reference.target);
    }

    std::string ofWhole(const Json& object, const std::function<bool(std::string_view)>& skips = {}) {
        return ofObject(object, skips, {.schema = schemaOf(kind_)});
    }

private:
    std::string ofObject(const Json& object, const std::function<bool(std::string_view)>& skips, const Place& place) {
        std::map<std::string_view, std::string> members;
        for (const Json& member : object) {
            if (skips && skips(member.key()))
                continue;
            const Extension* extension = place.name == "extensions" ? &extensionNamed(member.key()) : nullptr;
            const bool opaque = place.opaque || member.key() == "extras" || (extension && extension->pinsIndices());
            const Member* known = member.size() > 0 ? memberAt(kind_, place, member.key()) : nullptr;
            const Schema* schema = known && known->form != Member::table ? known->schema : nullptr;
            std::string value = of(member, {member.key(), schema, extension, opaque});
            if (!saysNothing(kind_, object, place, member.key(), value))
                members[member.key()] = std::move(value);
        }
        std::string text;
        JsonWriter json(text);
        json.beginObject();
        for (const auto& [key, value] : members)
            json.key(key).raw(value);
        json.endObject();
        return text;
    }

    std::string of(const Json& value, const Place& place) {
        if (const auto target = targets_.find(&value); target != targets_.end())
            return fmt::format("<{:x}{}>", hashOf_(target->second),
                               value.isString() ? splitPointer(value.string())->second : "");
        if (!value.isArray())
            return value.isObject() ? ofObject(value, {}, place) : canonicalJson(value);
        std::string text;
        JsonWriter json(text);
        json.beginArray();
        for (const Json& element : value)
            json.raw(of(element, place));
        json.endArray();
        return text;
    }

    Kind kind_;
    std::function<uint64_t(Address)> hashOf_;
    std::map<const Json*, Address> targets_;
};

/// What cannot be read counts by its URI.
template <class Media>
Bytes mediaBytes(const Scene& scene, const Media& media) {
    try {
        return media.view ? bytesOf(scene, media.view) : media.data.bytes.get();
    } catch (const Error&) {
        return Bytes::owning(media.data.uri == "data:" ? std::string(media.source) : media.data.uri);
    }
}

} // namespace

std::string withoutDefaults(Kind kind, const Json& object) {
    return Essence(kind, {}, {}).ofWhole(object);
}

uint64_t Identities::of(uint64_t hash, std::string essence, Bytes content) {
    for (;; ++hash) {
        const auto found = known_.find(hash);
        if (found == known_.end())
            return known_.emplace(hash, std::pair(std::move(essence), std::move(content))).first->first;
        if (found->second.first == essence && asText(found->second.second) == asText(content))
            return hash;
    }
}

Fingerprints::Fingerprints(const Scene& scene, Names names, Identities* identities)
    : scene_(scene), names_(names), identities_(identities), context_(scene) {}

uint64_t Fingerprints::of(Address address) {
    if (address.kind == Kind::node)
        return compute(address, false);
    if (const auto found = known_.find(address); found != known_.end())
        return found->second;
    return known_[address] = compute(address, false);
}

uint64_t Fingerprints::compute(Address address, bool nested) {
    std::string scratch;
    JsonParser parser;
    const Json& object = parser.parse(currentText(scene_, address, context_, scratch));
    // Only objects of one kind can form a long chain or a cycle, so those are followed for a single step.
    const auto hashOf = [&](Address target) -> uint64_t {
        if (target.kind == Kind::node)
            return ofPath(NodeId(target.index));
        if (target.kind != address.kind)
            return of(target);
        return nested ? target.index : compute(target, true);
    };
    const auto skips = [&](std::string_view key) {
        if (address.kind == Kind::texture && key == "sampler")
            return isDefault(scene_.textures[TextureId(address.index)].sampler);
        return isPlacement(address.kind, key) || (key == "name" && names_ == Names::ignored);
    };
    std::string essence = Essence(address.kind, findMentions(address.kind, object), hashOf).ofWhole(object, skips);
    Bytes content = contentOf(address);
    const uint64_t hash = hashBytes(asBytes(essence), content.empty() ? 0 : hashBytes(content));
    return identities_ ? identities_->of(hash, std::move(essence), std::move(content)) : hash;
}

bool Fingerprints::isDefault(SamplerId sampler) {
    return !sampler || of({Kind::sampler, sampler.index}) == hashBytes(asBytes("{}"));
}

Bytes Fingerprints::contentOf(Address address) const {
    const uint32_t index = address.index;
    switch (address.kind) {
        case Kind::accessor: return readElements(scene_, AccessorId(index));
        case Kind::view: return bytesOf(scene_, ViewId(index));
        case Kind::buffer: return scene_.buffers[BufferId(index)].data.bytes.get();
        case Kind::image: return mediaBytes(scene_, scene_.images[ImageId(index)]);
        case Kind::audio: return mediaBytes(scene_, scene_.audio[AudioId(index)]);
        case Kind::lightProfile:
            return mediaBytes(scene_, scene_.carried[carriedSlot(address.kind)][Id<Carried>(index)]);
        default: return {};
    }
}

uint64_t Fingerprints::ofPath(NodeId node) {
    if (paths_.empty()) {
        paths_.resize(scene_.nodes.size());
        const Order order(scene_.nodes);
        for (const NodeId each : order.all()) {
            const NodeId parent = scene_.nodes.parent(each);
            paths_[each.index] = hashBytes(asBytes(scene_.nodes.name(each)), parent ? paths_[parent.index] : 0);
        }
    }
    return paths_[node.index];
}

} // namespace scene::gltf
