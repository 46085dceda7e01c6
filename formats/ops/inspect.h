#pragma once

#include "formats/io/options.h"
#include "libscene/ops/check.h"
#include "libscene/query/select.h"

#include <map>

// Holding files to the glTF specification and to a project's rules. docs/scene-validate.md describes rule files and
// baselines.
namespace scene {

/// How one of `Budgets` is typed, as an option and in a rule file.
struct BudgetSyntax {
    /// The option without its dashes.
    std::string_view key;
    /// Empty for a switch.
    std::string_view valueName;
    /// Sets the budget to the last of `texts`, or to all if it repeats. Throws Error with what it expected.
    void (*parse)(const std::vector<std::string>& texts, Budgets& budgets);
    std::string_view help;
    bool repeats = false;

    /// `MAX_TRIANGLES` for max-triangles.
    std::string code() const;
};

std::span<const BudgetSyntax> budgetSyntaxes();

/// What options, a rule file or one of its overrides say. Nothing stands for "off".
struct Rules {
    /// The texts that each of `budgetSyntaxes` was given.
    std::map<const BudgetSyntax*, std::optional<std::vector<std::string>>> limits;
    /// By code.
    std::map<std::string, std::optional<Severity>> severities;

    /// Takes one more text for a budget. Throws Error if it makes no sense.
    void addLimit(const BudgetSyntax& budget, const std::string& text);
    /// `rule` is a budget's key or a code, and `level` a severity or "off". Throws Error if either is unknown.
    void setSeverity(std::string_view rule, std::string_view level);
    /// Takes over all that `later` states.
    void add(const Rules& later);

    /// Those that have a limit, and are not switched off. Nothing if none is left.
    std::optional<Budgets> budgets() const;
    /// Gives the issues their severities, and drops those that are switched off.
    void grade(Issues& issues) const;
};

struct FoundRules {
    std::vector<Rules> byInput;
    /// The rule files that were read.
    std::vector<Path> files;
};

/// Each input's rules, with the overrides that match it: from `ruleFile`, or else from the nearest scene-validate.toml
/// at or above the input or the working directory. Throws Error with the file, the line and the cause.
FoundRules findRules(std::span<const Path> inputs, const Path& ruleFile = {});

struct InspectOptions {
    Rules rules;
    ReadOptions read;
    /// What the budgets measure: a stage by name or index, and branches of it. By default, all of the default stage.
    std::string stage;
    Selection selection;
    bool thumbnail = false;
};

struct Inspection {
    /// With the severities that the rules give them.
    Issues issues;
    /// A JPEG, if one was asked for and there is something to see.
    Bytes thumbnail;
    Notes notes;
};

/// Holds a file to the specification if it is glTF, and then to the budgets. "-" is stdin. Throws Error only if the
/// file is not there or of no known format, or if the stage or a selector matches nothing: all that is wrong with its
/// content is an issue.
Inspection inspectFile(const Path& path, const InspectOptions& options);

/// Errors and warnings that a project has chosen to live with. A finding is known by its file, code and pointer, and
/// stays accepted while it neither recurs more often nor misses its budget by more.
class Baseline {
public:
    /// Throws Error, naming the file, if it is no baseline, or is missing although it `mustExist`.
    Baseline(Path path, bool mustExist);

    /// Removes the known findings from `issues`, and returns how many. Safe to call from several threads.
    size_t accept(const Path& input, Issues& issues) const;
    /// Makes these all that is known about `input`.
    void record(const Path& input, const Issues& issues);
    void save() const;

private:
    struct Known {
        size_t count = 0;
        double excess = 0;
    };
    /// By code and pointer.
    using Findings = std::map<std::pair<std::string, std::string>, Known>;

    void read(std::string_view text);
    std::string nameOf(const Path& input) const;

    Path path_;
    std::map<std::string, Findings> files_;
};

} // namespace scene
