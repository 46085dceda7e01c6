#pragma once

#include "libscene/core/gltf/header.h"
#include "libscene/core/gltf/references.h"

#include <map>
#include <mutex>
#include <set>

// Which objects the extensions of a file depend on.
namespace scene::gltf {

/// Gathers that while a file is read, and then gives the nodes and meshes their pins.
class Pinner {
public:
    /// Takes in one object's mentions. Safe to call from several threads.
    void note(Address owner, const Mentions& mentions);
    /// Also sets the scene's `pinningExtensions`.
    void apply(Scene& scene) &&;

private:
    /// What an extension needs of an object.
    struct Claim {
        std::string_view extension;
        Dependency needs;
        auto operator<=>(const Claim&) const = default;
    };
    class Application;

    std::mutex mutex_;
    NameSet extensions_;
    /// The objects that hold an extension, or that one refers to.
    std::vector<std::pair<Address, Claim>> objects_;
    /// What may be the index or the name of an object, in an opaque extension.
    std::map<uint32_t, std::set<Claim>> numbers_;
    std::map<std::string, std::set<Claim>, std::less<>> strings_;
};

/// Those objects of some kinds that an extension may tell apart from their equals, by index or by name.
std::set<Address> singledOut(const Scene& scene, std::span<const Kind> kinds);

} // namespace scene::gltf
