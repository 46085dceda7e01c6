#pragma once

#include "tools/scene-validate/baseline.h"
#include "tools/scene-validate/inspect.h"

namespace scene::validate {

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
    const RuleFile* nearestRuleFile(const Path& start);
    std::string report(std::span<const Verdict> verdicts, std::string_view format) const;

    Settings settings_;
    std::map<Path, RuleFile> ruleFiles_;
    /// By input. Null for none.
    std::vector<const RuleFile*> ruleFileOf_;
    std::optional<Baseline> baseline_;
    /// Whether the report is one document about all the inputs.
    bool joined_ = false;
    /// By input. Only `valid` is kept, unless a report needs more at the end.
    std::vector<Verdict> verdicts_;
    /// By input, for a new baseline. Nothing for one that could not be checked.
    std::vector<std::optional<Issues>> recorded_;
};

} // namespace scene::validate
