#include "tools/common/tool.h"
#include "tools/scene-validate/validation.h"

using namespace scene;
using namespace scene::validate;

namespace {

void addRuleOptions(cli::Command& command, Rules& rules) {
    for (size_t index = 0; index < budgets().size(); ++index) {
        const Budget& budget = budgets()[index];
        const auto take = [&rules, &budget, index](const std::string& text) {
            std::optional<Limit>& limit = rules.limits[index];
            budget.parse(text, limit ? *limit : limit.emplace());
        };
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
