#include "formats/gltf/compression.h"
#include "formats/gltf/pack.h"
#include "formats/gltf/ranges.h"

#include <cstring>
#include <map>

namespace scene::gltf {
namespace {

/// One run of an accessor's elements in a view: its own, or its sparse indices or values.
struct Run {
    AccessorId accessor;
    size_t& (*offsetOf)(Accessor&);
    size_t offset;
    size_t count;
    size_t size;
    size_t stride;

    size_t extent() const { return count == 0 ? 0 : (count - 1) * stride + size; }
};

struct Sharers {
    std::vector<Run> runs;
    bool lostOne = false;
};

std::map<ViewId, Sharers> findSharers(const Scene& stored, const Survivors& survivors) {
    std::map<ViewId, Sharers> sharers;
    for (const AccessorId id : stored.accessors.ids()) {
        const auto add = [&](ViewId view, size_t offset, size_t count, size_t size, size_t& (*offsetOf)(Accessor&)) {
            if (!view || !survivors.has({Kind::view, view.index}) || survivors.wholeViews[view.index])
                return;
            if (survivors.has({Kind::accessor, id.index}))
                sharers[view].runs.push_back(
                    {id, offsetOf, offset, count, size, std::max(size, stored.views[view].stride)});
            else
                sharers[view].lostOne = true;
        };
        const Accessor& accessor = stored.accessors[id];
        add(accessor.view, accessor.offset, accessor.count, elementSize(accessor),
            [](Accessor& row) -> size_t& { return row.offset; });
        if (const auto& sparse = accessor.sparse) {
            add(sparse->indexView, sparse->indexOffset, sparse->count, componentSize(sparse->indexComponent),
                [](Accessor& row) -> size_t& { return row.sparse->indexOffset; });
            add(sparse->valueView, sparse->valueOffset, sparse->count, elementSize(accessor),
                [](Accessor& row) -> size_t& { return row.sparse->valueOffset; });
        }
    }
    return sharers;
}

/// Only the runs' own elements are copied, so that interleaved neighbours that have gone leave zeros.
Bytes copyElements(const Bytes& view, std::span<const Run> runs, const Ranges& ranges, size_t size) {
    std::vector<std::byte> bytes(size);
    for (const Run& run : runs) {
        const size_t start = ranges.moved(run.offset);
        // The padding of a last matrix may lie past the view.
        const size_t extent = std::min(run.extent(), view.size() - run.offset);
        const size_t piece = run.stride == run.size ? extent : run.size;
        for (size_t at = 0; at < extent; at += std::max(piece, run.stride))
            std::memcpy(&bytes[start + at], &view[run.offset + at], std::min(piece, extent - at));
    }
    return Bytes::owning(std::move(bytes));
}

Bytes copyRanges(const Bytes& view, const Ranges& ranges) {
    Pieces pieces;
    for (const Ranges::Range& range : ranges.all())
        pieces.push_back(view.slice(range.begin, range.end - range.begin));
    return joined(pieces);
}

BufferId addBuffer(Scene& stored, const Bytes& bytes) {
    return stored.buffers.add({.size = bytes.size(), .data = {.bytes = bytes}});
}

/// Compresses the needed ranges again. They are never unfiltered, so their values do not change.
void trimCompressed(Scene& stored, BufferView& view, const Ranges& ranges, size_t size) {
    MeshoptStream& stream = *view.meshopt;
    const Bytes old = stored.buffers[stream.buffer].data.bytes.get().slice(stream.offset, stream.size);
    const Bytes elements = copyRanges(decodeMeshopt(old, stream, false), ranges);
    stream.count = size / stream.stride;
    const Bytes compressed = encodeMeshopt(elements, stream);
    stream.buffer = addBuffer(stored, compressed);
    stream.offset = 0;
    stream.size = compressed.size();

    Buffer fallback = stored.buffers[view.buffer];
    if (fallback.data.bytes)
        fallback.data.bytes = copyRanges(fallback.data.bytes.get().slice(view.offset, view.size), ranges);
    fallback.size = size;
    view.buffer = stored.buffers.add(std::move(fallback));
}

void trimView(Scene& stored, ViewId id, const Sharers& sharers) {
    BufferView view = stored.views[id];
    // Compressed data is cut between whole vertices or triangles.
    const size_t unit =
        !view.meshopt ? 1 : view.meshopt->stride * (view.meshopt->mode == MeshoptMode::triangles ? 3 : 1);
    if (unit == 0 || (view.meshopt && view.meshopt->count * view.meshopt->stride != view.size))
        throw Error("its meshopt count and stride do not give its length");
    Ranges ranges;
    for (const Run& run : sharers.runs) {
        const size_t begin = run.offset / unit * unit;
        ranges.add(begin, std::min(view.size, (run.offset + run.extent() + unit - 1) / unit * unit) - begin);
    }
    const size_t size = ranges.pack(0, view.meshopt ? 1 : 4);
    const bool hidesOthers = sharers.lostOne && view.stride != 0 && !view.meshopt;
    if (size + (sharers.lostOne ? 0 : std::max<size_t>(view.stride, 3)) >= view.size && !hidesOthers)
        return;

    if (view.meshopt)
        trimCompressed(stored, view, ranges, size);
    else
        view.buffer = addBuffer(stored, copyElements(bytesOf(stored, id), sharers.runs, ranges, size));
    view.offset = 0;
    view.size = size;
    stored.views.edit(id) = std::move(view);
    for (const Run& run : sharers.runs)
        run.offsetOf(stored.accessors.edit(run.accessor)) = ranges.moved(run.offset);
}

} // namespace

void trimViews(Scene& stored, const Survivors& survivors, Notes& notes) {
    if (!survivors.searched)
        return;
    for (const auto& [view, sharers] : findSharers(stored, survivors)) {
        // A view that was copied from another scene may have left some of its accessors behind there.
        const bool copied = stored.views.added(view) && !stored.views[view].source.empty();
        if (sharers.runs.empty() || !(sharers.lostOne || copied))
            continue;
        try {
            trimView(stored, view, sharers);
        } catch (const Error& error) {
            notes.add(Code::kept, "/bufferViews/{} still holds data of what was removed: {}", view.index, error.what());
        }
    }
}

} // namespace scene::gltf
