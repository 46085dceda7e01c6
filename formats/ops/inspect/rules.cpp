#include "formats/gltf/validate/validate.h"
#include "formats/ops/inspect.h"

#include <algorithm>

namespace scene {
namespace {

std::string codeOf(std::string_view rule) {
    std::vector<std::string_view> names = gltf::issueCodes();
    names.insert(names.end(), {unreadableCode, missingResourceCode});
    if (std::ranges::find(names, rule) != names.end())
        return std::string(rule);
    for (const BudgetSyntax& budget : budgetSyntaxes()) {
        if (rule == budget.key || rule == budget.code())
            return budget.code();
        names.push_back(budget.key);
    }
    throw Error("'{}' is no rule and no issue code{}", rule, suggestion(rule, names));
}

} // namespace

void Rules::addLimit(const BudgetSyntax& budget, const std::string& text) {
    Budgets trial;
    budget.parse({text}, trial);
    std::optional<std::vector<std::string>>& texts = limits[&budget];
    (texts ? *texts : texts.emplace()).push_back(text);
}

void Rules::setSeverity(std::string_view rule, std::string_view level) {
    const auto* found = std::ranges::find(severityNames, toLower(level));
    if (found == severityNames.end() && toLower(level) != "off")
        throw Error("expected error, warning, info or off, not '{}'", level);
    severities[codeOf(rule)] = found == severityNames.end()
                                   ? std::nullopt
                                   : std::optional(static_cast<Severity>(found - severityNames.begin()));
}

void Rules::add(const Rules& later) {
    for (const auto& [budget, limit] : later.limits)
        limits[budget] = limit;
    for (const auto& [code, severity] : later.severities)
        severities[code] = severity;
}

std::optional<Budgets> Rules::budgets() const {
    std::optional<Budgets> active;
    for (const auto& [budget, texts] : limits)
        if (const auto stated = severities.find(budget->code());
            texts && (stated == severities.end() || stated->second))
            budget->parse(*texts, active ? *active : active.emplace());
    return active;
}

void Rules::grade(Issues& issues) const {
    Issues graded;
    for (Issue& issue : issues) {
        const auto stated = severities.find(issue.code);
        if (const auto severity = stated == severities.end() ? issue.severity : stated->second) {
            issue.severity = *severity;
            graded.push_back(std::move(issue));
        }
    }
    issues = std::move(graded);
}

} // namespace scene
