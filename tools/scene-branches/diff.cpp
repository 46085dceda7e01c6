#include "libscene/ops/check/diff.h"

#include "tools/common/text.h"
#include "tools/scene-branches/commands.h"
#include "tools/scene-branches/report.h"

#include <fmt/ranges.h>

namespace scene::cli {
namespace {

using gltf::Change;
using gltf::Difference;
using gltf::Kind;

constexpr std::array<std::string_view, 4> changeWords{"added", "removed", "moved", "changed"};

std::string_view typeOf(Kind kind) {
    constexpr std::array<std::string_view, 18> words{"scene",  "node",  "mesh",      "material", "texture",  "sampler",
                                                     "image",  "skin",  "animation", "camera",   "accessor", "view",
                                                     "buffer", "light", "variant",   "sound",    "source",   "audio"};
    if (kind == Kind::root)
        return "file";
    return kind < Kind::packet ? words.at(static_cast<size_t>(kind)) : "metadata";
}

/// The differences that are told in terms of one of the two scenes.
class View {
public:
    View(const Scene& whole, std::span<const Difference> differences, Change lone)
        : scene(whole), order(scene.nodes), paths(scene.nodes, order, nodesOf(differences, lone)),
          alone_(scene.nodes.size()) {
        for (const Difference& difference : differences)
            if (difference.object.kind == Kind::node && difference.change == lone)
                alone_[difference.object.index] = true;
    }

    /// Whether the node and its parent are both in this scene alone, so that the parent's line tells of it.
    bool followsParent(NodeId node) const {
        const NodeId parent = scene.nodes.parent(node);
        return alone_[node.index] && parent && alone_[parent.index];
    }

    const Scene& scene;
    const Order order;
    const Paths paths;

private:
    static std::vector<NodeId> nodesOf(std::span<const Difference> differences, Change lone) {
        std::vector<NodeId> nodes;
        for (const auto& [change, object, what] : differences)
            if (object.kind == Kind::node && (change == Change::removed) == (lone == Change::removed))
                nodes.emplace_back(object.index);
        return nodes;
    }

    std::vector<bool> alone_;
};

class Report {
public:
    Report(const Scene& before, const Scene& after)
        : differences_(gltf::diff(before, after)), before_(before, differences_, Change::removed),
          after_(after, differences_, Change::added) {}

    bool empty() const { return differences_.empty(); }

    std::string text() const {
        std::string lines;
        for (const Difference& difference : differences_) {
            const auto& [change, object, what] = difference;
            if (object.kind == Kind::node && viewOf(change).followsParent(NodeId(object.index)))
                continue;
            const std::string line =
                fmt::format("{:<8} {:<9} {}{}{}", changeWords.at(static_cast<size_t>(change)), typeOf(object.kind),
                            describe(difference), what.empty() ? "" : ": ", fmt::join(what, ", "));
            lines += printable(line) + '\n';
        }
        return lines;
    }

    void write(JsonWriter& json) const {
        for (size_t change = 0; change < changeWords.size(); ++change) {
            json.key(changeWords.at(change)).beginArray();
            for (const Difference& difference : differences_)
                if (difference.change == static_cast<Change>(change))
                    write(json, difference);
            json.endArray();
        }
    }

private:
    const View& viewOf(Change change) const { return change == Change::removed ? before_ : after_; }

    std::string describe(const Difference& difference) const {
        const auto& [change, object, what] = difference;
        const View& view = viewOf(change);
        if (object.kind == Kind::root)
            return "header";
        if (object.kind != Kind::node) {
            const std::string_view name = gltf::nameOf(view.scene, object);
            return name.empty() ? fmt::format("#{}", object.index) : std::string(name);
        }
        const NodeId node(object.index);
        const size_t size = what.empty() ? view.order.branch(node).size() : 1;
        return view.paths.of(node) + (size > 1 ? fmt::format(" (a branch of {})", counted(size, "node")) : "");
    }

    void write(JsonWriter& json, const Difference& difference) const {
        const auto& [change, object, what] = difference;
        const View& view = viewOf(change);
        json.beginObject().member("type", typeOf(object.kind)).member("index", object.index);
        json.member("name", gltf::nameOf(view.scene, object));
        if (object.kind == Kind::node)
            json.member("path", view.paths.of(NodeId(object.index)));
        if (!what.empty()) {
            json.key("what").beginArray();
            for (const std::string& member : what)
                json.value(member);
            json.endArray();
        }
        json.endObject();
    }

    std::vector<Difference> differences_;
    View before_;
    View after_;
};

/// Git gives /dev/null for a file that does not exist on one side.
Scene loadVersion(const Run& run, const Path& path) {
    return path == "/dev/null" ? emptyScene() : run.load(path);
}

int compareFiles(const Run& run) {
    // Git passes: path, old file, hash, mode, new file, hash, mode, and for a rename the new path and a message.
    const bool fromGit = run.inputs.size() == 7 || run.inputs.size() == 9;
    if (!fromGit && run.inputs.size() != 2)
        throw Error("diff compares two files, A and B");
    if (!run.select.empty() || !run.exclude.empty() || !run.stage.empty() || !run.outDir.empty())
        throw Error("diff compares whole files, so it takes no --select, --exclude, --scene or --out-dir");
    const Path& first = run.inputs[fromGit ? 1 : 0].path;
    const Path& second = run.inputs[fromGit ? 4 : 1].path;
    const Scene before = loadVersion(run, first);
    const Scene after = loadVersion(run, second);
    const Report report(before, after);

    std::string text;
    if (run.json) {
        JsonWriter json(text);
        json.beginObject().member("file", run.inputs.front().path.native()).member("other", second.native());
        report.write(json);
        json.endObject();
        text += '\n';
    } else {
        text = (fromGit ? fmt::format("scene {}\n", printable(run.inputs.front().path.native())) : "") + report.text();
    }
    writeFile(run.output, {Bytes::owning(std::move(text))});
    return report.empty() || fromGit ? done : checkFailed;
}

} // namespace

void declareDiff(Tool& tool) {
    tool.command("diff", "Say what was added, removed, moved or changed from file A to file B; exit 1 if anything was",
                 {"scene-branches diff town.glb town.glb"})
        .runs(compareFiles);
}

} // namespace scene::cli
