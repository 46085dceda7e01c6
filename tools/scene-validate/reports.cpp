#include "tools/scene-validate/reports.h"

#include "formats/io/uri.h"
#include "libscene/base/json.h"
#include "tools/common/text.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace scene::validate {
namespace {

std::string_view nameOf(Severity severity) {
    return severityNames.at(static_cast<size_t>(severity));
}

auto listed(const Verdict& verdict, bool listsInfos) {
    return verdict.issues |
           std::views::filter([=](const Issue& issue) { return listsInfos || issue.severity != Severity::info; });
}

/// The pointer, if there is one, and the message.
std::string placedMessage(const Issue& issue) {
    return issue.pointer.empty() ? issue.message : fmt::format("{}: {}", issue.pointer, issue.message);
}

std::string lineOf(const Issue& issue) {
    return fmt::format("{}: {} [{}]", nameOf(issue.severity), placedMessage(issue), issue.code);
}

/// With each of `special` as %XX.
std::string githubText(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char c : cli::printable(text))
        escaped += special.find(c) == std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", int{c});
    return escaped;
}

/// With bytes that are not UTF-8 as U+FFFD, which writing it as JSON does.
std::string wellEncoded(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return static_cast<uint8_t>(c) < 0x80; }))
        return std::string(text);
    std::string json;
    JsonWriter(json).value(text);
    return std::string(JsonParser().parse(json).string());
}

void writeSarifResult(JsonWriter& json, const std::string& file, const Issue& issue) {
    json.beginObject().member("ruleId", issue.code);
    json.member("level", issue.severity == Severity::info ? "note" : nameOf(issue.severity));
    // In SARIF's messages, brackets would make a link and braces a placeholder.
    std::string message;
    for (const char c : cli::printable(placedMessage(issue)))
        message += c == '[' || c == ']' ? std::string{'\\', c} : std::string(c == '{' || c == '}' ? 2 : 1, c);
    json.key("message").beginObject().member("text", message).endObject();
    json.key("locations").beginArray().beginObject().key("physicalLocation").beginObject();
    json.key("artifactLocation").beginObject();
    json.member("uri", (file.starts_with('/') ? "file://" : "") + gltf::percentEncoded(file)).endObject();
    json.key("region").beginObject().member("startLine", 1).endObject().endObject();
    if (!issue.pointer.empty())
        json.key("logicalLocations")
            .beginArray()
            .beginObject()
            .member("fullyQualifiedName", issue.pointer)
            .endObject()
            .endArray();
    json.endObject().endArray().endObject();
}

} // namespace

size_t Verdict::count(Severity severity) const {
    return std::ranges::count(issues, severity, &Issue::severity);
}

std::string Verdict::summary() const {
    std::string text;
    for (const Severity severity : {Severity::error, Severity::warning, Severity::info})
        if (const size_t found = count(severity); found > 0)
            text += (text.empty() ? "" : ", ") + counted(found, nameOf(severity));
    if (accepted > 0)
        text += fmt::format("{}{} in the baseline", text.empty() ? "" : ", ", grouped(accepted));
    return text.empty() ? "no issues" : text;
}

std::string tally(std::span<const Verdict> verdicts) {
    return fmt::format("{} of {} valid", grouped(std::ranges::count(verdicts, true, &Verdict::valid)),
                       counted(verdicts.size(), "file"));
}

std::string textReport(const Verdict& verdict, bool listsInfos) {
    const std::string file = cli::printable(verdict.file);
    std::string text;
    for (const Issue& issue : listed(verdict, listsInfos))
        text += fmt::format("{}: {}\n", file, cli::printable(lineOf(issue)));
    return text + fmt::format("{}: {} ({})\n", file, verdict.valid ? "valid" : "not valid", verdict.summary());
}

std::string githubReport(const Verdict& verdict, bool listsInfos) {
    std::string text;
    for (const Issue& issue : listed(verdict, listsInfos))
        text += fmt::format("::{} file={},title={}::{}\n",
                            issue.severity == Severity::info ? "notice" : nameOf(issue.severity),
                            githubText(verdict.file, "%:,"), issue.code, githubText(placedMessage(issue), "%"));
    return text;
}

void writeJsonReport(const Verdict& verdict, JsonWriter& json) {
    json.member("valid", verdict.valid).key("issues").beginArray();
    for (const Issue& issue : verdict.issues) {
        json.beginObject().member("code", issue.code).member("severity", nameOf(issue.severity));
        json.member("pointer", issue.pointer).member("message", issue.message).endObject();
    }
    json.endArray().member("accepted", verdict.accepted);
}

std::string junitReport(std::span<const Verdict> verdicts, bool listsInfos) {
    const std::string counts = fmt::format(R"(name="scene-validate" tests="{}" failures="{}")", verdicts.size(),
                                           std::ranges::count(verdicts, false, &Verdict::valid));
    std::string xml =
        fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n<testsuite {0}>\n", counts);
    for (const Verdict& verdict : verdicts) {
        std::string lines;
        for (const Issue& issue : listed(verdict, listsInfos))
            lines += markupText(lineOf(issue)) + '\n';
        xml += fmt::format(R"(<testcase classname="scene-validate" name="{0}" file="{0}">)", markupText(verdict.file));
        if (!verdict.valid)
            xml += fmt::format(R"(<failure message="{}">{}</failure>)", verdict.summary(), lines);
        else if (!lines.empty())
            xml += fmt::format("<system-out>{}</system-out>", lines);
        xml += "</testcase>\n";
    }
    return xml + "</testsuite>\n</testsuites>\n";
}

std::string sarifReport(std::span<const Verdict> verdicts, bool listsInfos) {
    std::string text;
    JsonWriter json(text);
    json.beginObject().member("$schema", "https://json.schemastore.org/sarif-2.1.0.json").member("version", "2.1.0");
    json.key("runs").beginArray().beginObject().key("results").beginArray();
    std::set<std::string_view> codes;
    for (const Verdict& verdict : verdicts) {
        for (const Issue& issue : listed(verdict, listsInfos)) {
            writeSarifResult(json, verdict.file, issue);
            codes.insert(issue.code);
        }
    }
    json.endArray().key("tool").beginObject().key("driver").beginObject().member("name", "scene-validate");
    json.key("rules").beginArray();
    for (const std::string_view code : codes)
        json.beginObject().member("id", code).endObject();
    json.endArray().endObject().endObject().endObject().endArray().endObject();
    return text + '\n';
}

std::string markupText(std::string_view text) {
    std::string escaped;
    for (const char c : wellEncoded(cli::printable(text))) {
        escaped += std::string_view("&<>\"'").find(c) == std::string_view::npos ? std::string(1, c)
                                                                                : fmt::format("&#{};", int{c});
        // U+FFFE and U+FFFF are UTF-8, but not XML.
        if (escaped.ends_with("\xEF\xBF\xBE") || escaped.ends_with("\xEF\xBF\xBF"))
            escaped.back() = '\xBD';
    }
    return escaped;
}

} // namespace scene::validate
