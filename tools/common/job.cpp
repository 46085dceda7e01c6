#include "tools/common/job.h"

#include "libscene/query/order.h"
#include "libscene/query/select.h"
#include "tools/common/depfile.h"

#include <unistd.h>

namespace scene::cli {
namespace {

template <class Row>
std::vector<std::string_view> namesIn(const Table<Row>& table) {
    std::vector<std::string_view> names;
    for (const Id<Row> id : table.ids())
        names.emplace_back(table[id].name);
    return names;
}

StageId findStage(const Scene& scene, const std::string& wanted) {
    for (const StageId stage : scene.stages.ids())
        if (scene.stages[stage].name == wanted)
            return stage;
    for (const StageId stage : scene.stages.ids())
        if (std::to_string(stage.index) == wanted)
            return stage;
    throw Error(At("--scene"), "no scene has the name or index '{}'; the file has {}{}", wanted, scene.stages.size(),
                suggestion(wanted, namesIn(scene.stages)));
}

[[noreturn]] void failToMatch(const Scene& scene, std::string_view selector) {
    std::string_view typed = selector;
    std::vector<std::string_view> names;
    if (selector.starts_with("material:")) {
        typed.remove_prefix(typed.find(':') + 1);
        names = namesIn(scene.materials);
    } else {
        typed.remove_prefix(typed.rfind('/') + 1);
        const Order order(scene.nodes);
        for (const NodeId node : order.staged())
            names.emplace_back(scene.nodes.name(node));
    }
    throw Error("no node matches '{}'{}", selector, suggestion(typed, names));
}

std::vector<NodeId> mustMatch(const Scene& scene, std::span<const std::string> select,
                              std::span<const std::string> exclude) {
    Matches found = matchNodes(scene, select, exclude);
    if (!found.unmatched.empty())
        failToMatch(scene, found.unmatched.front());
    return std::move(found.nodes);
}

/// All but some branches: the largest branches that neither hold one of them nor lie in one.
std::vector<NodeId> allBut(const Nodes& nodes, const Order& order, std::span<const NodeId> excluded) {
    std::vector<bool> touched(nodes.size());
    for (const NodeId branch : independentBranches(order, excluded)) {
        for (const NodeId node : order.branch(branch))
            touched[node.index] = true;
        for (NodeId above = nodes.parent(branch); above && !touched[above.index]; above = nodes.parent(above))
            touched[above.index] = true;
    }
    std::vector<NodeId> rest(order.staged().begin(), order.staged().end());
    std::erase_if(rest, [&](NodeId node) { return touched[node.index]; });
    return rest;
}

} // namespace

ReadOptions Run::readFor(size_t input) const {
    ReadOptions options = read;
    if (depfile != nullptr)
        options.access.noteFile = [this, input](const Path& file) { depfile->addSource(input, file); };
    return options;
}

Scene Run::load(const Path& path) const {
    ReadOptions options = readFor(Depfile::wholeRun);
    const Sources sources(options);
    if (depfile != nullptr)
        depfile->addSource(Depfile::wholeRun, path);
    options.format.clear();
    try {
        Notes notes;
        Scene scene = readScene(path, options, notes);
        warnAbout(path, sources.outside(path));
        warnAbout(path, notes);
        return scene;
    } catch (const Error& error) {
        throw error.within(path.native());
    }
}

Job::Job(const Run& parent, size_t inputIndex)
    : run(parent), index(inputIndex), file(run.inputs[index].path), read(run.readFor(index)), output(run.output) {
    if (run.readsInputs)
        take(readScene(file, read, notes));
}

Notes Job::allNotes() const {
    Notes all = sources.outside(file);
    all.insert(all.end(), notes.begin(), notes.end());
    return all;
}

void Job::take(Scene input) {
    scene = std::move(input);
    if (!run.stage.empty())
        selectStage(scene, findStage(scene, run.stage));
}

void Job::write() {
    if (!output.empty() && !std::exchange(written_, true))
        writeScene(scene, output, {run.format}, files, notes);
}

std::vector<NodeId> Job::matches() const {
    std::vector<NodeId> nodes = mustMatch(scene, run.select, run.exclude);
    if (nodes.empty() && hasSelection())
        throw Error("--exclude leaves nothing selected");
    return nodes;
}

std::vector<NodeId> Job::branches() const {
    if (!hasSelection())
        return scene.nodes.roots().toVector();
    std::vector<NodeId> nodes = matches();
    if (nodes.size() == 1 && !run.select.empty())
        return nodes;
    const Order order(scene.nodes);
    if (run.select.empty())
        nodes = allBut(scene.nodes, order, mustMatch(scene, run.exclude, {}));
    if (nodes.empty())
        throw Error("--exclude leaves no whole branch selected");
    return independentBranches(order, nodes);
}

std::vector<NodeId> Job::find(const std::string& selector) const {
    return mustMatch(scene, std::span(&selector, 1), {});
}

NodeId Job::findOne(const std::string& selector) const {
    const std::vector<NodeId> nodes = find(selector);
    if (nodes.size() > 1)
        throw Error("'{}' must match one node, but matches {}, among them {} and {}; use a path or an index", selector,
                    nodes.size(), scene.nodes.describe(nodes[0]), scene.nodes.describe(nodes[1]));
    return nodes.front();
}

void refuseTerminal(const Path& output) {
    if ((output == "-" || output == "/dev/stdout") && ::isatty(STDOUT_FILENO) != 0)
        throw Error("binary output is not written to a terminal; use -o FILE or a pipe");
}

} // namespace scene::cli
