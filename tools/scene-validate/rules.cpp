#include "tools/scene-validate/rules.h"

#include "formats/gltf/validate/validate.h"
#include "libscene/query/select.h"

#include <algorithm>

namespace scene::validate {
namespace {

std::string codeOf(std::string_view rule) {
    std::vector<std::string_view> names = gltf::issueCodes();
    names.insert(names.end(), {unreadableCode, missingCode});
    if (std::ranges::find(names, rule) != names.end())
        return std::string(rule);
    for (const Budget& budget : budgets()) {
        if (rule == budget.key || rule == budget.code())
            return budget.code();
        names.push_back(budget.key);
    }
    throw Error("'{}' is no rule and no issue code{}", rule, suggestion(rule, names));
}

} // namespace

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

std::vector<std::pair<const Budget*, const Limit*>> Rules::active() const {
    std::vector<std::pair<const Budget*, const Limit*>> found;
    for (const auto& [index, limit] : limits) {
        const Budget& budget = budgets()[index];
        if (const auto severity = severities.find(budget.code());
            limit && (severity == severities.end() || severity->second))
            found.emplace_back(&budget, &*limit);
    }
    return found;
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

Path seenFrom(const Path& folder, const Path& path) {
    const Path here = std::filesystem::current_path();
    return (here / path).lexically_normal().lexically_relative((here / folder).lexically_normal());
}

} // namespace scene::validate
