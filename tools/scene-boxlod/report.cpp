#include "tools/scene-boxlod/report.h"

#include "tools/common/text.h"

namespace scene::cli {

std::string summaryOf(std::span<const Ladder> ladders) {
    size_t objects = 0;
    size_t levels = 0;
    Level finest;
    Level coarsest;
    for (const Ladder& ladder : ladders) {
        objects += ladder.size() > 1 ? 1 : 0;
        levels += ladder.size() - 1;
        finest.triangles += ladder.front().triangles;
        coarsest.triangles += ladder.back().triangles;
    }
    return levels == 0 ? ""
                       : fmt::format("made {} for {}, from {} down to {}\n", counted(levels, "level"),
                                     counted(objects, "object"), counted(finest.triangles, "triangle"),
                                     grouped(coarsest.triangles));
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
