#include "formats/ops/inspect.h"
#include "formats/ops/inspect/paths.h"

#include <toml++/toml.h>

#include <algorithm>

namespace scene {
namespace {

/// Runs `work`, and puts the key's line before what it throws.
template <class Work>
void atKey(const toml::key& key, const Work& work) {
    try {
        work();
    } catch (const Error& error) {
        throw Error(At("line {}", key.source().begin.line), "{}: {}", key.str(), error.what());
    }
}

std::string scalarText(const toml::node& value) {
    if (const auto* text = value.as_string())
        return text->get();
    if (const auto* integer = value.as_integer())
        return std::to_string(integer->get());
    if (const auto* number = value.as_floating_point())
        return fmt::format("{}", number->get());
    throw Error("expected a number or a string");
}

/// An array's elements, or a lone value, as they would be typed after an option.
std::vector<std::string> textsOf(const toml::node& value) {
    const toml::array* array = value.as_array();
    if (array == nullptr)
        return {scalarText(value)};
    std::vector<std::string> texts;
    for (const toml::node& element : *array)
        texts.push_back(scalarText(element));
    return texts;
}

void readLimit(Rules& rules, const BudgetSyntax& budget, const toml::node& value) {
    const toml::value<bool>* onOrOff = value.as_boolean();
    auto& texts = rules.limits[&budget];
    if (onOrOff != nullptr && !onOrOff->get())
        return;
    if (budget.valueName.empty() && onOrOff == nullptr)
        throw Error("expected true or false");
    // Only a vector is written as an array, unless the budget repeats.
    if (value.is_array() && !budget.repeats && budget.valueName.find(',') == std::string_view::npos)
        throw Error("expected one value, not an array");
    if (budget.valueName.empty()) {
        texts.emplace();
    } else if (budget.repeats) {
        texts = textsOf(value);
    } else {
        std::string joined;
        for (const std::string& text : textsOf(value))
            joined += (joined.empty() ? "" : ",") + text;
        rules.addLimit(budget, joined);
    }
}

const BudgetSyntax& findBudget(std::string_view key, std::string_view ownKey) {
    std::vector<std::string_view> keys;
    for (const BudgetSyntax& budget : budgetSyntaxes()) {
        if (budget.key == key)
            return budget;
        keys.push_back(budget.key);
    }
    keys.insert(keys.end(), {"severity", ownKey});
    throw Error("there is no such key{}", suggestion(key, keys));
}

/// `ownKey` is one that the caller reads.
Rules rulesOf(const toml::table& table, std::string_view ownKey) {
    Rules rules;
    for (const auto& entry : table) {
        if (const toml::table* levels = entry.second.as_table(); levels != nullptr && entry.first == "severity") {
            for (const auto& level : *levels)
                atKey(level.first, [&] { rules.setSeverity(level.first.str(), scalarText(level.second)); });
        } else if (entry.first != ownKey) {
            atKey(entry.first, [&] {
                if (entry.first == "severity")
                    throw Error("expected a table, [severity]");
                readLimit(rules, findBudget(entry.first.str(), ownKey), entry.second);
            });
        }
    }
    return rules;
}

/// Whether the glob matches the path or a folder on it. `**` is any number of parts, and a glob without a slash may
/// start at any depth.
bool matchesPath(const std::string& glob, const Path& path) {
    const std::vector<std::string> parts(path.begin(), path.end());
    // Whether the glob so far matches just the first so many parts.
    std::vector<bool> reached(parts.size() + 1, glob.find('/') >= glob.size() - 1);
    reached[0] = true;
    for (const Path& step : Path(glob).relative_path()) {
        if (step.empty() || step == ".")
            continue;
        std::vector<bool> next(reached.size());
        for (size_t count = 0; count < next.size(); ++count)
            next[count] = step == "**" ? reached[count] || (count > 0 && next[count - 1])
                                       : count > 0 && reached[count - 1] && matchesName(step, parts[count - 1]);
        reached = std::move(next);
    }
    return std::find(reached.begin(), reached.end(), true) != reached.end();
}

struct RuleFile {
    explicit RuleFile(const Path& path);
    /// With the overrides whose paths match `input`, in their order.
    Rules rulesFor(const Path& input) const;

    Path folder;
    Rules common;
    /// Each with its globs.
    std::vector<std::pair<std::vector<std::string>, Rules>> overrides;
};

RuleFile::RuleFile(const Path& path) : folder(path.parent_path()) {
    try {
        const Bytes bytes = readFile(path);
        if (asText(bytes).starts_with("\xFF\xFE") || asText(bytes).starts_with("\xFE\xFF"))
            throw Error("it is UTF-16; save it as UTF-8");
        const toml::table table = toml::parse(withoutBom(asText(bytes)));
        common = rulesOf(table, "override");
        const toml::node* tables = table.get("override");
        if (tables == nullptr)
            return;
        if (!tables->is_array_of_tables())
            throw Error(At("line {}", tables->source().begin.line), "each override starts with [[override]]");
        for (const toml::node& node : *tables->as_array()) {
            const toml::table& each = *node.as_table();
            overrides.emplace_back().second = rulesOf(each, "path");
            const auto globs = each.find("path");
            if (globs == each.end())
                throw Error(At("line {}", node.source().begin.line), "an override needs a path");
            atKey(globs->first, [&] { overrides.back().first = textsOf(globs->second); });
        }
    } catch (const toml::parse_error& error) {
        throw Error(At("{}", path.native()), "line {}: {}", error.source().begin.line, error.description());
    } catch (const Error& error) {
        throw error.within(path.native());
    }
}

Rules RuleFile::rulesFor(const Path& input) const {
    Rules rules = common;
    const Path relative = seenFrom(folder, input);
    for (const auto& [globs, stated] : overrides)
        if (std::ranges::any_of(globs, [&](const std::string& glob) { return matchesPath(glob, relative); }))
            rules.add(stated);
    return rules;
}

/// Reads it into `known`, unless it is there. Null if there is none.
const RuleFile* nearestRuleFile(const Path& start, std::map<Path, RuleFile>& known) {
    for (Path folder = (std::filesystem::current_path() / start).lexically_normal();; folder = folder.parent_path()) {
        const Path file = seenFrom(".", folder / "scene-validate.toml");
        if (std::error_code ignored; known.contains(file) || std::filesystem::is_regular_file(file, ignored))
            return &known.try_emplace(file, file).first->second;
        if (!folder.has_relative_path())
            return nullptr;
    }
}

} // namespace

FoundRules findRules(std::span<const Path> inputs, const Path& ruleFile) {
    std::map<Path, RuleFile> known;
    const RuleFile* stated = ruleFile.empty() ? nullptr : &known.try_emplace(ruleFile, ruleFile).first->second;
    FoundRules found;
    for (const Path& input : inputs) {
        const RuleFile* file = stated != nullptr ? stated : nearestRuleFile(input.parent_path(), known);
        file = file != nullptr ? file : nearestRuleFile(".", known);
        found.byInput.push_back(file != nullptr ? file->rulesFor(input) : Rules());
    }
    for (const auto& entry : known)
        found.files.push_back(entry.first);
    return found;
}

} // namespace scene
