#include "tools/scene-validate/validation.h"

#include "tools/common/depfile.h"

#include <algorithm>

namespace scene::validate {
namespace {

bool isDocument(std::string_view format) {
    return format == "junit" || format == "sarif";
}

/// Settles `run.format`: as stated, or by the name of the output.
void chooseFormat(cli::Run& run) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> byExtension{
        {{".json", "json"}, {".sarif", "sarif"}, {".xml", "junit"}}};
    for (const auto& [extension, format] : byExtension)
        if (run.format.empty() && !run.json && lowerExtension(run.output) == extension)
            run.format = format;
    if (run.format == "json")
        run.json = true;
    else if (run.json && !run.format.empty())
        throw Error("--json and --format {} cannot be used together", run.format);
    else if (run.format.empty() && !run.json) // With a format, the batch puts no headings between the files.
        run.format = "text";
    else if (!run.json && run.format != "text" && run.format != "github" && !isDocument(run.format))
        throw Error(At("--format"), "expected text, json, junit, sarif or github, not '{}'", run.format);
}

} // namespace

Validation::Validation(Settings settings, cli::Run& run)
    : settings_(std::move(settings)), verdicts_(run.inputs.size()), recorded_(run.inputs.size()) {
    chooseFormat(run);
    joined_ = isDocument(run.format) && run.outDir.empty();
    run.readsInputs = false;
    // `--html *.glb` is an easy slip.
    for (const Path& report : {Path(settings_.html), run.output})
        if (isSceneFile(report))
            throw Error("{} is a scene's name; give the report another", report.native());
    if (settings_.updatesBaseline && settings_.baseline.empty())
        throw Error("--update-baseline needs --baseline FILE");
    if (!settings_.baseline.empty())
        baseline_.emplace(settings_.baseline, !settings_.updatesBaseline);

    const Path named = settings_.ruleFile;
    const RuleFile* stated = named.empty() ? nullptr : &ruleFiles_.try_emplace(named, named).first->second;
    for (const cli::Input& input : run.inputs) {
        const RuleFile* found = stated != nullptr ? stated : nearestRuleFile(input.path.parent_path());
        ruleFileOf_.push_back(found != nullptr ? found : nearestRuleFile("."));
    }
    if (run.depfile == nullptr)
        return;
    for (const auto& [path, rules] : ruleFiles_)
        run.depfile->addSource(cli::Depfile::wholeRun, path);
    if (baseline_ && !settings_.updatesBaseline)
        run.depfile->addSource(cli::Depfile::wholeRun, settings_.baseline);
}

const RuleFile* Validation::nearestRuleFile(const Path& start) {
    for (Path folder = (std::filesystem::current_path() / start).lexically_normal();; folder = folder.parent_path()) {
        const Path file = seenFrom(".", folder / RuleFile::usualName);
        if (std::error_code ignored; ruleFiles_.contains(file) || std::filesystem::is_regular_file(file, ignored))
            return &ruleFiles_.try_emplace(file, file).first->second;
        if (!folder.has_relative_path())
            return nullptr;
    }
}

std::string Validation::report(std::span<const Verdict> verdicts, std::string_view format) const {
    if (isDocument(format))
        return (format == "junit" ? junitReport : sarifReport)(verdicts, settings_.listsInfos);
    return (format == "github" ? githubReport : textReport)(verdicts.front(), settings_.listsInfos);
}

void Validation::check(cli::Job& job) {
    const RuleFile* ruleFile = ruleFileOf_[job.index];
    Rules rules = ruleFile != nullptr ? ruleFile->rulesFor(job.file) : Rules();
    rules.add(settings_.rules);

    Verdict& verdict = verdicts_[job.index];
    try {
        verdict = inspect(job, rules, !settings_.html.empty());
    } catch (const std::exception& error) {
        // So that a report on all the inputs does not pass this one over.
        verdict.issues = {{std::string(unreadableCode), Severity::error, "", error.what()}};
        verdict.file = job.file;
        throw;
    }
    verdict.file = job.file == "-" ? "stdin" : job.file;
    if (settings_.updatesBaseline) {
        recorded_[job.index] = verdict.issues;
        verdict.accepted =
            std::erase_if(verdict.issues, [](const Issue& each) { return each.severity != Severity::info; });
    } else if (baseline_) {
        verdict.accepted = baseline_->accept(job.file, verdict.issues);
    }
    verdict.valid = verdict.count(Severity::error) == 0 && !(settings_.strict && verdict.count(Severity::warning) > 0);
    job.status = verdict.valid ? cli::done : cli::checkFailed;

    if (job.run.json)
        writeJsonReport(verdict, job.json);
    else if (!joined_)
        job.text = report({&verdict, 1}, job.run.format);
    if (!joined_ && settings_.html.empty())
        verdict = {.valid = verdict.valid};
}

void Validation::finish(cli::Run& run) {
    if (joined_)
        run.footing = report(verdicts_, run.format);
    else if (run.format == "text" && run.outDir.empty() && verdicts_.size() > 1)
        run.footing = tally(verdicts_) + '\n';
    if (!settings_.html.empty())
        writeFile(settings_.html, {Bytes::owning(htmlReport(verdicts_))});
    if (!baseline_ || !settings_.updatesBaseline)
        return;
    for (size_t index = 0; index < recorded_.size(); ++index)
        if (const std::optional<Issues>& issues = recorded_[index])
            baseline_->record(run.inputs[index].path, *issues);
    baseline_->save();
}

} // namespace scene::validate
