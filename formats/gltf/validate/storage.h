#pragma once

#include "formats/gltf/validate/document.h"
#include "formats/gltf/validate/files.h"

namespace scene::gltf::rules {

/// The formats that one use allows: any of some element types in any of some encodings, with spaces between them.
/// An encoding is i8, u8, i16, u16, u32 or f32, with an n after it if it is normalised.
struct Formats {
    std::string_view types;
    std::string_view encodings;
};

inline constexpr std::string_view anyFractions = "f32 i8n u8n i16n u16n";

/// What an accessor or a view holds. Each may hold only one of these.
enum class Usage : uint8_t { none, vertices, indices, bindMatrices, times, keys, image, other };

/// A file's buffers, views and accessors, and what the other objects use them for.
class Storage {
public:
    /// Checks their layout, and opens the buffers.
    Storage(const Document& document, const Files& files);

    const Document& document() const { return document_; }
    /// Only the three tables are filled. A row that makes no sense is left at its defaults.
    const Scene& scene() const { return scene_; }

    /// None unless `reference` leads to an accessor.
    AccessorId accessor(const Json& reference) const;
    const Accessor& operator[](AccessorId id) const { return scene_.accessors[id]; }
    /// Zero without a view or a stride.
    size_t strideOf(AccessorId id) const;
    bool hasBounds(AccessorId id) const;
    /// Nothing if the view or its buffer is at fault.
    std::optional<Bytes> bytesOf(ViewId view) const;

    /// Whether the accessor has one of the formats. If not, `at` reports `code`.
    bool checkFormat(const Cursor& at, AccessorId id, const Formats& formats, IssueCode code) const;
    /// `at` reports a use that conflicts with an earlier one.
    void use(const Cursor& at, AccessorId id, Usage usage);
    void use(const Cursor& at, ViewId view, Usage usage);

    /// Puts off a check of readable accessors' data until `checkData`. One that has the same `key` as an earlier one is
    /// dropped, so shared data is read once.
    void defer(const std::string& key, std::span<const AccessorId> accessors, std::function<void(Issues&)> check);
    /// The same for a check of one accessor, which reports at the place of `at`.
    void defer(const std::string& key, const Cursor& at, AccessorId id,
               const std::function<void(const Scene&, AccessorId, const Reporter&)>& check);
    /// Checks every accessor's values, and runs what was put off, on all cores.
    void checkData();

private:
    Buffer checkBuffer(const Cursor& buffer, const Files& files) const;
    BufferView checkView(const Cursor& view) const;
    Accessor checkAccessor(const Cursor& at);
    bool checkFit(const Cursor& at, const Accessor& accessor) const;
    bool checkSparse(const Cursor& at, Accessor& accessor);

    const Document& document_;
    Scene scene_;
    /// By accessor, whether its elements are stored plainly, and all lie inside bytes that are there.
    std::vector<bool> readable_;
    std::vector<Usage> accessorUsages_;
    std::vector<Usage> viewUsages_;
    NameSet deferredKeys_;
    std::vector<std::function<void(Issues&)>> deferred_;
};

} // namespace scene::gltf::rules
