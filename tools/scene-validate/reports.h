#pragma once

#include "formats/ops/inspect.h"
#include "libscene/base/json_writer.h"

// What was found, in each form that people and programs read. Names from scenes are escaped in each.
namespace scene::validate {

/// What was found in one input.
struct Verdict : Inspection {
    std::string file;
    /// Findings that the baseline took out of `issues`.
    size_t accepted = 0;
    bool valid = false;

    size_t count(Severity severity) const;
    /// "2 errors, 1 warning", or "no issues".
    std::string summary() const;
};

/// "2 of 3 files valid".
std::string tally(std::span<const Verdict> verdicts);

/// Lines that each start with the file's name. Infos are only counted, unless `listsInfos`.
std::string textReport(const Verdict& verdict, bool listsInfos);
/// The same issues as workflow commands for GitHub Actions.
std::string githubReport(const Verdict& verdict, bool listsInfos);
void writeJsonReport(const Verdict& verdict, JsonWriter& json);

/// Whole documents.
std::string junitReport(std::span<const Verdict> verdicts, bool listsInfos);
std::string sarifReport(std::span<const Verdict> verdicts, bool listsInfos);
std::string htmlReport(std::span<const Verdict> verdicts);

/// For the content or an attribute of XML or HTML. What XML cannot hold becomes an escape or U+FFFD.
std::string markupText(std::string_view text);

} // namespace scene::validate
