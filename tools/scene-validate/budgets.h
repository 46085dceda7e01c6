#pragma once

#include "libscene/ops/check/issue.h"
#include "tools/scene-validate/asset.h"

// The one table of budgets, which gives both the options and the rule file's keys.
namespace scene::validate {

/// A budget's value, parsed.
struct Limit {
    std::vector<double> numbers;
    std::vector<std::string> texts;
};

/// What a budget's check works with.
struct Check {
    Asset& asset;
    const Limit& limit;
    /// Its code and severity are the budget's.
    std::function<void(std::string pointer, std::string message, double excess)> report;
};

struct Budget {
    /// The option without its dashes, and the key.
    std::string_view key;
    /// Empty for a switch.
    std::string_view valueName;
    /// Adds one value to a limit. Throws Error with what it expected.
    void (*parse)(const std::string& text, Limit& limit);
    void (*check)(const Check& check);
    std::string_view help;
    /// Whether it takes several texts.
    bool repeats = false;

    /// `MAX_TRIANGLES` for max-triangles.
    std::string code() const;
};

std::span<const Budget> budgets();

/// Findings that every run can make, besides those of conformance.
inline constexpr std::string_view unreadableCode = "UNREADABLE";
inline constexpr std::string_view missingCode = "MISSING_RESOURCE";

/// The images and sounds whose bytes cannot be had, and the files whose lack the reader noted. Takes those notes.
Issues missingResources(const Scene& scene, Notes& notes);

} // namespace scene::validate
