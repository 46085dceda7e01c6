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

} // namespace

void FrameReport::add(const Frame& frame) {
    const Rendering& rendering = frame.rendering;
    if (frames() == 0)
        view_ = frame.view;
    depthRanges_.push_back(rendering.depthRange);
    blankFrames_ += rendering.stats.coveredPixels == 0 ? 1 : 0;
    for (const Count& count : counts)
        totals_.*count.value += rendering.stats.*count.value;
    nodes_.insert(rendering.nodes.begin(), rendering.nodes.end());
}

std::string FrameReport::text() const {
    std::vector<std::vector<std::string>> rows{{"what", "count"}};
    for (const Count& count : counts)
        rows.push_back({fmt::format("{} {}", count.group, count.words), grouped(totals_.*count.value)});
    std::string text = alignedTable(rows);
    if (pass_ == Pass::depth)
        for (const Vec2& range : depthRanges_)
            text += fmt::format("depth runs from {:.6g} m at 255 to {:.6g} m at 1\n", range.x, range.y);
    return text;
}

void FrameReport::write(JsonWriter& json) const {
    json.member("width", view_.size.width).member("height", view_.size.height).member("frames", frames());
    json.key("camera").beginObject();
    json.member("eye", view_.eye()).member("forward", view_.forward()).member("up", view_.up()).endObject();
    for (const std::string_view group : {"drawn", "culled"}) {
        json.key(group).beginObject();
        for (const Count& count : counts)
            if (count.group == group)
                json.member(count.key, totals_.*count.value);
        json.endObject();
    }
    if (pass_ == Pass::depth) {
        json.member("depthRange", depthRanges_.front()).key("depthRanges").beginArray();
        for (const Vec2& range : depthRanges_)
            json.value(range);
        json.endArray();
    }
    if (pass_ == Pass::id)
        writeIds(json);
}

void FrameReport::writeIds(JsonWriter& json) const {
    json.key("ids").beginArray();
    for (const NodeId node : nodes_) {
        const Pixel color = idColor(node);
        json.beginObject().member("node", node.index).member("name", scene_.nodes.name(node));
        json.member("color", fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b)).endObject();
    }
    json.endArray();
}

} // namespace scene::cli
