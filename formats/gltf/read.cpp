#include "formats/gltf/compression.h"
#include "formats/gltf/container.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/layout.h"
#include "formats/gltf/link.h"
#include "formats/gltf/resources.h"
#include "libscene/base/json_edit.h"
#include "libscene/base/json_elements.h"
#include "libscene/base/json_place.h"
#include "libscene/base/parallel.h"
#include "libscene/core/gltf/header.h"
#include "libscene/core/gltf/node_json.h"
#include "libscene/core/gltf/objects.h"
#include "libscene/core/gltf/pins.h"

#include <atomic>

namespace scene::gltf {
namespace {

/// Objects parsed in one go: enough to hide the parser's set-up, few enough to stay in the cache.
constexpr size_t batchSize = 512;
constexpr size_t largeTable = 32 * batchSize;

class Reader {
public:
    Reader(Scene& scene, const Resources& resources, Notes& notes)
        : scene_(scene), resources_(resources), notes_(notes) {}

    void read(std::string_view json) {
        JsonParser parser;
        outline(json);
        const Json& header = parser.parse(scene_.source);
        readHeader(header, scene_);
        noteMentions({Kind::root}, header);

        // Clearing the memory of many nodes takes as long as reading all else, so the two go side by side.
        const size_t nodeCount = texts_[Kind::node].size();
        NodeColumns columns;
        sideBySide(nodeCount > largeTable, [&] { readTables(); }, [&] { columns = NodeColumns(nodeCount); });
        readNodes(std::move(columns));
        checkLayout(scene_);
        keepUnused();
        std::move(pinner_).apply(scene_);
    }

private:
    /// Finds the text of each object, and gathers all else as the header.
    void outline(std::string_view json) {
        static const PerKind<std::vector<std::string_view>> paths = [] {
            PerKind<std::vector<std::string_view>> all;
            std::ranges::transform(allKinds, all.values.begin(), pathOf);
            return all;
        }();
        std::string header;
        JsonWriter writer(header);
        writer.beginObject();
        JsonParser parser;
        for (JsonOutline& member : outlineJson(json)) {
            const auto kind = std::ranges::find_if(
                allKinds, [&](Kind each) { return paths[each].size() == 1 && paths[each].front() == member.key; });
            if (kind != allKinds.end() && !member.elements.empty()) {
                texts_[*kind] = std::move(member.elements);
                continue;
            }
            const Json& value = parser.parse(member.text);
            if (member.key == "extensions")
                outlineExtensions(value);
            if (kind == allKinds.end())
                writer.key(member.key).raw(value.text());
            else if (stated(value) && !value.isArray())
                throw Error(At("/{}", member.key), "must be an array");
        }
        writer.endObject();
        for (const Kind kind : allKinds) {
            used_[kind] = std::vector<std::atomic<bool>>(texts_[kind].size());
            if (paths[kind].size() > 1 && !texts_[kind].empty())
                header = withMember(header, paths[kind], "");
        }
        scene_.source = keepText(scene_, std::move(header));
    }

    void outlineExtensions(const Json& extensions) {
        for (const Kind kind : allKinds) {
            const std::vector<std::string_view> path = pathOf(kind);
            if (path.size() == 1 || !extensions[path[1]][path[2]].isArray())
                continue;
            texts_[kind].clear();
            for (const Json& element : extensions[path[1]][path[2]])
                texts_[kind].push_back(element.text());
        }
    }

    /// Calls `work(index, object, batch)` for each object of a kind, on all cores. `batch` is scratch for a batch.
    template <class Scratch, class Work>
    void forEachObject(Kind kind, const Work& work) {
        const std::vector<std::string_view>& texts = texts_[kind];
        const size_t grain = texts.size() > largeTable ? 8 * batchSize : batchSize;
        parallelRanges(texts.size(), grain, [&](size_t begin, size_t end) {
            JsonParser parser;
            Scratch scratch;
            for (size_t index = begin; index < end;) {
                for (const Json& object : parseElements(parser, {&texts[index], std::min(batchSize, end - index)})) {
                    try {
                        work(index, object, scratch);
                    } catch (const Error& error) {
                        throw Error(error.diagnostic().under(pointerOf({kind, static_cast<uint32_t>(index)})));
                    }
                    ++index;
                }
            }
        });
    }

    bool exists(Kind kind, uint32_t index) const { return index < texts_[kind].size(); }

    void noteUse(Address target) {
        // Testing first keeps threads from fighting over a flag that is already set.
        if (std::atomic<bool>& used = used_[target.kind][target.index]; !used.load(std::memory_order_relaxed))
            used.store(true, std::memory_order_relaxed);
    }

