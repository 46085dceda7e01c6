#include "libscene/query/fingerprint.h"

#include "libscene/base/hash.h"
#include "libscene/base/json_edit.h"
#include "libscene/core/gltf/references.h"
#include "libscene/query/accessor.h"
#include "libscene/query/order.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace scene::gltf {
namespace {

/// The defaults of glTF's own objects: a whole one of some kind, or one inside it whose name ends with `within`.
struct CoreDefaults {
    Kind kind;
    std::string_view within;
    std::string_view members;
};

// clang-format off
constexpr std::array coreDefaults = std::to_array<CoreDefaults>({
    {Kind::node, "", R"({"translation":[0,0,0],"rotation":[0,0,0,1],"scale":[1,1,1],
                         "matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]})"},
    {Kind::mesh, "primitives", R"({"mode":4})"},
    {Kind::material, "", R"({"emissiveFactor":[0,0,0],"alphaMode":"OPAQUE","alphaCutoff":0.5,"doubleSided":false,
                             "pbrMetallicRoughness":{}})"},
    {Kind::material, "pbrMetallicRoughness", R"({"baseColorFactor":[1,1,1,1],"metallicFactor":1,"roughnessFactor":1})"},
    {Kind::material, "Texture", R"({"texCoord":0,"scale":1,"strength":1})"},
    {Kind::sampler, "", R"({"wrapS":10497,"wrapT":10497})"},
    {Kind::accessor, "", R"({"normalized":false})"},
    {Kind::animation, "samplers", R"({"interpolation":"LINEAR"})"},
    {Kind::light, "", R"({"color":[1,1,1],"intensity":1})"},
    {Kind::light, "spot", R"({"innerConeAngle":0,"outerConeAngle":0.7853981633974483})"},
    {Kind::imageLight, "", R"({"rotation":[0,0,0,1],"intensity":1})"},
    {Kind::sound, "", R"({"gain":1,"playbackRate":1,"loop":false,"autoplay":false,"autoPlay":false})"},
    {Kind::emitter, "", R"({"gain":1})"},
    {Kind::emitter, "positional", R"({"shapeType":"omnidirectional","coneOuterGain":0,"distanceModel":"inverse",
                                      "coneInnerAngle":6.283185307179586,"coneOuterAngle":6.283185307179586,
                                      "maxDistance":0,"refDistance":1,"rolloffFactor":1})"},
});
// clang-format on

/// Programs that work in floats write a default such as 1.3 as the nearest one.
std::string inFloats(std::string_view value) {
    float number = 0;
    const bool isNumber = std::from_chars(value.data(), value.data() + value.size(), number).ec == std::errc();
    return isNumber ? fmt::format("{}", number) : std::string(value);
}

/// Whether a member, in canonical JSON, is among some defaults.
bool isAmong(std::string_view defaults, std::string_view key, std::string_view value) {
    using Member = std::tuple<const char*, std::string, std::string>;
    static const auto all = [] {
        std::set<Member, std::less<>> members;
        JsonParser parser;
        const auto add = [&](std::string_view text) {
            for (const Json& member : parser.parse(text))
                members.emplace(text.data(), member.key(), inFloats(canonicalJson(member)));
        };
        std::ranges::for_each(coreDefaults, add, &CoreDefaults::members);
        std::ranges::for_each(knownExtensions(), add, &Extension::defaults);
        return members;
    }();
    return all.contains(std::tuple(defaults.data(), key, inFloats(value)));
}

/// Where an object lies in the one that is hashed.
struct Place {
    /// Its name, or that of its array. Empty for the whole.
    std::string_view name;
    /// Set if it is an extension's own object.
    const Extension* extension = nullptr;
    /// Inside extras or an unknown extension, where no default is known.
    bool opaque = false;
};

bool saysNothing(Kind kind, const Json& object, const Place& place, std::string_view key, std::string_view value) {
    if (place.opaque)
        return false;
    if (place.name == "extensions")
        return value == "{}" && extensionNamed(key).neutralByDefault;
    if (key == "extras" || key == "extensions")
        return value == "{}";
    if (place.extension)
        return isAmong(place.extension->defaults, key, value);
    if (key == "alphaCutoff" && object["alphaMode"].string() != "MASK")
        return true;
    if (key == "weights" && kind == Kind::mesh)
        return value.find_first_not_of("[0,]") == std::string_view::npos;
    return std::ranges::any_of(coreDefaults, [&](const CoreDefaults& entry) {
        return entry.kind == kind && (entry.within.empty() ? place.name.empty() : place.name.ends_with(entry.within)) &&
               isAmong(entry.members, key, value);
    });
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

    std::string ofObject(const Json& object, const std::function<bool(std::string_view)>& skips,
                         const Place& place = {}) {
        std::map<std::string_view, std::string> members;
        for (const Json& member : object) {
            if (skips && skips(member.key()))
                continue;
            const Extension* extension = place.name == "extensions" ? &extensionNamed(member.key()) : nullptr;
            const bool opaque = place.opaque || member.key() == "extras" || (extension && extension->pinsIndices());
            std::string value = of(member, {member.key(), extension, opaque});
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

private:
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
    return Essence(kind, {}, {}).ofObject(object, {});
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
    std::string essence = Essence(address.kind, findMentions(address.kind, object), hashOf).ofObject(object, skips);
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
