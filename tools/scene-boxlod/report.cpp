#include "tools/scene-boxlod/report.h"

#include "tools/common/text.h"

#include <algorithm>

namespace scene::cli {

std::string summaryOf(std::span<const Ladder> ladders, size_t selected, std::optional<size_t> only) {
    size_t objects = 0;
    size_t levels = 0;
    size_t finest = 0;
    size_t coarsest = 0;
    for (const Ladder& ladder : ladders) {
        const size_t last = std::min(only.value_or(SIZE_MAX), ladder.size() - 1);
        const bool cheaper = ladder[last].boxes > 0 || ladder[last].triangles < ladder.front().triangles;
        objects += cheaper ? 1 : 0;
        levels += cheaper ? last : 0;
        finest += ladder.front().triangles;
        coarsest += ladder[last].triangles;
    }
    if (objects == 0)
        return "";
    return fmt::format("{} {}{}, from {} down to {}\n", only ? "replaced" : "made " + counted(levels, "level") + " for",
                       objects < selected ? grouped(objects) + " of " : "", counted(selected, "object"),
                       counted(finest, "triangle"), grouped(coarsest));
}

void writeLadders(JsonWriter& json, const Nodes& nodes, std::span<const Ladder> ladders) {
    json.key("ladders").beginArray();
    for (const Ladder& ladder : ladders) {
        json.beginObject().member("name", nodes.name(ladder.front().node)).key("levels").beginArray();
        for (size_t index = 0; index < ladder.size(); ++index) {
            const Level& level = ladder[index];
            json.beginObject().member("level", index).member("boxes", level.boxes);
            json.member("triangles", level.triangles).member("drawCalls", level.drawCalls);
            json.member("error", level.error).member("threshold", level.threshold).endObject();
        }
        json.endArray().endObject();
    }
    json.endArray();
}

bool ReportFile::isJson() const {
    return lowerExtension(path_) != ".csv" && lowerExtension(path_) != ".txt";
}

void ReportFile::add(const Job& job, std::span<const Ladder> ladders) {
    if (isJson()) {
        JsonWriter json(lines_[job.index]);
        writeLadders(json.beginObject().member("file", job.file), job.scene.nodes, ladders);
        json.endObject();
        lines_[job.index] += '\n';
        return;
    }
    for (const Ladder& ladder : ladders) {
        for (size_t index = 0; index < ladder.size(); ++index) {
            const Level& level = ladder[index];
            rows_[job.index].push_back({job.file, job.scene.nodes.name(ladder.front().node), std::to_string(index),
                                        std::to_string(level.boxes), std::to_string(level.triangles),
                                        std::to_string(level.drawCalls), fmt::format("{:.4g}", level.error),
                                        index == 0 ? "" : fmt::format("{:.4g}", level.threshold)});
        }
    }
}

void ReportFile::write(Transaction& files) const {
    Rows table{{"file", "name", "level", "boxes", "triangles", "drawCalls", "error", "threshold"}};
    for (const Rows& rows : rows_)
        table.insert(table.end(), rows.begin(), rows.end());
    std::string text;
    if (isJson())
        for (const std::string& line : lines_)
            text += line;
    else if (lowerExtension(path_) == ".csv")
        for (const std::vector<std::string>& row : table)
            text += csvRow(row);
    else
        text = alignedTable(table);
    files.add(path_, {Bytes::owning(std::move(text))});
}

} // namespace scene::cli
