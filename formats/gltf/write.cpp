#include "formats/export/names.h"
#include "formats/gltf/container.h"
#include "formats/gltf/emit.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/pack.h"
#include "formats/gltf/uri.h"

#include <algorithm>

namespace scene::gltf {
namespace {

/// A scene on its way out: mark, then pack, then emit.
struct Output {
    Output(const Scene& source, bool oneFile, Notes& notes)
        : scene(source), context(source), survivors(findSurvivors(source, context, notes)),
          stored(copyStorage(source)) {
        trimViews(stored, survivors, notes);
        if (oneFile)
            inlineUnstatedImages(stored, source.textures, survivors);
        embedMedia(stored, survivors, oneFile);
        contents = packBuffers(stored, survivors, oneFile);
    }

    Pieces json(bool lines) const { return emitJson(scene, stored, survivors, context, lines); }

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

/// Puts the files that a .gltf refers to beside it.
class SideFiles {
public:
    SideFiles(const Path& gltf, Transaction& files) : gltf_(gltf), folder_(gltf.parent_path()), files_(files) {}

    bool possible() const { return canHaveSideFiles(gltf_); }

    /// The URI under which the .gltf finds `content`: the old one wherever that can hold it.
    std::string place(const Resource& resource, const Pieces& content, std::string_view extension) {
        std::string spelt = percentDecoded(resource.uri);
        std::replace(spelt.begin(), spelt.end(), '\\', '/');
        const Path old = Path(spelt).lexically_normal();
        std::error_code ignored;
        const bool sameFile = old.is_relative() && std::filesystem::equivalent(folder_ / old, resource.path, ignored);
        Path wanted = old;
        if (resource.uri.empty())
            wanted = gltf_.stem().concat(extension);
        else if (!staysInside(old) && !(sameFile && holds(folder_ / old, content)))
            wanted = safeFileName(old.filename().native());
        // A name from a scene never decides what kind of file we create.
        if (resource.path.empty() && lowerExtension(wanted) != extension && extension != ".jpg")
            wanted += extension;
        const Path taken = wanted.parent_path() / files_.addBeside(folder_ / wanted, content).filename();
        return taken == Path(percentDecoded(resource.uri)).lexically_normal() ? resource.uri
                                                                              : percentEncoded(taken.native());
    }

private:
    static bool staysInside(const Path& path) {
        return path.is_relative() && std::all_of(path.begin(), path.end(), [](const Path& part) {
                   return safeFileName(part.native()) == part.native();
               });
    }

    Path gltf_;
    Path folder_;
    Transaction& files_;
};

template <class Media>
void placeMedia(Table<Media>& table, Kind kind, const Survivors& survivors, SideFiles& beside) {
    for (const Id<Media> id : table.ids()) {
        const Resource& data = table[id].data;
        const bool staysAsWritten = (data.uri == "data:" && !table[id].source.empty()) ||
                                    (data.uri.find("://") != std::string::npos && data.path.empty());
        if (!survivors.has({kind, id.index}) || data.uri.empty() || staysAsWritten)
            continue;
        const Bytes& bytes = data.bytes.get();
        const std::string_view type = mediaTypeOf(bytes);
        const std::string uri = beside.possible() && data.uri != "data:"
                                    ? beside.place(data, {bytes}, extensionFor(type))
                                    : dataUri(type, bytes);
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

void writeGltf(const Scene& scene, const Path& path, Transaction& files, Notes& notes) {
    Output output(scene, false, notes);
    SideFiles beside(path, files);
    placeMedia(output.stored.images, Kind::image, output.survivors, beside);
    placeMedia(output.stored.audio, Kind::audio, output.survivors, beside);
    for (const BufferId id : output.stored.buffers.ids()) {
        Resource& data = output.stored.buffers.edit(id).data;
        const Pieces& content = output.contents[id.index];
        const bool staysAsWritten = data.uri == "data:" && content.size() == 1 &&
                                    content[0].data() == data.bytes.get().data() &&
                                    content[0].size() == data.bytes.get().size();
        if (data.bytes && !staysAsWritten)
            data.uri =
                beside.possible() && data.uri != "data:" ? beside.place(data, content, ".bin") : bufferUri(content);
    }
    if (!otherChunks(scene).empty())
        notes.emplace_back("the GLB's chunks of unknown types are left out, since a .gltf has no place for them");
    files.add(path, output.json(true));
}

} // namespace scene::gltf
