#include "formats/ops/inspect.h"
#include "tools/common/depfile.h"
#include "tools/common/tool.h"
#include "tools/scene-validate/reports.h"

#include <algorithm>

using namespace scene;
using namespace scene::validate;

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

/// The tool's own options.
struct Settings {
    Rules rules;
    std::string ruleFile;
    std::string baseline;
    bool updatesBaseline = false;
    bool strict = false;
    bool listsInfos = false;
    std::string html;
};

/// One run over all the inputs: what they share, and what is written once they are done.
class Validation {
public:
    /// Reads the rule files and the baseline. Throws Error if they, or the options, make no sense.
    Validation(Settings settings, cli::Run& run);

    /// For several jobs at once.
    void check(cli::Job& job);
    void finish(cli::Run& run);

private:
    std::string report(std::span<const Verdict> verdicts, std::string_view format) const;

    Settings settings_;
    /// By input, from rule files.
    std::vector<Rules> rules_;
    std::optional<Baseline> baseline_;
    /// Whether the report is one document about all the inputs.
    bool joined_ = false;
    /// By input. Only `valid` is kept, unless a report needs more at the end.
    std::vector<Verdict> verdicts_;
    /// By input, for a new baseline. Nothing for one that could not be checked.
    std::vector<std::optional<Issues>> recorded_;
};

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

    std::vector<Path> inputs;
    for (const cli::Input& input : run.inputs)
        inputs.push_back(input.path);
    FoundRules found = findRules(inputs, settings_.ruleFile);
    rules_ = std::move(found.byInput);
    if (run.depfile == nullptr)
        return;
    for (const Path& path : found.files)
        run.depfile->addSource(cli::Depfile::wholeRun, path);
    if (baseline_ && !settings_.updatesBaseline)
        run.depfile->addSource(cli::Depfile::wholeRun, settings_.baseline);
}

std::string Validation::report(std::span<const Verdict> verdicts, std::string_view format) const {
    if (isDocument(format))
        return (format == "junit" ? junitReport : sarifReport)(verdicts, settings_.listsInfos);
    return (format == "github" ? githubReport : textReport)(verdicts.front(), settings_.listsInfos);
}

void Validation::check(cli::Job& job) {
    const cli::Run& run = job.run;
    InspectOptions options{
        std::move(rules_[job.index]), job.read, run.stage, {run.select, run.exclude}, !settings_.html.empty()};
    options.rules.add(settings_.rules);

    Verdict& verdict = verdicts_[job.index];
    try {
        Inspection found = inspectFile(job.file, options);
        job.notes.append(found.notes);
        verdict = {.issues = std::move(found.issues), .thumbnail = std::move(found.thumbnail)};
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

    if (run.json)
        writeJsonReport(verdict, job.json);
    else if (!joined_)
        job.text = report({&verdict, 1}, run.format);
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

void addRuleOptions(cli::Command& command, Rules& rules) {
    for (const BudgetSyntax& budget : budgetSyntaxes()) {
        const auto take = [&rules, &budget](const std::string& text) { rules.addLimit(budget, text); };
        command.option(fmt::format("--{}", budget.key), std::string(budget.valueName), std::string(budget.help), take)
            .isRepeatable = budget.repeats;
    }
    command
        .option("--severity", "RULE=LEVEL", "Make a budget or an issue code an error, a warning, an info, or off",
                [&rules](const std::string& text) {
                    const size_t equals = text.find('=');
                    if (equals == std::string::npos)
                        throw Error("expected RULE=LEVEL, such as max-triangles=warning, not '{}'", text);
                    rules.setSeverity(text.substr(0, equals), text.substr(equals + 1));
                })
        .repeatable();
}

} // namespace

int main(int argc, char** argv) {
    cli::Tool tool("scene-validate", "Holds glTF to its specification, and any scene to your budgets. "
                                     "--format is text, json, junit, sarif or github.");
    cli::Command& command =
        tool.command("", "",
                     {"scene-validate town.glb", "scene-validate . --max-triangles 50000 --max-texture-size 2048",
                      "scene-validate . --format junit -o results.xml --html report.html"});
    Settings settings;
    addRuleOptions(command, settings.rules);
    command.text("--rules", "FILE", settings.ruleFile,
                 "Take rules from here, not from the nearest scene-validate.toml");
    command.text("--baseline", "FILE", settings.baseline, "Accept the findings that this file lists");
    command.flag("--update-baseline", settings.updatesBaseline, "Write the inputs' present findings to the baseline");
    command.flag("--strict", settings.strict, "Fail on warnings too");
    command.flag("--infos", settings.listsInfos, "List infos too, as --json and --html always do");
    command.text("--html", "FILE", settings.html, "Also write one self-contained page, with thumbnails");

    std::optional<Validation> validation;
    command.prepares([&](cli::Run& run) { validation.emplace(settings, run); });
    command.reports([&](cli::Job& job) { validation->check(job); });
    command.finishes([&](cli::Run& run) { validation->finish(run); });
    return tool.run(argc, argv);
}
