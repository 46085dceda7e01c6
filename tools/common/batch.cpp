#include "tools/common/batch.h"

#include "formats/gltf/linked_files.h"
#include "libscene/base/parallel.h"
#include "tools/common/depfile.h"
#include "tools/common/log.h"
#include "tools/common/text.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>

#include <unistd.h>

namespace scene::cli {
namespace {

using Kind = Command::Kind;
using gltf::isGltfName;

void checkOutputOptions(const Command& command, const Run& run) {
    const int targets = int{run.output != "-"} + int{!run.outDir.empty()} + int{run.inPlace};
    if (targets > 1)
        throw Error("-o, --out-dir and --in-place cannot be used together");
    std::error_code ignored;
    if (!run.output.has_filename() || (run.output != "-" && std::filesystem::is_directory(run.output, ignored)))
        throw Error("-o {} is a folder; name a file, or use --out-dir", run.output.native());
    for (const Input& input : run.inputs)
        if (command.kind != Kind::edit && run.output != "-" &&
            std::filesystem::equivalent(run.output, input.path, ignored))
            throw Error("-o would overwrite the input {} with something else than a scene", input.path.native());
    if (run.inputs.size() == 1 && run.inputs.front().path == "-" && ::isatty(STDIN_FILENO) != 0)
        throw Error("no input: name a file or pipe one in; see --help");
    if (command.kind == Kind::report || !run.outDir.empty() || run.inPlace)
        return;
    if (run.inputs.size() > 1)
        throw Error("{} need --out-dir{}", counted(run.inputs.size(), "input"),
                    command.kind == Kind::edit ? " or --in-place" : "");
    if (command.kind == Kind::edit && run.json && run.output == "-")
        throw Error("--json needs -o, since the scene would go to stdout too");
    if (command.kind == Kind::edit && run.format != "gltf")
        refuseTerminal(run.output);
}

Path outputFor(const Command& command, const Run& run, const Input& input) {
    if (run.inPlace)
        return input.path;
    if (run.outDir.empty())
        return run.output;
    Path output = run.outDir / input.relative;
    if (!run.format.empty())
        return output.replace_extension(run.format);
    if (command.kind == Kind::edit)
        return isGltfName(output) ? output : output.replace_extension("glb");
    return output.replace_extension(command.kind == Kind::product ? command.productExtension
                                    : run.json                    ? "json"
                                                                  : "txt");
}

/// Hands out the inputs in order, and lets a job wait for the earlier ones whose side files it could meet. The files of
/// a batch are thereby those that one thread would write.
class Turns {
public:
    /// `folders` are those of the outputs, as real paths.
    explicit Turns(std::vector<Path> folders) : folders_(std::move(folders)) {}

    size_t start() {
        const std::scoped_lock lock(mutex_);
        return *running_.insert(started_++).first;
    }

    void await(size_t job) {
        const auto meets = [&](size_t other) {
            return liesUnder(folders_[job], folders_[other]) || liesUnder(folders_[other], folders_[job]);
        };
        std::unique_lock lock(mutex_);
        ended_.wait(lock, [&] { return std::none_of(running_.begin(), running_.find(job), meets); });
    }

    void end(size_t job) {
        const std::scoped_lock lock(mutex_);
        running_.erase(job);
        ended_.notify_all();
    }

private:
    std::vector<Path> folders_;
    std::mutex mutex_;
    std::condition_variable ended_;
    std::set<size_t> running_;
    size_t started_ = 0;
};

/// Only root can write in a read-only folder. Such a tree is a copy from a store or a mounted image, and its modes
/// single out no file. So root may edit a scene there in place.
void allowEditInReadOnlyTree(Job& job) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    if (job.output == "-" || !job.files.isReadOnly(job.output) || !fs::equivalent(job.output, job.file, ignored) ||
        (fs::status(realPath(job.output).parent_path()).permissions() & fs::perms::owner_write) != fs::perms::none)
        return;
    job.files.overrideModes();
    job.notes.add(Code::remark, "it and its folder are read-only, but root may change them");
}

std::vector<Path> pathsOf(const std::vector<Input>& inputs) {
    std::vector<Path> paths(inputs.size());
    std::ranges::transform(inputs, paths.begin(), &Input::path);
    return paths;
}

void writeDiagnostics(JsonWriter& json, std::span<const Diagnostic> diagnostics) {
    if (diagnostics.empty())
        return;
    json.key("diagnostics").beginArray();
    for (const Diagnostic& one : diagnostics)
        json.beginObject()
            .member("code", nameOf(one.code()))
            .member("place", one.place())
            .member("message", one.message())
            .endObject();
    json.endArray();
}

/// What one input leaves to print.
struct Outcome {
    Path output;
    Status status = done;
    std::optional<Diagnostic> error;
    Notes notes;
    std::string summary;
    Pieces report;
    bool finished = false;
};

class Batch {
public:
    Batch(const Command& command, Run& run) : command_(command), run_(run), outcomes_(run.inputs.size()) {}

