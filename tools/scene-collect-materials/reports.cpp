#include "tools/scene-collect-materials/reports.h"

#include "formats/image/image.h"
#include "formats/ops/extract_images.h"
#include "tools/common/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace scene::materials {
namespace {

using gltf::Kind;

/// Naming every holder on every holder's row would grow with the square of a folder's size.
constexpr size_t mostNamed = 10;

constexpr std::array<std::pair<Kind, std::string_view>, 4> nouns{
    {{Kind::material, "material"}, {Kind::texture, "texture"}, {Kind::sampler, "sampler"}, {Kind::image, "image"}}};

std::string withCommas(std::span<const std::string> words) {
    return fmt::format("{}", fmt::join(words, ", "));
}

void writeStrings(JsonWriter& json, std::string_view key, std::span<const std::string> strings) {
    json.key(key).beginArray();
    for (const std::string& each : strings)
        json.value(each);
    json.endArray();
}

std::vector<std::string> giversOf(const Scene& scene, const ListedMaterial& material) {
    std::vector<std::string> names;
    for (const NodeId node : material.inheritedFrom)
        names.push_back(scene.nodes.name(node).empty() ? scene.nodes.describe(node) : scene.nodes.name(node));
    return names;
}

std::string imageLabels(const ListedMaterial& material) {
    std::vector<std::string> labels;
    for (const ListedMaterial::Image& image : material.images)
        labels.push_back(image.label + (image.missing ? " (missing)" : ""));
    return withCommas(labels);
}

/// What no survey has seen is held by the job's input alone.
std::span<const size_t> holdersOf(const cli::Job& job, const Sharing& sharing, uint64_t fingerprint) {
    const auto found = sharing.itemByFingerprint.find(fingerprint);
    if (found == sharing.itemByFingerprint.end())
        return {&job.index, 1};
    return sharing.items[found->second].holders;
}

/// The first few, without the input `except`.
std::vector<std::string> namesOf(const cli::Run& run, std::span<const size_t> holders, size_t most, size_t except) {
    std::vector<std::string> names;
    for (size_t i = 0; i < holders.size() && names.size() < most; ++i)
        if (holders[i] != except)
            names.push_back(run.inputs[holders[i]].path);
    return names;
}

/// Ends a material's or an image's object.
void writeSharing(cli::Job& job, const Sharing& sharing, uint64_t fingerprint) {
    const std::span<const size_t> holders = holdersOf(job, sharing, fingerprint);
    job.json.member("fingerprint", fmt::format("{:016x}", fingerprint)).member("files", holders.size());
    writeStrings(job.json, "sharedWith", namesOf(job.run, holders, mostNamed, job.index));
    job.json.endObject();
}

} // namespace

std::string materialTable(const Scene& scene, std::span<const ListedMaterial> list) {
    std::vector<std::vector<std::string>> rows{{"INDEX", "NAME", "USES", "TRIANGLES", "TEXTURES", "NOTES"}};
    for (const ListedMaterial& each : list) {
        std::vector<std::string> notes;
        if (each.unused)
            notes.emplace_back("unused");
        if (each.duplicateOf)
            notes.push_back("duplicate of " + labelOf(scene, {Kind::material, each.duplicateOf.index}));
        if (const size_t count = each.inheritedFrom.size(); count > 0)
            notes.push_back("inherited from " +
                            (count <= 3 ? withCommas(giversOf(scene, each)) : counted(count, "node")));
        rows.push_back({std::to_string(each.id.index), scene.materials[each.id].name, grouped(each.uses),
                        grouped(each.triangles), imageLabels(each), withCommas(notes)});
    }
    return list.empty() ? "No materials.\n" : cli::alignedTable(rows);
}

std::string materialCsv(const cli::Job& job, std::span<const ListedMaterial> list, const Sharing& sharing) {
    std::string text;
    for (const ListedMaterial& each : list)
        text += csvRow(std::vector<std::string>{
            job.file, std::to_string(each.id.index), job.scene.materials[each.id].name, std::to_string(each.uses),
            std::to_string(each.triangles), imageLabels(each), withCommas(giversOf(job.scene, each)),
            each.unused ? "true" : "false", each.duplicateOf ? std::to_string(each.duplicateOf.index) : "",
            withCommas(namesOf(job.run, holdersOf(job, sharing, each.fingerprint), mostNamed, job.index))});
    return text;
}