    /// Checks every index in an object, and notes what it uses.
    void noteMentions(Address owner, const Json& object) {
        const Mentions mentions = findMentions(owner.kind, object);
        for (const Reference& reference : mentions.references) {
            if (!exists(reference.target.kind, reference.target.index))
                throw Error(At("{}", pointerTo(object, *reference.value)), "{} does not exist",
                            pointerOf(reference.target));
            if (!reference.isPointer() && !reference.weak)
                noteUse(reference.target);
        }
        if (!mentions.extensions.empty())
            pinner_.note(owner, mentions);
    }

    template <class Row>
    std::vector<Row> readRows(Kind kind) {
        std::vector<Row> rows(texts_[kind].size());
        forEachObject<Context>(kind, [&](size_t index, const Json& object, const Context& none) {
            rows[index] = readRow<Row>(object, none);
            noteMentions({kind, static_cast<uint32_t>(index)}, object);
        });
        if constexpr (MediaRow<Row>)
            for (uint32_t index = 0; index < rows.size() && isMediaKind(kind); ++index)
                resources_.attach(rows[index].data, rows[index].source, pointerOf({kind, index}), notes_);
        return rows;
    }

    template <class Row>
    void readTable(Kind kind, Table<Row>& table) {
        if (table.empty() && !texts_[kind].empty())
            table = Table(readRows<Row>(kind));
    }

    /// The tables whose rows learn from one another how to get their bytes.
    void readBinaryData() {
        std::vector<Buffer> buffers = readRows<Buffer>(Kind::buffer);
        std::vector<BufferView> views = readRows<BufferView>(Kind::view);
        std::vector<Accessor> accessors = readRows<Accessor>(Kind::accessor);
        std::vector<Mesh> meshes = readRows<Mesh>(Kind::mesh);
        for (size_t index = 0; index < buffers.size(); ++index)
            resources_.attach(buffers[index], index);
        attachMeshopt(views, buffers);
        attachDraco(meshes, accessors, [&](ViewId id) {
            const BufferView& view = views[id.index];
            return LazyBytes([view, whole = buffers[view.buffer.index].data.bytes] {
                return view.decoded ? view.decoded.get() : whole.get().slice(view.offset, view.size);
            });
        });
        scene_.buffers = Table(std::move(buffers));
        scene_.views = Table(std::move(views));
        scene_.accessors = Table(std::move(accessors));
        scene_.meshes = Table(std::move(meshes));
    }

    void readTables() {
        readBinaryData();
        for (const Kind kind : allKinds)
            if (kind != Kind::node)
                withTable(scene_, kind, [&](auto& table) { readTable(kind, table); });
    }

    void readNodes(NodeColumns columns) {
        const Context context(scene_);
        std::vector<std::vector<std::pair<NodeId, NodeId>>> children(columns.names.size() / batchSize + 1);
        forEachObject<NodeRow>(Kind::node, [&](size_t index, const Json& object, NodeRow& row) {
            readNode(object, context, row);
            bool valid = !row.mesh || exists(Kind::mesh, row.mesh.index);
            for (const NodeId child : row.children) {
                valid = valid && exists(Kind::node, child.index);
                children[index / batchSize].emplace_back(NodeId(index), child);
            }
            // A plain node's only indices are those two, so it needs the general search only to describe a fault.
            if (row.traits || !valid)
                noteMentions({Kind::node, static_cast<uint32_t>(index)}, object);
            if (row.mesh)
                noteUse({Kind::mesh, row.mesh.index});
            if (row.traits && row.traits->material)
                noteUse({Kind::material, row.traits->material.index});
            storeNode(row, columns, index);
        });
        columns.sources = std::move(texts_[Kind::node]);
        scene_.nodes = Nodes(std::move(columns));
        linkHierarchy(scene_, children);
    }

    void keepUnused() {
        for (const Kind kind : allKinds)
            if (kind != Kind::node)
                withTable(scene_, kind, [&](auto& table) {
                    for (const auto id : table.ids())
                        if (!used_[kind][id.index])
                            table.keep(id);
                });
    }

    Scene& scene_;
    const Resources& resources_;
    Notes& notes_;
    PerKind<std::vector<std::string_view>> texts_;
    PerKind<std::vector<std::atomic<bool>>> used_;
    Pinner pinner_;
};

} // namespace

Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    Chunks chunks = openContainer(bytes);
    Scene scene;
    scene.storage.push_back(bytes);
    try {
        if (!options.dropExtensions.empty()) {
            scene.storage.push_back(joined({Bytes::owning(withoutExtensions(chunks.json, options.dropExtensions))}));
            chunks.json = asText(scene.storage.back());
        }
        const Resources resources(Locator(path, options.access), scene.storage.back(), chunks.binary);
        Reader(scene, resources, notes).read(chunks.json);
    } catch (const JsonError& error) {
        throw located(error, chunks.json);
    }
    for (const Bytes& chunk : chunks.others)
        scene.carried.at(chunkSlot).add({asText(chunk)});
    return scene;
}

} // namespace scene::gltf
