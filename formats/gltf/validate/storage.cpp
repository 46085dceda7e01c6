#include "formats/gltf/validate/storage.h"

#include "formats/gltf/validate/values.h"
#include "libscene/core/gltf/schema.h"

#include <cmath>

namespace scene::gltf::rules {
namespace {

constexpr std::array<std::string_view, 7> typeNames{"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
constexpr std::array<std::string_view, 8> usageNames{"nothing",   "vertices",   "indices",  "inverse bind matrices",
                                                     "key times", "key values", "an image", "other data"};

struct Encoding {
    Component component;
    std::string_view name;
    double least;
    double most;
};

constexpr std::array encodings = std::to_array<Encoding>({{Component::i8, "i8", INT8_MIN, INT8_MAX},
                                                          {Component::u8, "u8", 0, UINT8_MAX},
                                                          {Component::i16, "i16", INT16_MIN, INT16_MAX},
                                                          {Component::u16, "u16", 0, UINT16_MAX},
                                                          {Component::u32, "u32", 0, UINT32_MAX},
                                                          {Component::f32, "f32", -infinity, infinity}});

const Encoding* encodingOf(const Json& componentType) {
    const auto* found = std::ranges::find(encodings, componentType.number(),
                                          [](const Encoding& each) { return static_cast<int>(each.component); });
    return found == encodings.end() ? nullptr : found;
}

/// Small enough that a count times a stride cannot overflow, and larger than any file.
size_t sizeOr0(const Json& value) {
    return std::min(wholeNumber(value).value_or(0), size_t{1} << 48U);
}

/// Whether `extent` bytes from the object's byteOffset fit in `room`. `whole` is blamed unless the offset alone is
/// past.
bool checkInside(const Cursor& object, const Cursor& whole, size_t extent, size_t room, IssueCode code) {
    const size_t offset = sizeOr0(*object["byteOffset"]);
    if (offset + extent > room)
        (offset >= room ? object["byteOffset"] : whole).report(code, offset + extent, room);
    return offset + extent <= room;
}

std::vector<double> checkBound(const Cursor& bound, const Accessor& accessor, const Encoding& encoding) {
    std::vector<double> values(componentCount(accessor.type));
    if (bound->isArray() && bound->size() != values.size())
        bound.report("ARRAY_LENGTH_NOT_IN_LIST", bound->size(), values.size());
    if (!readNumbers(*bound, values))
        return {};
    if (encoding.component == Component::f32)
        return values;
    for (const double value : values) {
        if (value != std::floor(value))
            bound.report("ARRAY_TYPE_MISMATCH", "an integer", value);
        else if (value < encoding.least || value > encoding.most)
            bound.report("INVALID_GL_VALUE", value);
        else
            continue;
        return {};
    }
    return values;
}

void claim(const Cursor& at, Usage& held, Usage wanted, IssueCode code) {
    if (held == Usage::none)
        held = wanted;
    else if (held != wanted)
        at.report(code, usageNames.at(static_cast<size_t>(held)), usageNames.at(static_cast<size_t>(wanted)));
}

Usage usageOfTarget(const Json& target) {
    return target.number() == static_cast<int>(ViewTarget::vertices)  ? Usage::vertices
           : target.number() == static_cast<int>(ViewTarget::indices) ? Usage::indices
                                                                      : Usage::none;
}

} // namespace

Storage::Storage(const Document& document, const Files& files)
    : document_(document), readable_(document.count(Kind::accessor)), accessorUsages_(readable_.size()) {
    document.forEach(Kind::buffer, [&](const Cursor& buffer) { scene_.buffers.add(checkBuffer(buffer, files)); });
    document.forEach(Kind::view, [&](const Cursor& view) {
        scene_.views.add(checkView(view));
        viewUsages_.push_back(usageOfTarget(*view["target"]));
    });
    document.forEach(Kind::accessor, [&](const Cursor& accessor) { scene_.accessors.add(checkAccessor(accessor)); });
}

Buffer Storage::checkBuffer(const Cursor& buffer, const Files& files) const {
    Buffer row{.size = sizeOr0(*buffer["byteLength"])};
    std::optional<Content> content = files.open(buffer["uri"]);
    if (files.container.isGlb && buffer.index() == 0 && buffer->isObject() && !buffer["uri"]) {
        if (!files.container.binary)
            buffer.report("BUFFER_MISSING_GLB_DATA");
        else if (content = {*files.container.binary}; row.size > 0 && content->bytes.size() > row.size + 3)
            buffer.report("BUFFER_GLB_CHUNK_TOO_BIG", content->bytes.size() - (row.size + 3) / 4 * 4);
    }
    if (!content)
        return row;
    if (content->mediaType && !isAmong(*content->mediaType, "application/octet-stream application/gltf-buffer"))
        buffer["uri"].report("BUFFER_DATA_URI_MIME_TYPE_INVALID", *content->mediaType);
    if (content->bytes.size() < row.size)
        buffer.report("BUFFER_BYTE_LENGTH_MISMATCH", content->bytes.size(), row.size);
    else
        row.data.bytes = content->bytes;
    return row;
}

BufferView Storage::checkView(const Cursor& view) const {
    const Cursor stride = view["byteStride"];
    BufferView row{.offset = sizeOr0(*view["byteOffset"]), .size = sizeOr0(*view["byteLength"])};
    row.stride = stride->number() >= 4 && stride->number() <= 252 ? sizeOr0(*stride) : 0;
    if (row.stride % 4 != 0)
        stride.report("VALUE_MULTIPLE_OF", row.stride);
    if (row.size > 0 && row.stride > row.size)
        stride.report("BUFFER_VIEW_TOO_BIG_BYTE_STRIDE", row.stride, row.size);
    if (row.stride > 0 && usageOfTarget(*view["target"]) == Usage::indices)
        stride.report("BUFFER_VIEW_INVALID_BYTE_STRIDE");

    const auto bufferHolding = [&](const Cursor& range) {
        const auto index = document_.resolve(Kind::buffer, *range["buffer"]);
        const size_t room = index ? scene_.buffers[BufferId(*index)].size : 0;
        const Cursor length = range["byteLength"];
        const bool fits = room > 0 && checkInside(range, length, sizeOr0(*length), room, "BUFFER_VIEW_TOO_LONG");
        return index && fits ? BufferId(*index) : BufferId();
    };
    row.buffer = bufferHolding(view);
    for (const std::string_view meshopt : {"EXT_meshopt_compression", "KHR_meshopt_compression"})
        if (document_.declares(meshopt))
            bufferHolding(view["extensions"][meshopt]);
    return row;
}

/// `at` is the accessor, or the indices or values of a sparse one.
bool Storage::checkFit(const Cursor& at, const Accessor& accessor) const {
    const size_t size = componentSize(accessor.component);
    if (accessor.offset % size != 0)
        at["byteOffset"].report("ACCESSOR_OFFSET_ALIGNMENT", accessor.offset, size);
    if (accessor.type >= ElementType::mat2 && accessor.offset % 4 != 0)
        at["byteOffset"].report("ACCESSOR_MATRIX_ALIGNMENT");
    if (!accessor.view)
        return false;
    const BufferView& view = scene_.views[accessor.view];
    const bool aligned = (view.offset + accessor.offset) % size == 0;
    if (!aligned)
        at.report("ACCESSOR_TOTAL_OFFSET_ALIGNMENT", view.offset + accessor.offset, size);
    const bool spaced = view.stride == 0 || view.stride >= elementSize(accessor);
    if (!spaced)
        at.report("ACCESSOR_SMALL_BYTESTRIDE", elementSize(accessor), view.stride);
    return checkInside(at, at, extentInView(accessor, view.stride), view.size, "ACCESSOR_TOO_LONG") && aligned &&
           spaced && bytesOf(accessor.view);
}

bool Storage::checkSparse(const Cursor& at, Accessor& accessor) {
    const size_t count = sizeOr0(*at["count"]);
    if (accessor.count > 0 && count > accessor.count)
        at["count"].report("ACCESSOR_SPARSE_COUNT_OUT_OF_RANGE", count, accessor.count);
    const Encoding* encoding = encodingOf(*at["indices"]["componentType"]);
    const bool indexable = encoding != nullptr && encoding->least == 0;
    bool valid = indexable && count > 0 && count <= accessor.count;
    const auto checkPart = [&](const Cursor& part, Component component, ElementType type) {
        Accessor row{.offset = sizeOr0(*part["byteOffset"]), .count = count, .component = component, .type = type};
        if (const auto view = document_.resolve(Kind::view, *part["bufferView"])) {
            row.view = ViewId(*view);
            use(part["bufferView"], row.view, Usage::other);
        }
        const bool strided = row.view && scene_.views[row.view].stride != 0;
        if (strided)
            part["bufferView"].report("BUFFER_VIEW_INVALID_BYTE_STRIDE");
        valid = !strided && checkFit(part, row) && valid;
        return row;
    };
    const Accessor indices = checkPart(at["indices"], indexable ? encoding->component : Component::u8, {});
    const Accessor values = checkPart(at["values"], accessor.component, accessor.type);
    accessor.sparse = {count, indices.view, indices.offset, indices.component, values.view, values.offset};
    return valid;
}

Accessor Storage::checkAccessor(const Cursor& at) {
    Accessor row{.offset = sizeOr0(*at["byteOffset"]), .count = sizeOr0(*at["count"])};
    if (const auto view = document_.resolve(Kind::view, *at["bufferView"]))
        row.view = ViewId(*view);
    const Encoding* encoding = encodingOf(*at["componentType"]);
    const auto* type = std::ranges::find(typeNames, at["type"]->string());
    if (encoding == nullptr || type == typeNames.end())
        return row;
    row.component = encoding->component;
    row.type = static_cast<ElementType>(type - typeNames.begin());
    row.normalized = at["normalized"]->boolean();
    if (row.normalized && componentSize(row.component) == 4)
        at["normalized"].report("ACCESSOR_NORMALIZED_INVALID");
    row.min = checkBound(at["min"], row, *encoding);
    row.max = checkBound(at["max"], row, *encoding);

    const bool stored = checkFit(at, row);
    const bool readable = at["sparse"] ? checkSparse(at["sparse"], row) && (stored || !at["bufferView"]) : stored;
    readable_[at.index()] = readable && row.count > 0;
    return row;
}

AccessorId Storage::accessor(const Json& reference) const {
    return AccessorId(document_.resolve(Kind::accessor, reference).value_or(AccessorId::none));
}

size_t Storage::strideOf(AccessorId id) const {
    const ViewId view = scene_.accessors[id].view;
    return view ? scene_.views[view].stride : 0;
}

bool Storage::hasBounds(AccessorId id) const {
    return !scene_.accessors[id].min.empty() && !scene_.accessors[id].max.empty();
}

std::optional<Bytes> Storage::bytesOf(ViewId view) const {
    const BufferId buffer = scene_.views[view].buffer;
    return buffer && scene_.buffers[buffer].data.bytes ? std::optional(scene::bytesOf(scene_, view)) : std::nullopt;
}

bool Storage::checkFormat(const Cursor& at, AccessorId id, const Formats& formats, IssueCode code) const {
    const Json& json = *document_.at(Kind::accessor, id.index);
    const Encoding* known = encodingOf(json["componentType"]);
    const std::string encoding =
        std::string(known ? known->name : "unknown") + (json["normalized"].boolean() ? "n" : "");
    const bool fits = isAmong(json["type"].string(), formats.types) && isAmong(encoding, formats.encodings);
    if (!fits)
        at.report(code, fmt::format("{:.20} of {}", json["type"].string(), encoding),
                  fmt::format("one of ({}) of ({})", formats.types, formats.encodings));
    return fits;
}

void Storage::use(const Cursor& at, AccessorId id, Usage usage) {
    claim(at, accessorUsages_[id.index], usage, "ACCESSOR_USAGE_OVERRIDE");
    if (const ViewId view = scene_.accessors[id].view)
        use(at, view, usage == Usage::times || usage == Usage::keys ? Usage::other : usage);
}

void Storage::use(const Cursor& at, ViewId view, Usage usage) {
    claim(at, viewUsages_[view.index], usage, "BUFFER_VIEW_TARGET_OVERRIDE");
}

void Storage::defer(const std::string& key, std::span<const AccessorId> accessors, std::function<void(Issues&)> check) {
    std::string whole = key;
    for (const AccessorId id : accessors) {
        if (!id || !readable_[id.index])
            return;
        whole += ' ' + std::to_string(id.index);
    }
    if (deferredKeys_.insert(whole).second)
        deferred_.push_back(std::move(check));
}

void Storage::defer(const std::string& key, const Cursor& at, AccessorId id,
                    const std::function<void(const Scene&, AccessorId, const Reporter&)>& check) {
    defer(key, {&id, 1},
          [this, id, check, pointer = at.pointer()](Issues& issues) { check(scene_, id, {issues, pointer}); });
}

void Storage::checkData() {
    const size_t accessors = readable_.size();
    gatherInParallel(accessors + deferred_.size(), document_.issues(), [&](size_t task, Issues& found) {
        try {
            if (task >= accessors)
                deferred_[task - accessors](found);
            else if (readable_[task])
                checkValues(scene_, AccessorId(task), found);
        } catch (const Error& failure) {
            // Sparse indices that are out of range, or a limit. Once for the accessor is enough.
            if (task < accessors && found.empty())
                Reporter(found, pointerOf({Kind::accessor, static_cast<uint32_t>(task)}))
                    .report("IO_ERROR", failure.what());
        }
    });
}

} // namespace scene::gltf::rules
