#pragma once

#include "formats/formats.h"
#include "libscene/base/json_writer.h"
#include "tools/common/sources.h"

namespace scene::cli {

enum Status : uint8_t { done = 0, checkFailed = 1, failed = 2 };

class Depfile;

struct Input {
    /// "-" for stdin.
    Path path;
    /// Its place under `--out-dir`.
    Path relative;
};

/// One invocation: what the shared options said.
struct Run {
    std::vector<Input> inputs;
    /// "-" for stdout.
    Path output = "-";
    Path outDir;
    bool inPlace = false;
    /// `--format`, in lower case. A report or product may give it meanings of its own.
    std::string format;
    bool json = false;
    std::vector<std::string> select;
    std::vector<std::string> exclude;
    std::string stage;
    ReadOptions read;
    /// Null without `--depfile`.
    Depfile* depfile = nullptr;
    /// A report on files that may not be readable as scenes clears this, and calls `Job::take` when it has a scene.
    bool readsInputs = true;
    /// What a report prints before the first job's text and after the last one's.
    std::string heading;
    std::string footing;

    /// `read`, for one of the inputs: the files that it leads to are noted as its sources.
    ReadOptions readFor(size_t input) const;
    /// Reads a further scene, such as a terrain, with the shared options for reading. Errors and notes name `path`.
    Scene load(const Path& path) const;
};

/// The work on one input. Whatever it throws is reported with the input's name, and then nothing is written.
class Job {
public:
    /// Reads the input, unless the run says not to.
    Job(const Run& parent, size_t inputIndex);
    /// Makes `input` the job's scene, at the stage that `--scene` names.
    void take(Scene input);
    /// Adds the scene to `files`, once. An edit that has more to do may call it; otherwise that is done after the edit.
    void write();
    /// `notes`, after one for each file that the input has led to outside its folder.
    Notes allNotes() const;

    bool hasSelection() const { return !run.select.empty() || !run.exclude.empty(); }
    /// Every selected node, in depth-first order; without `--select`, every node of the stage. Throws Error, suggesting
    /// near names, if a selector matches nothing.
    std::vector<NodeId> matches() const;
    /// The matches as independent branches. Without a selection, the roots: treat those together as one object.
    std::vector<NodeId> branches() const;
    /// The nodes, or the one node, that another option's selector matches. Throws Error if there is not just that.
    std::vector<NodeId> find(const std::string& selector) const;
    NodeId findOne(const std::string& selector) const;

    const Run& run;
    /// The input's place in `run.inputs`.
    size_t index;
    /// The input's path, as given.
    std::string file;
    /// The run's options for reading, and the files that the input has led to by them.
    ReadOptions read;
    Sources sources{read};
    /// Warnings for stderr. They are printed after the input's name, unless the job throws.
    Notes notes;
    Scene scene;
    /// Where the result goes: from `-o`, `--out-dir` or `--in-place`. An edit may clear it to write no scene.
    Path output;
    /// Committed, with the scene, if the job does not throw.
    Transaction files;

    /// A report for people. For an edit or a product, it is a summary that goes to stderr.
    std::string text;
    /// Members for the input's `--json` object, after "file".
    std::string jsonText;
    JsonWriter json{jsonText};
    Status status = done;

private:
    bool written_ = false;
};

/// Throws Error if `output` is stdout and that is a terminal.
void refuseTerminal(const Path& output);

/// Lines for stderr, escaped for a terminal. `-q` hides warnings, and only `-v` shows details.
void warn(std::string_view message);
void warnAbout(const Path& input, const Notes& notes);
void detail(std::string_view message);

} // namespace scene::cli
