#pragma once

#include "tools/scene-validate/budgets.h"

#include <map>

namespace scene::validate {

inline constexpr std::array<std::string_view, 3> severityNames{"error", "warning", "info"};

/// What the options, a rule file or one of its overrides say. Nothing stands for "off".
struct Rules {
    /// By place in `budgets`.
    std::map<size_t, std::optional<Limit>> limits;
    /// By code.
    std::map<std::string, std::optional<Severity>> severities;

    /// `rule` is a budget's key or a code, and `level` a severity or "off". Throws Error if either is unknown.
    void setSeverity(std::string_view rule, std::string_view level);
    /// Takes over all that `later` states.
    void add(const Rules& later);
    /// The budgets that have a limit, and are not switched off.
    std::vector<std::pair<const Budget*, const Limit*>> active() const;
    /// Gives the issues their severities, and drops those that are switched off.
    void grade(Issues& issues) const;
};

/// A scene-validate.toml.
class RuleFile {
public:
    static constexpr std::string_view usualName = "scene-validate.toml";

    /// Throws Error with the file, the line and the cause, also for a key that means nothing.
    explicit RuleFile(const Path& path);

    /// With the overrides whose paths match `input`, in their order.
    Rules rulesFor(const Path& input) const;

private:
    struct Override {
        std::vector<std::string> globs;
        Rules rules;
    };

    Path folder_;
    Rules common_;
    std::vector<Override> overrides_;
};

/// `path` as seen from `folder`, going by the names alone.
Path seenFrom(const Path& folder, const Path& path);

} // namespace scene::validate
