#include "libscene/ops/materials/dedupe.h"

#include "tools/common/text.h"
#include "tools/scene-collect-materials/commands.h"

namespace scene::materials {
namespace {

using gltf::Kind;

constexpr std::array<std::pair<Kind, std::string_view>, 4> nouns{
    {{Kind::material, "material"}, {Kind::texture, "texture"}, {Kind::sampler, "sampler"}, {Kind::image, "image"}}};

std::string nameOf(const Scene& scene, Kind kind, uint32_t index) {
    switch (kind) {
        case Kind::material: return labelOf(scene.materials, MaterialId(index));
        case Kind::texture: return labelOf(scene.textures, TextureId(index));
        case Kind::sampler: return labelOf(scene.samplers, SamplerId(index));
        default: return imageLabel(scene, ImageId(index));
    }
}

void writeJson(JsonWriter& json, const Scene& scene, const gltf::DedupeReport& report) {
    const auto begin = [&](Kind kind, uint32_t index) {
        const auto noun =
            std::find_if(nouns.begin(), nouns.end(), [&](const auto& entry) { return entry.first == kind; });
        json.beginObject()
            .member("type", noun->second)
            .member("index", index)
            .member("name", nameOf(scene, kind, index));
    };
    json.key("merged").beginArray();
    for (const auto& [kind, from, into] : report.merges) {
        begin(kind, from);
        json.member("intoIndex", into).member("into", nameOf(scene, kind, into)).endObject();
    }
    json.endArray().key("pruned").beginArray();
    for (const auto& [kind, index] : report.pruned) {
        begin(kind, index);
        json.endObject();
    }
    json.endArray();
}

/// The totals, then which material's name became which.
std::string summary(const Scene& scene, const gltf::DedupeReport& report) {
    std::vector<std::string> totals;
    for (const auto& entry : nouns) {
        const auto ofKind = [&](const auto& item) { return item.kind == entry.first; };
        if (const auto merged = std::count_if(report.merges.begin(), report.merges.end(), ofKind); merged > 0)
            totals.push_back("merged " + counted(merged, entry.second));
        if (const auto pruned = std::count_if(report.pruned.begin(), report.pruned.end(), ofKind); pruned > 0)
            totals.push_back("pruned " + counted(pruned, entry.second));
    }
    std::string text = (totals.empty() ? "no duplicates" : joinedWithCommas(totals)) + '\n';
    std::map<uint32_t, std::vector<std::string>> became;
    for (const auto& [kind, from, into] : report.merges)
        if (kind == Kind::material)
            became[into].push_back(nameOf(scene, kind, from));
    for (const auto& [into, names] : became)
        text +=
            cli::printable(fmt::format("  {} -> {}", joinedWithCommas(names), nameOf(scene, Kind::material, into))) +
            '\n';
    return text;
}

} // namespace

void declareDedupe(cli::Tool& tool) {
    cli::Command& dedupe =
        tool.command("dedupe", "Merges materials, textures, samplers and images that are equal in effect",
                     {"scene-collect-materials dedupe town.glb -o lean.glb",
                      "scene-collect-materials dedupe town.glb --keep-names --prune -o lean.glb"});
    const auto shared = std::make_shared<gltf::DedupeOptions>();
    dedupe.option("--keep-names", "", "Merge only what also has the same name",
                  [shared](const std::string&) { shared->names = gltf::Names::counted; });
    dedupe.flag("--prune", shared->prune, "Also drop the ones that nothing uses");
    dedupe.edits([shared](cli::Job& job) {
        gltf::DedupeOptions options = *shared;
        if (job.hasSelection()) {
            options.only.emplace();
            for (const MaterialUse& use : selectedMaterials(job))
                options.only->push_back(use.id);
        }
        const gltf::DedupeReport report = gltf::dedupeMaterials(job.scene, options);
        if (job.run.json)
            writeJson(job.json, job.scene, report);
        else
            job.text = summary(job.scene, report);
    });
}

} // namespace scene::materials