    int run() {
        Turns turns(planOutputs());
        if (command_.prepare)
            command_.prepare(run_);
        print(run_.heading);
        // Inputs are taken in order, whichever thread is free, so that few results wait for an earlier one.
        parallelFor(outcomes_.size(), 1, [&](size_t) { process(turns); });
        if (command_.finish)
            command_.finish(run_);
        print(run_.footing);
        if (reportsToFile() && (errors_ < outcomes_.size() || status_ != failed))
            writeFile(run_.output, report_);
        if (outcomes_.size() > 1 && (command_.kind != Kind::report || errors_ > 0 || ::isatty(STDERR_FILENO) != 0))
            warn(fmt::format("{}: {} done, {} failed", counted(outcomes_.size(), "file"),
                             grouped(outcomes_.size() - failures_), grouped(failures_)));
        return status_;
    }

private:
    const std::string& pathOf(size_t input) const { return run_.inputs[input].path.native(); }
    bool reportsToFile() const { return command_.kind == Kind::report && run_.output != "-"; }

    /// Returns the folders for `Turns`. Scenes that are edited in place may share files anywhere, so theirs are empty.
    std::vector<Path> planOutputs() {
        std::vector<Path> folders(outcomes_.size());
        for (size_t index = 0; index < outcomes_.size(); ++index)
            outcomes_[index].output = outputFor(command_, run_, run_.inputs[index]);
        if (run_.outDir.empty() && !run_.inPlace)
            return folders;
        std::map<Path, size_t> readers;
        for (size_t index = 0; index < outcomes_.size() && !run_.inPlace; ++index)
            readers.emplace(realPath(run_.inputs[index].path), index);
        std::map<Path, size_t> writers;
        for (size_t index = 0; index < outcomes_.size(); ++index) {
            Outcome& outcome = outcomes_[index];
            // A folder that could not be searched has no output, and fails when it is read.
            if (std::error_code ignored;
                !isGltfName(pathOf(index)) && std::filesystem::is_directory(pathOf(index), ignored))
                continue;
            const Path output = realPath(outcome.output);
            folders[index] = run_.inPlace ? Path() : output.parent_path();
            if (const auto reader = readers.find(output); reader != readers.end())
                outcome.error =
                    Diagnostic(Code::invalid, {},
                               reader->second == index
                                   ? "--out-dir would overwrite this input; use --in-place for that"
                                   : fmt::format("--out-dir would overwrite the input {}", pathOf(reader->second)));
            else if (const auto [first, isFirst] = writers.emplace(output, index); !isFirst)
                outcome.error = Diagnostic(
                    Code::invalid, {},
                    fmt::format("{} is also the output of {}", outcome.output.native(), pathOf(first->second)));
            else if (run_.inPlace && !(isGltfName(pathOf(index)) && run_.format.empty()))
                outcome.error = Diagnostic(Code::invalid, {},
                                           "--in-place only rewrites glTF and GLB files as they are; use --out-dir");
        }
        return folders;
    }

    Pieces jsonLine(size_t index, std::string members, std::span<const Diagnostic> diagnostics) const {
        std::string start;
        JsonWriter json(start);
        json.beginObject().member("file", pathOf(index));
        writeDiagnostics(json, diagnostics);
        start += members.empty() ? "" : ",";
        return {Bytes::owning(std::move(start)), Bytes::owning(std::move(members)), Bytes(asBytes("}\n"), nullptr)};
    }

    /// Ninja refuses a depfile with targets that its edge does not declare, so side outputs are left out where
    /// possible.
    void noteTargets(size_t index, const Path& output, const std::vector<Path>& written) const {
        const bool hasMain = std::find(written.begin(), written.end(), output) != written.end();
        // The file that -o names is the whole run's target.
        if (run_.depfile == nullptr || (hasMain && run_.output != "-"))
            return;
        for (const Path& target : hasMain ? std::vector{output} : written)
            run_.depfile->addTarget(index, target);
    }