void writeMaterials(cli::Job& job, std::span<const ListedMaterial> list, const Sharing& sharing) {
    JsonWriter& json = job.json.key("materials").beginArray();
    for (const ListedMaterial& each : list) {
        json.beginObject().member("index", each.id.index).member("name", job.scene.materials[each.id].name);
        json.member("uses", each.uses).member("triangles", each.triangles).member("unused", each.unused);
        json.key("duplicateOf").raw(each.duplicateOf ? std::to_string(each.duplicateOf.index) : "null");
        writeStrings(json, "inheritedFrom", giversOf(job.scene, each));
        json.key("textures").beginArray();
        for (const ListedMaterial::Image& image : each.images) {
            json.beginObject()
                .member("image", image.id.index)
                .member("name", image.label)
                .member("missing", image.missing);
            writeSharing(job, sharing, image.fingerprint);
        }
        json.endArray();
        writeSharing(job, sharing, each.fingerprint);
    }
    json.endArray();
}

std::string sharingTable(const cli::Run& run, const Sharing& sharing) {
    std::vector<std::vector<std::string>> rows{{"SHARED", "NAME", "FILES", "AMONG THEM"}};
    for (const Kind kind : {Kind::material, Kind::image})
        for (const Sharing::Item& item : sharing.items)
            if (item.kind == kind && item.holders.size() > 1)
                rows.push_back({kind == Kind::material ? "material" : "texture", item.label,
                                grouped(item.holders.size()), withCommas(namesOf(run, item.holders, 3, SIZE_MAX))});
    return rows.size() == 1 ? "\nThe files share no materials or textures.\n" : '\n' + cli::alignedTable(rows);
}

std::string dedupeSummary(const Scene& scene, const DedupeReport& report) {
    gltf::PerKind<size_t> merged;
    std::map<gltf::Address, std::vector<std::string>> became;
    for (const auto& [from, into] : report.merges) {
        ++merged[from.kind];
        if (from.kind == Kind::material)
            became[into].push_back(labelOf(scene, from));
    }
    std::vector<std::string> totals;
    for (const auto& [kind, noun] : nouns) {
        if (merged[kind] > 0)
            totals.push_back("merged " + counted(merged[kind], noun));
        if (const auto pruned = std::ranges::count(report.pruned, kind, &gltf::Address::kind); pruned > 0)
            totals.push_back("pruned " + counted(pruned, noun));
    }
    std::string text = (totals.empty() ? "no duplicates" : withCommas(totals)) + '\n';
    for (const auto& [into, labels] : became)
        text += cli::printable(fmt::format("  {} -> {}", withCommas(labels), labelOf(scene, into))) + '\n';
    return text;
}

void writeDedupe(cli::Job& job, const DedupeReport& report) {
    const auto begin = [&](gltf::Address object) -> JsonWriter& {
        const auto noun = std::ranges::find(nouns, object.kind, &std::pair<Kind, std::string_view>::first)->second;
        job.json.beginObject().member("type", noun).member("index", object.index);
        return job.json.member("name", labelOf(job.scene, object));
    };
    job.json.key("merged").beginArray();
    for (const auto& [from, into] : report.merges)
        begin(from).member("intoIndex", into.index).member("into", labelOf(job.scene, into)).endObject();
    job.json.endArray().key("pruned").beginArray();
    for (const gltf::Address object : report.pruned)
        begin(object).endObject();
    job.json.endArray();
}

void reportImages(cli::Job& job, std::span<const ListedImage> images, std::span<const Path> written) {
    std::vector<std::vector<std::string>> rows{{"INDEX", "FILE", "FORMAT", "SIZE", "BYTES", "USERS"}};
    JsonWriter& json = job.json.key("textures").beginArray();
    for (size_t i = 0; i < images.size(); ++i) {
        const auto& [id, label, users, bytes] = images[i];
        const std::string format(bytes ? imageExtension(*bytes) : "missing");
        const std::optional<PixelSize> size = imageSize(bytes.value_or(Bytes()));
        rows.push_back({std::to_string(id.index), written[i].empty() ? label : written[i].native(), format,
                        size ? fmt::format("{}x{}", size->width, size->height) : "",
                        bytes ? grouped(bytes->size()) : "", withCommas(users)});
        json.beginObject().member("image", id.index).member("name", label).member("missing", !bytes);
        if (bytes)
            json.member("format", format).member("bytes", bytes->size());
        if (size)
            json.member("width", size->width).member("height", size->height);
        if (!written[i].empty())
            json.member("path", written[i].native());
        writeStrings(json, "users", users);
        json.endObject();
    }
    json.endArray();
    job.text = images.empty() ? "No textures.\n" : cli::alignedTable(rows);
}

} // namespace scene::materials
