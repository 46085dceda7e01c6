#include "formats/gltf/fingerprint.h"

#include "formats/gltf/references.h"
#include "formats/json/edit.h"
#include "libscene/core/hash.h"
#include "libscene/query/accessor.h"
#include "libscene/query/order.h"

namespace scene::gltf {
namespace {

/// Members that say nothing, as `name:value` in canonical JSON. No two kinds of object give a name different defaults.
constexpr std::array defaults = std::to_array<std::string_view>({
    // clang-format off
    "baseColorFactor:[1,1,1,1]", "metallicFactor:1", "roughnessFactor:1", "emissiveFactor:[0,0,0]",
    "alphaMode:\"OPAQUE\"", "doubleSided:false", "strength:1", "scale:1", "texCoord:0",
    "offset:[0,0]", "rotation:0", "scale:[1,1]", "wrapS:10497", "wrapT:10497",
    "emissiveStrength:1", "ior:1.5", "dispersion:0", "anisotropyStrength:0", "anisotropyRotation:0",
    "clearcoatFactor:0", "clearcoatRoughnessFactor:0", "sheenColorFactor:[0,0,0]", "sheenRoughnessFactor:0",
    "specularFactor:1", "specularColorFactor:[1,1,1]", "transmissionFactor:0", "thicknessFactor:0",
    "attenuationColor:[1,1,1]", "iridescenceFactor:0", "iridescenceIor:1.3", "iridescenceThicknessMinimum:100",
    "iridescenceThicknessMaximum:400", "diffuseTransmissionFactor:0", "diffuseTransmissionColorFactor:[1,1,1]",
    "diffuseFactor:[1,1,1,1]", "specularFactor:[1,1,1]", "glossinessFactor:1",
    "translation:[0,0,0]", "rotation:[0,0,0,1]", "scale:[1,1,1]", "matrix:[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]",
    "mode:4", "normalized:false", "interpolation:\"LINEAR\"", "color:[1,1,1]", "intensity:1", "visible:true",
    "extras:{}", "extensions:{}", "pbrMetallicRoughness:{}", "KHR_texture_transform:{}", "KHR_node_visibility:{}",
    "KHR_materials_emissive_strength:{}", "KHR_materials_ior:{}", "KHR_materials_dispersion:{}",
    "KHR_materials_anisotropy:{}", "KHR_materials_clearcoat:{}", "KHR_materials_sheen:{}", "KHR_materials_specular:{}",
    "KHR_materials_transmission:{}", "KHR_materials_volume:{}", "KHR_materials_iridescence:{}",
    "KHR_materials_diffuse_transmission:{}",
    // clang-format on
});

bool saysNothing(const Json& owner, std::string_view key, std::string_view value) {
    // In a texture transform, set 0 overrides whichever set the texture names.
    if (key == "texCoord" && owner.key() == "KHR_texture_transform")
        return false;
    if (key == "alphaCutoff")
        return value == "0.5" || owner["alphaMode"].string() != "MASK";
    return std::any_of(defaults.begin(), defaults.end(), [&](std::string_view entry) {
        return entry.size() == key.size() + 1 + value.size() && entry.starts_with(key) && entry.ends_with(value);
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
        case Kind::audio: return key == "uri" || key == "bufferView" || key == "mimeType";
        default: return false;
    }
}

/// Canonical JSON in which each index is its target's hash, without the members that say nothing.
class Essence {
public:
    Essence(const Mentions& mentions, std::function<uint64_t(Address)> hashOf) : hashOf_(std::move(hashOf)) {
        for (const Reference& reference : mentions.references)
            targets_.emplace(reference.value, reference.target);
        for (const ExtensionUse& extension : mentions.extensions)
            if (!extension.known)
                opaque_.push_back(extension.value);
    }

    std::string ofObject(const Json& object, const std::function<bool(std::string_view)>& skips, bool opaque = false) {
        std::map<std::string_view, std::string> members;
        for (const Json& member : object) {
            if (skips && skips(member.key()))
                continue;
            const bool inside =
                opaque || member.key() == "extras" || std::count(opaque_.begin(), opaque_.end(), &member) > 0;
            std::string value = of(member, inside);
            if (opaque || !saysNothing(object, member.key(), value))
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
    std::string of(const Json& value, bool opaque) {
        if (const auto target = targets_.find(&value); target != targets_.end())
            return fmt::format("<{:x}{}>", hashOf_(target->second),
                               value.isString() ? splitPointer(value.string())->second : "");
        if (!value.isArray())
            return value.isObject() ? ofObject(value, {}, opaque) : canonicalJson(value);
        std::string text;
        JsonWriter json(text);
        json.beginArray();
        for (const Json& element : value)
            json.raw(of(element, opaque));
        json.endArray();
        return text;
    }

    std::function<uint64_t(Address)> hashOf_;
    std::map<const Json*, Address> targets_;
    /// Unknown extensions, whose defaults are unknown too.
    std::vector<const Json*> opaque_;
};

/// What cannot be read counts by its URI.
template <class Media>
uint64_t hashMedia(const Scene& scene, const Media& media, Id<Media> id) {
    try {
        return hashBytes(bytesOf(scene, id));
    } catch (const Error&) {
        return hashBytes(asBytes(media.data.uri == "data:" ? media.source : std::string_view(media.data.uri)));
    }
}

} // namespace

Fingerprints::Fingerprints(const Scene& scene, Names names) : scene_(scene), names_(names), context_(scene) {}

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
    const std::string essence = Essence(findMentions(address.kind, object), hashOf).ofObject(object, skips);
    return hashBytes(asBytes(essence), ofContent(address));
}

bool Fingerprints::isDefault(SamplerId sampler) {
    return !sampler || of({Kind::sampler, sampler.index}) == hashBytes(asBytes("{}"));
}

uint64_t Fingerprints::ofContent(Address address) const {
    const uint32_t index = address.index;
    switch (address.kind) {
        case Kind::accessor: return hashBytes(readElements(scene_, AccessorId(index)));
        case Kind::view: return hashBytes(bytesOf(scene_, ViewId(index)));
        case Kind::buffer: return hashBytes(scene_.buffers[BufferId(index)].data.bytes.get());
        case Kind::image: return hashMedia(scene_, scene_.images[ImageId(index)], ImageId(index));
        case Kind::audio: return hashMedia(scene_, scene_.audio[AudioId(index)], AudioId(index));
        default: return 0;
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
