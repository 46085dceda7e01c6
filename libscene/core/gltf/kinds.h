#pragma once

#include "libscene/core/scene.h"

#include <algorithm>
#include <array>

namespace scene::gltf {

/// The arrays that an index in a glTF file can point into, and last the file's top-level object.
enum class Kind : uint8_t {
    stage,
    node,
    mesh,
    material,
    texture,
    sampler,
    image,
    skin,
    animation,
    camera,
    accessor,
    view,
    buffer,
    light,
    variant,
    emitter,
    sound,
    audio,
    // These are only carried.
    packet,
    propertyTable,
    propertyTexture,
    propertyAttribute,
    imageLight,
    archivedPacket,
    lightProfile,
    shader,
    root
};

inline constexpr size_t kindCount = static_cast<size_t>(Kind::root);

inline constexpr std::array<Kind, kindCount> allKinds = [] {
    std::array<Kind, kindCount> kinds{};
    for (size_t i = 0; i < kindCount; ++i)
        kinds[i] = static_cast<Kind>(i);
    return kinds;
}();

/// One value for each array.
template <class T>
struct PerKind {
    std::array<T, kindCount> values{};
    T& operator[](Kind kind) { return values[static_cast<size_t>(kind)]; }
    const T& operator[](Kind kind) const { return values[static_cast<size_t>(kind)]; }
};

/// One object of a file.
struct Address {
    Kind kind = Kind::root;
    uint32_t index = 0;
    auto operator<=>(const Address&) const = default;
};

/// The names that lead from the top of a file to a kind's array.
std::vector<std::string_view> pathOf(Kind kind);
/// "/materials/2".
std::string pointerOf(Address address);

/// The kinds from `packet` on have the first tables of `Scene::carried`.
constexpr size_t carriedSlot(Kind kind) {
    return static_cast<size_t>(kind) - static_cast<size_t>(Kind::packet);
}

/// This one follows, with a GLB's unknown chunks.
inline constexpr size_t chunkSlot = carriedSlot(Kind::root);

/// Calls `work` with the table of any kind but nodes and the root.
template <class AnyScene, class Work>
auto withTable(AnyScene& scene, Kind kind, const Work& work) {
    switch (kind) {
        case Kind::stage: return work(scene.stages);
        case Kind::mesh: return work(scene.meshes);
        case Kind::material: return work(scene.materials);
        case Kind::texture: return work(scene.textures);
        case Kind::sampler: return work(scene.samplers);
        case Kind::image: return work(scene.images);
        case Kind::skin: return work(scene.skins);
        case Kind::animation: return work(scene.animations);
        case Kind::camera: return work(scene.cameras);
        case Kind::accessor: return work(scene.accessors);
        case Kind::view: return work(scene.views);
        case Kind::buffer: return work(scene.buffers);
        case Kind::light: return work(scene.lights);
        case Kind::variant: return work(scene.variants);
        case Kind::emitter: return work(scene.emitters);
        case Kind::sound: return work(scene.sounds);
        case Kind::audio: return work(scene.audio);
        default: break;
    }
    const size_t slot = carriedSlot(kind);
    if constexpr (std::is_const_v<AnyScene>) {
        static const Table<Carried> none;
        return work(slot < scene.carried.size() ? scene.carried[slot] : none);
    } else {
        scene.carried.resize(chunkSlot + 1);
        return work(scene.carried.at(slot));
    }
}

/// The kinds whose rows each stand for one file, which has a URI or lies in a buffer view.
inline constexpr std::array mediaKinds{Kind::image, Kind::audio, Kind::lightProfile};

inline bool isMediaKind(Kind kind) {
    return std::ranges::find(mediaKinds, kind) != mediaKinds.end();
}

template <class Row>
concept MediaRow = requires(Row row) { row.mimeType; };

/// Calls `work(kind, table)` for each of those kinds.
template <class AnyScene, class Work>
void forEachMediaTable(AnyScene& scene, const Work& work) {
    for (const Kind kind : mediaKinds)
        withTable(scene, kind, [&](auto& table) {
            if constexpr (MediaRow<std::remove_cvref_t<decltype(table[{}])>>)
                work(kind, table);
        });
}

/// What all rows have in common, whatever their kind.
struct RowInfo {
    std::string_view source;
    RowState state = RowState::unchanged;
    bool kept = false;
};

size_t countOf(const Scene& scene, Kind kind);
RowInfo infoOf(const Scene& scene, Address address);
/// Empty if the object has none.
std::string_view nameOf(const Scene& scene, Address object);

} // namespace scene::gltf
