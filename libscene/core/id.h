#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace scene {

/// A row of one table. Ids stay valid for a scene's lifetime: removal only marks a row, and writers renumber.
/// The default id is "none", and tests as false.
template <class Tag>
struct Id {
    static constexpr uint32_t none = UINT32_MAX;
    uint32_t index = none;

    constexpr Id() = default;
    constexpr explicit Id(size_t row) : index(static_cast<uint32_t>(row)) {}
    constexpr explicit operator bool() const { return index != none; }
    constexpr auto operator<=>(const Id&) const = default;
};

/// The ids 0 to count - 1, for range-based loops.
template <class IdType>
struct IdRange {
    struct Iterator {
        IdType id;
        IdType operator*() const { return id; }
        void operator++() { ++id.index; }
        bool operator==(const Iterator&) const = default;
    };
    size_t count = 0;
    Iterator begin() const { return {IdType(0)}; }
    Iterator end() const { return {IdType(count)}; }
};

using NodeId = Id<struct Node>;
using StageId = Id<struct Stage>;
using MeshId = Id<struct Mesh>;
using MaterialId = Id<struct Material>;
using TextureId = Id<struct Texture>;
using SamplerId = Id<struct Sampler>;
using ImageId = Id<struct Image>;
using AccessorId = Id<struct Accessor>;
using ViewId = Id<struct BufferView>;
using BufferId = Id<struct Buffer>;
using SkinId = Id<struct Skin>;
using AnimationId = Id<struct Animation>;
using CameraId = Id<struct Camera>;
using LightId = Id<struct Light>;
using VariantId = Id<struct Variant>;
using EmitterId = Id<struct Emitter>;
using SoundId = Id<struct Sound>;
using AudioId = Id<struct Audio>;

} // namespace scene

template <class Tag>
struct std::hash<scene::Id<Tag>> {
    size_t operator()(scene::Id<Tag> id) const noexcept { return id.index; }
};
