#include "formats/gltf/pack.h"

#include "formats/gltf/ranges.h"
#include "formats/io/locator.h"
#include "formats/io/uri.h"
#include "libscene/edit/build.h"

namespace scene::gltf {
namespace {

/// Metadata columns of 64-bit numbers need 8; all else needs 4.
constexpr size_t alignment = 8;

/// Buffers of different roles are never joined.
enum class Role : uint8_t { data, fallback, empty };

Role roleOf(const Buffer& buffer) {
    return !buffer.data.bytes ? Role::empty : buffer.fallback ? Role::fallback : Role::data;
}

template <class Media>
void embed(Scene& stored, Table<Media>& table, Kind kind, const Survivors& survivors, bool all) {
    for (const Id<Media> id : table.ids()) {
        const Media& row = table[id];
        if (!survivors.has({kind, id.index}) || row.view || !row.data.bytes || !(all || row.data.uri.empty()))
            continue;
        const Bytes bytes = row.data.bytes.get();
        if (bytes.empty())
            continue;
        Media& media = table.edit(id);
        if (media.mimeType.empty())
            media.mimeType = mediaTypeOf(bytes).empty() ? "application/octet-stream" : mediaTypeOf(bytes);
        media.view = addView(stored, bytes);
        media.data = {};
    }
}

/// By buffer, the bytes that the output needs.
std::vector<Ranges> neededRanges(const Scene& stored, const Survivors& survivors) {
    std::vector<Ranges> needed(stored.buffers.size());
    bool viewsIntact = true;
    for (const ViewId id : stored.views.ids()) {
        const BufferView& view = stored.views[id];
        const bool alive = survivors.has({Kind::view, id.index});
        viewsIntact =
            viewsIntact && (stored.views.added(id) || (alive && stored.views.state(id) == RowState::unchanged));
        if (alive)
            needed[view.buffer.index].add(view.offset, view.size);
        if (alive && view.meshopt)
            needed[view.meshopt->buffer.index].add(view.meshopt->offset, view.meshopt->size);
    }
    // While no view has let go of anything, the bytes between views are the file's own and stay.
    for (const BufferId id : stored.buffers.ids())
        if (stored.buffers.kept(id) ||
            (viewsIntact && !stored.buffers.added(id) && survivors.has({Kind::buffer, id.index})))
            needed[id.index].add(0, stored.buffers[id].size);
    return needed;
}

void appendRanges(Pieces& content, size_t end, const Bytes& bytes, const Ranges& ranges) {
    static constexpr std::array<std::byte, alignment> zeros{};
    for (const Ranges::Range& range : ranges.all()) {
        if (range.packed > end)
            content.emplace_back(std::span(zeros).first(range.packed - end), nullptr);
        content.push_back(bytes.slice(range.begin, range.end - range.begin));
        end = range.packed + range.end - range.begin;
    }
}

} // namespace

Scene copyStorage(const Scene& scene) {
    return {.images = scene.images,
            .accessors = scene.accessors,
            .views = scene.views,
            .buffers = scene.buffers,
            .audio = scene.audio,
            .carried = scene.carried};
}

void inlineUnstatedImages(Scene& stored, const Table<Texture>& textures, const Survivors& survivors) {
    for (const TextureId texture : textures.ids()) {
        const ImageId id = textures[texture].image;
        if (!id || !survivors.has({Kind::image, id.index}) || !stored.images[id].mimeType.empty())
            continue;
        const Bytes bytes = stored.images[id].data.bytes.get();
        if (const std::string_view type = mediaTypeOf(bytes); type == "image/ktx2" || type == "image/webp")
            stored.images.edit(id).data = {.uri = dataUri(type, bytes)};
    }
}

void embedMedia(Scene& stored, const Survivors& survivors, bool all) {
    forEachMediaTable(stored, [&](Kind kind, auto& table) { embed(stored, table, kind, survivors, all); });
}

std::vector<Pieces> packBuffers(Scene& stored, const Survivors& survivors, bool join) {
    std::vector<Ranges> needed = neededRanges(stored, survivors);
    std::vector<BufferId> sources;
    for (const BufferId id : stored.buffers.ids())
        if (!needed[id.index].all().empty())
            sources.push_back(id);
    if (join)
        std::stable_partition(sources.begin(), sources.end(),
                              [&](BufferId id) { return roleOf(stored.buffers[id]) == Role::data; });

    Table<Buffer> outputs;
    std::vector<Pieces> contents;
    std::vector<BufferId> outputOf(stored.buffers.size());
    std::array<BufferId, 3> firstOfRole;
    for (const BufferId id : sources) {
        const Buffer& source = stored.buffers[id];
        BufferId& first = firstOfRole[static_cast<size_t>(roleOf(source))];
        BufferId output = first;
        if (!first || !(join || stored.buffers.added(id))) {
            output = outputs.add(source);
            outputs.edit(output).size = 0;
            contents.emplace_back();
            first = first ? first : output;
        }
        const size_t start = outputs[output].size;
        outputs.edit(output).size = needed[id.index].pack(start, alignment);
        if (source.data.bytes)
            appendRanges(contents[output.index], start, source.data.bytes.get(), needed[id.index]);
        outputOf[id.index] = output;
    }

    for (const ViewId id : stored.views.ids()) {
        if (!survivors.has({Kind::view, id.index}))
            continue;
        const auto relocate = [&](BufferId& buffer, size_t& offset) {
            const auto old = std::pair(buffer, offset);
            offset = needed[buffer.index].moved(offset);
            buffer = outputOf[buffer.index];
            return old != std::pair(buffer, offset);
        };
        BufferView view = stored.views[id];
        const bool moved = relocate(view.buffer, view.offset);
        if ((view.meshopt && relocate(view.meshopt->buffer, view.meshopt->offset)) || moved)
            stored.views.edit(id) = std::move(view);
    }
    stored.buffers = std::move(outputs);
    return contents;
}

} // namespace scene::gltf
