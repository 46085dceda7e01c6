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

/// One run over all the inputs: the tool's options, what the inputs share, and what is written once they are done.
struct Validation {
    /// Reads the rule files and the baseline. Throws Error if they, or the options, make no sense.
    void prepare(cli::Run& run);
    /// For several jobs at once.
    void check(cli::Job& job);
    void finish(cli::Run& run);
    std::string report(std::span<const Verdict> some, std::string_view format) const;

    Rules rules;
    std::string ruleFile;
    std::string baselineFile;
    bool updatesBaseline = false;
    bool strict = false;
    bool listsInfos = false;
    std::string html;

    FoundRules ruleFiles;
    std::optional<Baseline> baseline;
    /// Whether the report is one document about all the inputs.
    bool oneDocument = false;
    /// By input. Only `valid` is kept, unless a report needs more at the end.
    std::vector<Verdict> verdicts;
    /// By input, for a new baseline. Nothing for one that could not be checked.
    std::vector<std::optional<Issues>> recorded;
};

void Validation::prepare(cli::Run& run) {
    verdicts.resize(run.inputs.size());
    recorded.resize(run.inputs.size());
    chooseFormat(run);
    oneDocument = isDocument(run.format) && run.outDir.empty();
    run.readsInputs = false;
    // `--html *.glb` is an easy slip.
    for (const Path& output : {Path(html), run.output})
        if (isSceneFile(output))
            throw Error("{} is a scene's name; give the report another", output.native());
    if (updatesBaseline && baselineFile.empty())
        throw Error("--update-baseline needs --baseline FILE");
    if (!baselineFile.empty())
        baseline.emplace(baselineFile, !updatesBaseline);

    std::vector<Path> inputs;
    for (const cli::Input& input : run.inputs)
        inputs.push_back(input.path);
    ruleFiles = findRules(inputs, ruleFile);
    if (run.depfile == nullptr)
        return;
    for (const Path& path : ruleFiles.files)
        run.depfile->addSource(cli::Depfile::wholeRun, path);
    if (baseline && !updatesBaseline)
        run.depfile->addSource(cli::Depfile::wholeRun, baselineFile);
}

std::string Validation::report(std::span<const Verdict> some, std::string_view format) const {
    if (isDocument(format))
        return (format == "junit" ? junitReport : sarifReport)(some, listsInfos);
    return (format == "github" ? githubReport : textReport)(some.front(), listsInfos);
}

void Validation::check(cli::Job& job) {
    const cli::Run& run = job.run;
    InspectOptions options{
        std::move(ruleFiles.byInput[job.index]), job.read, run.stage, {run.select, run.exclude}, !html.empty()};
    options.rules.add(rules);

    Verdict& verdict = verdicts[job.index];
    try {
        verdict = {inspectFile(job.file, options)};
        job.notes.append(verdict.notes);
    } catch (const std::exception& error) {
        // So that a report on all the inputs does not pass this one over.
        verdict.issues = {{std::string(unreadableCode), Severity::error, "", error.what()}};
        verdict.file = job.file;
        throw;
    }
    verdict.file = job.file == "-" ? "stdin" : job.file;
    if (updatesBaseline) {
        recorded[job.index] = verdict.issues;
        verdict.accepted =
            std::erase_if(verdict.issues, [](const Issue& each) { return each.severity != Severity::info; });
    } else if (baseline) {
        verdict.accepted = baseline->accept(job.file, verdict.issues);
    }
    verdict.valid = verdict.count(Severity::error) == 0 && !(strict && verdict.count(Severity::warning) > 0);
    job.status = verdict.valid ? cli::done : cli::checkFailed;

    if (run.json)
        writeJsonReport(verdict, job.json);
    else if (!oneDocument)
        job.text = report({&verdict, 1}, run.format);
    if (!oneDocument && html.empty())
        static_cast<Inspection&>(verdict) = {};
}

void Validation::finish(cli::Run& run) {
    if (oneDocument)
        run.footing = report(verdicts, run.format);
    else if (run.format == "text" && run.outDir.empty() && verdicts.size() > 1)
        run.footing = tally(verdicts) + '\n';
    if (!html.empty())
        writeFile(html, {Bytes::owning(htmlReport(verdicts))});
    if (!baseline || !updatesBaseline)
        return;
    for (size_t index = 0; index < recorded.size(); ++index)
        if (const std::optional<Issues>& issues = recorded[index])
            baseline->record(run.inputs[index].path, *issues);
    baseline->save();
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
    Validation validation;
    addRuleOptions(command, validation.rules);
    command.text("--rules", "FILE", validation.ruleFile,
                 "Take rules from here, not from the nearest scene-validate.toml");
    command.text("--baseline", "FILE", validation.baselineFile, "Accept the findings that this file lists");
    command.flag("--update-baseline", validation.updatesBaseline, "Write the inputs' present findings to the baseline");
    command.flag("--strict", validation.strict, "Fail on warnings too");
    command.flag("--infos", validation.listsInfos, "List infos too, as --json and --html always do");
    command.text("--html", "FILE", validation.html, "Also write one self-contained page, with thumbnails");

    command.prepares([&](cli::Run& run) { validation.prepare(run); });
    command.reports([&](cli::Job& job) { validation.check(job); });
    command.finishes([&](cli::Run& run) { validation.finish(run); });
    return tool.run(argc, argv);
}
