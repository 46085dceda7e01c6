#include "tools/common/text.h"
#include "tools/scene-collect-materials/commands.h"
#include "tools/scene-collect-materials/sharing.h"

namespace scene::materials {
namespace {

/// All that is said of one material, in whatever form.
struct Entry {
    MaterialUse use;
    uint64_t fingerprint = 0;
    bool unused = false;
    MaterialId duplicateOf;
    std::vector<ImageId> images;
};

bool isMissing(const Image& image) {
    return !image.data.uri.empty() && image.data.uri != "data:" && image.data.path.empty();
}

class Listing {
public:
    Listing(const cli::Job& job, const Sharing& sharing)
        : job_(job), scene_(job.scene), sharing_(sharing), fingerprints_(scene_, gltf::Names::ignored) {
        std::unordered_map<uint64_t, MaterialId> firsts;
        for (MaterialUse& use : selectedMaterials(job)) {
            const MaterialId id = use.id;
            const uint64_t fingerprint = fingerprints_.of({gltf::Kind::material, id.index});
            const MaterialId first = firsts.emplace(fingerprint, id).first->second;
            entries_.push_back({std::move(use), fingerprint, scene_.materials.kept(id),
                                first == id ? MaterialId() : first, imagesOf(scene_, id)});
        }
    }

    void write(JsonWriter& json) {
        json.key("materials").beginArray();
        for (const Entry& entry : entries_) {
            const MaterialUse& use = entry.use;
            json.beginObject().member("index", use.id.index).member("name", scene_.materials[use.id].name);
            json.member("uses", use.uses).member("triangles", use.triangles).member("unused", entry.unused);
            json.key("duplicateOf").raw(entry.duplicateOf ? std::to_string(entry.duplicateOf.index) : "null");
            gltf::writeValue(json.key("inheritedFrom"), givers(entry));
            json.key("textures").beginArray();
            for (const ImageId image : entry.images) {
                json.beginObject().member("image", image.index).member("name", imageLabel(scene_, image));
                json.member("missing", isMissing(scene_.images[image]));
                writeSharing(json, fingerprints_.of({gltf::Kind::image, image.index}));
                json.endObject();
            }
            writeSharing(json.endArray(), entry.fingerprint);
            json.endObject();
        }
        json.endArray();
    }

    std::string table() const {
        std::vector<std::vector<std::string>> rows{{"INDEX", "NAME", "USES", "TRIANGLES", "TEXTURES", "NOTES"}};
        for (const Entry& entry : entries_) {
            const MaterialUse& use = entry.use;
            std::vector<std::string> notes;
            if (entry.unused)
                notes.emplace_back("unused");
            if (entry.duplicateOf)
                notes.push_back("duplicate of " + labelOf(scene_.materials, entry.duplicateOf));
            if (const size_t count = use.inheritedFrom.size(); count > 0)
                notes.push_back("inherited from " +
                                (count <= 3 ? joinedWithCommas(givers(entry)) : counted(count, "node")));
            rows.push_back({std::to_string(use.id.index), scene_.materials[use.id].name, grouped(use.uses),
                            grouped(use.triangles), textures(entry), joinedWithCommas(notes)});
        }
        return entries_.empty() ? "No materials.\n" : cli::alignedTable(rows);
    }

    static constexpr std::string_view csvHeading =
        "file,index,name,uses,triangles,textures,inheritedFrom,unused,duplicateOf,sharedWith\n";

    std::string csv() const {
        std::string text;
        for (const Entry& entry : entries_) {
            const MaterialUse& use = entry.use;
            text += cli::csvRow(std::vector<std::string>{
                job_.file, std::to_string(use.id.index), scene_.materials[use.id].name, std::to_string(use.uses),
                std::to_string(use.triangles), textures(entry), joinedWithCommas(givers(entry)),
                entry.unused ? "true" : "false", entry.duplicateOf ? std::to_string(entry.duplicateOf.index) : "",
                joinedWithCommas(sharing_.others(entry.fingerprint, job_.index))});
        }
        return text;
    }

private:
    std::vector<std::string> givers(const Entry& entry) const {
        std::vector<std::string> names;
        for (const NodeId node : entry.use.inheritedFrom)
            names.push_back(scene_.nodes.name(node).empty() ? scene_.nodes.describe(node) : scene_.nodes.name(node));
        return names;
    }

    std::string textures(const Entry& entry) const {
        std::vector<std::string> names;
        for (const ImageId image : entry.images)
            names.push_back(imageLabel(scene_, image) + (isMissing(scene_.images[image]) ? " (missing)" : ""));
        return joinedWithCommas(names);
    }

    void writeSharing(JsonWriter& json, uint64_t fingerprint) const {
        json.member("fingerprint", fmt::format("{:016x}", fingerprint)).member("files", sharing_.holders(fingerprint));
        gltf::writeValue(json.key("sharedWith"), sharing_.others(fingerprint, job_.index));
    }

    const cli::Job& job_;
    const Scene& scene_;
    const Sharing& sharing_;
    gltf::Fingerprints fingerprints_;
    std::vector<Entry> entries_;
};

} // namespace

void declareList(cli::Tool& tool) {
    cli::Command& list = tool.command("list", "Lists materials with their uses, textures and duplicates",
                                      {"scene-collect-materials list town.glb",
                                       "scene-collect-materials list town.glb --select 'house_*' --json",
                                       "scene-collect-materials list town.glb hills.glb --csv"});
    struct State {
        bool csv = false;
        Sharing sharing;
    };
    const auto state = std::make_shared<State>();
    list.flag("--csv", state->csv, "Report as CSV, one row for each material");
    list.prepares([state](cli::Run& run) {
        state->csv = state->csv || run.format == "csv";
        if (state->csv && run.json)
            throw Error("--csv and --json cannot be used together");
        if (!run.format.empty() && run.format != "csv")
            throw Error("--format: list only knows csv; for JSON, use --json");
        state->sharing.survey(run);
        if (state->csv) {
            run.format = "csv";
            run.heading = Listing::csvHeading;
        } else if (!run.json) {
            run.footing = state->sharing.summary();
        }
    });
    list.reports([state](cli::Job& job) {
        Listing listing(job, state->sharing);
        if (job.run.json)
            listing.write(job.json);
        else
            job.text = state->csv ? listing.csv() : listing.table();
    });
}

} // namespace scene::materials
