#include "tools/scene-render-offscreen/report.h"

#include "tools/common/text.h"

namespace scene::cli {
namespace {

struct Count {
    std::string_view group;
    std::string_view key;
    std::string_view words;
    size_t DrawStats::* value;
};

constexpr std::array<Count, 9> counts{{
    {"drawn", "nodes", "nodes", &DrawStats::drawnNodes},
    {"drawn", "primitives", "primitives", &DrawStats::primitives},
    {"drawn", "triangles", "triangles", &DrawStats::triangles},
    {"drawn", "lines", "lines", &DrawStats::lines},
    {"drawn", "points", "points", &DrawStats::points},
    {"drawn", "pixels", "pixels", &DrawStats::coveredPixels},
    {"culled", "branches", "branches", &DrawStats::culledBranches},
    {"culled", "nodes", "nodes", &DrawStats::culledNodes},
    {"culled", "primitives", "further primitives", &DrawStats::culledPrimitives},
}};

void writeIds(JsonWriter& json, const Nodes& nodes, const std::set<NodeId>& shown) {
    json.key("ids").beginArray();
    for (const NodeId node : shown) {
        const Pixel color = idColor(node);
        json.beginObject().member("node", node.index).member("name", nodes.name(node));
        json.member("color", fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b)).endObject();
    }
    json.endArray();
}

} // namespace

std::string statsText(const SequenceReport& report, Pass pass) {
    std::vector<std::vector<std::string>> rows{{"what", "count"}};
    for (const Count& count : counts)
        rows.push_back({fmt::format("{} {}", count.group, count.words), grouped(report.stats.*count.value)});
    std::string text = alignedTable(rows);
    if (pass == Pass::depth)
        for (const Vec2& range : report.depthRanges)
            text += fmt::format("depth runs from {:.6g} m at 255 to {:.6g} m at 1\n", range.x, range.y);
    return text;
}

void writeSequence(JsonWriter& json, const Nodes& nodes, const SequenceReport& report, Pass pass) {
    const View& view = report.view;
    json.member("width", view.size.width).member("height", view.size.height).member("frames", report.frames);
    json.key("camera").beginObject();
    json.member("eye", view.eye()).member("forward", view.forward()).member("up", view.up()).endObject();
    for (const std::string_view group : {"drawn", "culled"}) {
        json.key(group).beginObject();
        for (const Count& count : counts)
            if (count.group == group)
                json.member(count.key, report.stats.*count.value);
        json.endObject();
    }
    if (pass == Pass::depth) {
        json.member("depthRange", report.depthRanges.front()).key("depthRanges").beginArray();
        for (const Vec2& range : report.depthRanges)
            json.value(range);
        json.endArray();
    }
    if (pass == Pass::id)
        writeIds(json, nodes, report.nodes);
}

} // namespace scene::cli