    void work(size_t index, Outcome& outcome, Turns& turns) const {
        Job job(run_, index);
        job.output = outcome.output;
        job.files.joinBatch(users_, [&turns, index] { turns.await(index); });
        allowEditInReadOnlyTree(job);
        command_.perInput(job);
        if (command_.kind == Kind::edit)
            job.write();
        Notes notes = job.allNotes();
        Pieces report;
        if (run_.json)
            report = jsonLine(index, std::move(job.jsonText), notes);
        else if (command_.kind == Kind::report)
            report = {Bytes::owning(std::move(job.text))};
        else
            outcome.summary = std::move(job.text);
        if (command_.kind == Kind::report && !run_.outDir.empty() && !job.output.empty()) {
            report.insert(report.begin(), Bytes::owning(run_.heading));
            job.files.add(job.output, std::exchange(report, {}));
        }
        noteTargets(index, job.output, job.files.commit());
        outcome.report = std::move(report);
        outcome.notes = std::move(notes);
        outcome.status = job.status;
    }

    void process(Turns& turns) {
        const size_t index = turns.start();
        Outcome& outcome = outcomes_[index];
        if (!outcome.error)
            outcome.error = attempt([&] { work(index, outcome, turns); });
        turns.end(index);
        outcome.status = std::max(outcome.status, statusOf(outcome.error));
        const std::scoped_lock lock(mutex_);
        outcome.finished = true;
        for (; shown_ < outcomes_.size() && outcomes_[shown_].finished; ++shown_)
            show(shown_, std::exchange(outcomes_[shown_], {}));
        if (outcomes_.size() > 1)
            logProgress(++finished_, outcomes_.size());
    }

    void show(size_t index, Outcome outcome) {
        const Path& path = run_.inputs[index].path;
        const std::string name = path == "-" ? "stdin" : path.native();
        const bool many = outcomes_.size() > 1;
        warnAbout(path, outcome.notes);
        if (!outcome.summary.empty()) {
            const char gap = std::ranges::count(outcome.summary, '\n') > 1 ? '\n' : ' ';
            logSummary(many ? fmt::format("{}:{}{}", printable(name), gap, outcome.summary) : outcome.summary);
        }
        if (outcome.error) {
            logError(outcome.error->within(name).line());
            std::string members;
            JsonWriter(members).member("error", outcome.error->line());
            outcome.report = run_.json && many ? jsonLine(index, members, {&*outcome.error, 1}) : Pieces();
        } else if (command_.kind != Kind::report) {
            detail(fmt::format("{}: written to {}", name, outcome.output == "-" ? "stdout" : outcome.output.native()));
        }
        // Text in a stated format, under a heading of its own or cut by zero bytes is for programs.
        const bool isLines = !outcome.report.empty() && asText(outcome.report.back()).ends_with('\n');
        if (many && !run_.json && run_.format.empty() && run_.heading.empty() && isLines)
            print(fmt::format("{}==> {} <==\n", index > 0 ? "\n" : "", printable(name)));
        print(outcome.report);
        errors_ += outcome.error || outcome.status == failed ? 1 : 0;
        failures_ += outcome.status != done ? 1 : 0;
        status_ = std::max(status_, outcome.status);
    }

    void print(std::string text) { print(Pieces{Bytes::owning(std::move(text))}); }

    void print(const Pieces& pieces) {
        if (reportsToFile())
            report_.insert(report_.end(), pieces.begin(), pieces.end());
        else if (totalSize(pieces) > 0)
            writeFile("-", pieces);
    }

    const Command& command_;
    Run& run_;
    std::vector<Outcome> outcomes_;
    std::shared_ptr<FileUsers> users_ = std::make_shared<FileUsers>(pathsOf(run_.inputs));
    std::mutex mutex_;
    size_t finished_ = 0;
    size_t shown_ = 0;
    size_t errors_ = 0;
    /// The errors, and the inputs that failed a check.
    size_t failures_ = 0;
    Status status_ = done;
    Pieces report_;
};

} // namespace

int runBatch(const Command& command, Run& run) {
    checkOutputOptions(command, run);
    return Batch(command, run).run();
}

std::optional<Diagnostic> attempt(const std::function<void()>& work) try {
    work();
    return std::nullopt;
} catch (const Error& error) {
    return error.diagnostic();
} catch (const std::bad_alloc&) {
    return Diagnostic(Code::systemFailure, {}, "out of memory");
} catch (const std::exception& error) {
    return Diagnostic(Code::systemFailure, {}, error.what());
}

Status statusOf(const std::optional<Diagnostic>& failure) {
    return !failure ? done : failure->code() == Code::checkFailed ? checkFailed : failed;
}

} // namespace scene::cli
