#include "formats/gltf/container.h"
#include "formats/gltf/emit.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/pack.h"
#include "formats/gltf/side_files.h"
#include "formats/io/names.h"
#include "formats/io/uri.h"
#include "libscene/edit/lost_vertices.h"

#include <optional>

namespace scene::gltf {
namespace {

/// A scene on its way out: mark, then pack, then emit.
struct Output {
    Output(const Scene& source, bool oneFile, Notes& notes)
        : cut(withoutLostVertices(source, notes)), scene(cut ? *cut : source), context(scene),
          survivors(findSurvivors(scene, context, notes)), stored(copyStorage(scene)) {
        trimViews(stored, survivors, notes);
        if (oneFile)
            inlineUnstatedImages(stored, scene.textures, survivors);
        embedMedia(stored, survivors, oneFile);
        contents = packBuffers(stored, survivors, oneFile);
    }

    Pieces json(bool lines) const { return emitJson(scene, stored, survivors, context, lines); }

    std::optional<Scene> cut;
    const Scene& scene;
    Context context;
    Survivors survivors;
    Scene stored;
    std::vector<Pieces> contents;
};

Pieces otherChunks(const Scene& scene) {
    Pieces chunks;
    if (scene.carried.size() > chunkSlot)
        for (const Id<Carried> id : scene.carried[chunkSlot].ids())
            chunks.push_back(Bytes::owning(std::string(scene.carried[chunkSlot][id].source)));
    return chunks;
}

std::string bufferUri(const Pieces& content) {
    return dataUri("application/octet-stream", joined(content));
}

template <class Media>
void placeMedia(Table<Media>& table, Kind kind, const Survivors& survivors, std::optional<SideFiles>& beside) {
    for (const Id<Media> id : table.ids()) {
        const Resource& data = table[id].data;
        const bool staysAsWritten = (data.uri == "data:" && !table[id].source.empty()) ||
                                    (data.uri.find("://") != std::string::npos && data.path.empty());
        if (!survivors.has({kind, id.index}) || data.uri.empty() || staysAsWritten)
            continue;
        const Bytes& bytes = data.bytes.get();
        const std::string_view type = mediaTypeOf(bytes);
        const std::string uri =
            beside && data.uri != "data:" ? beside->place(data, {bytes}, extensionFor(type)) : dataUri(type, bytes);
        if (uri != data.uri)
            table.edit(id).data.uri = uri;
    }
}

} // namespace

Pieces writeGlb(const Scene& scene, Notes& notes) {
    Output output(scene, true, notes);
    Pieces binary;
    for (const BufferId id : output.stored.buffers.ids()) {
        Buffer& buffer = output.stored.buffers.edit(id);
        buffer.data.uri.clear();
        if (buffer.data.bytes && buffer.fallback)
            buffer.data.uri = bufferUri(output.contents[id.index]);
        else if (buffer.data.bytes)
            binary = output.contents[id.index];
    }
    return makeGlb(output.json(false), binary, otherChunks(scene));
}

void writeGlb(const Scene& scene, const Path& path, Transaction& files, Notes& notes) {
    const Pieces glb = writeGlb(scene, notes);
    // Few GLB files have buffers beside them, so the one that is replaced is looked into only if it may be the input.
    bool hadFiles = false;
    for (const BufferId id : scene.buffers.ids())
        hadFiles = hadFiles || !scene.buffers[id].data.path.empty();
    if (hadFiles && canHaveSideFiles(path))
        SideFiles(path, files).finish(glb, {}, notes);
    else
        files.add(path, glb);
}

void writeGltf(const Scene& scene, const Path& path, Transaction& files, Notes& notes) {
    Output output(scene, false, notes);
    std::optional<SideFiles> beside;
    if (canHaveSideFiles(path))
        beside.emplace(path, files);
    forEachMediaTable(output.stored,
                      [&](Kind kind, auto& table) { placeMedia(table, kind, output.survivors, beside); });
    Table<Buffer>& buffers = output.stored.buffers;
    std::vector<std::pair<BufferId, std::string>> standIns;
    for (const BufferId id : buffers.ids()) {
        Resource& data = buffers.edit(id).data;
        const Pieces& content = output.contents[id.index];
        const bool staysAsWritten = data.uri == "data:" && content.size() == 1 &&
                                    content[0].data() == data.bytes.get().data() &&
                                    content[0].size() == data.bytes.get().size();
        if (!data.bytes || staysAsWritten)
            continue;
        auto [uri, standIn] = beside && data.uri != "data:" ? beside->placeBuffer(data, content)
                                                            : SideFiles::Uris{bufferUri(content), {}};
        data.uri = std::move(uri);
        if (!standIn.empty())
            standIns.emplace_back(id, std::move(standIn));
    }
    if (!otherChunks(scene).empty())
        notes.add(Code::leftOut, "the GLB's chunks of unknown types are left out, since a .gltf has no place for them");
    const Pieces json = output.json(true);
    for (const auto& [id, uri] : standIns)
        buffers.edit(id).data.uri = uri;
    if (beside)
        beside->finish(json, standIns.empty() ? Pieces() : output.json(true), notes);
    else
        files.add(path, json);
}

} // namespace scene::gltf
