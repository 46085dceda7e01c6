#pragma once

#include "libscene/core/gltf/objects.h"

#include <map>

namespace scene::gltf {

enum class Names : uint8_t { counted, ignored };

/// `object` as canonical JSON, without the members that only spell out a default.
std::string withoutDefaults(Kind kind, const Json& object);

/// Makes fingerprints exact, for a job that merges by them: objects whose hashes agree are compared byte for byte, and
/// told apart if they differ. It holds on to the bytes of each distinct object, and may serve several scenes in turn.
class Identities {
public:
    uint64_t of(uint64_t hash, std::string essence, Bytes content);

private:
    std::unordered_map<uint64_t, std::pair<std::string, Bytes>> known_;
};

/// Hashes of what objects mean, comparable between scenes. Indices, the order and spelling of JSON, defaults that are
/// written out, and where bytes are stored make no difference; extras and unknown extensions do. An object's hash takes
/// in all that it refers to, except that another node counts only by its path of names.
class Fingerprints {
public:
    /// `scene` must outlive this, unchanged.
    explicit Fingerprints(const Scene& scene, Names names = Names::counted, Identities* identities = nullptr);

    /// A node's is that of its own data and components, without its children. Throws Error on corrupt geometry.
    uint64_t of(Address address);

private:
    uint64_t compute(Address address, bool nested);
    /// Whether a texture with this sampler is drawn as one with none is.
    bool isDefault(SamplerId sampler);
    Bytes contentOf(Address address) const;
    uint64_t ofPath(NodeId node);

    const Scene& scene_;
    Names names_;
    Identities* identities_;
    Context context_;
    std::map<Address, uint64_t> known_;
    std::vector<uint64_t> paths_;
};

} // namespace scene::gltf
