#include "tools/common/job.h"

#include "libscene/query/select.h"
#include "tools/common/depfile.h"

#include <unistd.h>

namespace scene::cli {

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
    return selectNodes(scene, {run.select, run.exclude});
}

std::vector<NodeId> Job::branches() const {
    return selectBranches(scene, {run.select, run.exclude});
}

std::vector<NodeId> Job::find(const std::string& selector) const {
    return selectNodes(scene, {.select = {selector}});
}

NodeId Job::findOne(const std::string& selector) const {
    return selectNode(scene, selector);
}

void refuseTerminal(const Path& output) {
    if ((output == "-" || output == "/dev/stdout") && ::isatty(STDOUT_FILENO) != 0)
        throw Error("binary output is not written to a terminal; use -o FILE or a pipe");
}

} // namespace scene::cli
