#include "formats/io/uri.h"
#include "tools/common/text.h"
#include "tools/scene-validate/reports.h"

namespace scene::validate {
namespace {

/// More would make the page slow, and nobody reads them there.
constexpr size_t mostRows = 200;

// The page has no script, and its policy lets it load nothing. The filter is a checkbox that the style sheet looks at.
constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>scene-validate</title>
<style>
:root { color-scheme: light dark; --error: #d1342f; --warning: #b26b00; --info: #777; --good: #238636 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
article { display: flex; flex-wrap: wrap; gap: 1rem; margin: 1rem 0; padding: 1rem; border: 1px solid #8884;
          border-left: 5px solid var(--good); border-radius: 6px }
article.invalid { border-left-color: var(--error) }
article > div { flex: 1 1 20rem; min-width: 0; overflow-wrap: anywhere }
img, .blank { width: 192px; height: 144px; border-radius: 4px; background: #8882 }
.blank { display: grid; place-items: center; color: var(--info) }
h2 { font-size: 1.05rem; margin: 0 0 .25rem }
summary { cursor: pointer }
table { border-collapse: collapse; table-layout: fixed; width: 100%; margin-top: .5rem }
th, td { text-align: left; vertical-align: top; padding: .25rem .75rem .25rem 0; border-top: 1px solid #8883 }
th:nth-child(1) { width: 4.5rem } th:nth-child(2), th:nth-child(3) { width: 23% }
code { font-size: .85em }
.error { color: var(--error) } .warning { color: var(--warning) } .info { color: var(--info) }
#failures:checked ~ main .valid { display: none }
</style>
)";

/// Lets a long code or pointer wrap after each `joint`, and not inside a word.
std::string wrapping(std::string_view text, char joint) {
    std::string html;
    for (const char c : markupText(text))
        html.append(1, c).append(c == joint ? "<wbr>" : "");
    return html;
}

std::string issueTable(const Verdict& verdict) {
    if (verdict.issues.empty())
        return {};
    std::string html = "<table><tr><th>Severity<th>IssueCode<th>Place<th>Message\n";
    size_t rows = 0;
    for (size_t level = 0; level < severityNames.size(); ++level)
        for (const Issue& issue : verdict.issues)
            if (issue.severity == static_cast<Severity>(level) && rows++ < mostRows)
                html += fmt::format("<tr><td class=\"{0}\">{0}<td><code>{1}</code><td><code>{2}</code><td>{3}\n",
                                    severityNames.at(level), wrapping(issue.code, '_'), wrapping(issue.pointer, '/'),
                                    markupText(issue.message));
    html += "</table>";
    return rows > mostRows ? html + fmt::format("<p>--json lists {} more.</p>", grouped(rows - mostRows)) : html;
}

std::string article(const Verdict& verdict) {
    const std::string file = markupText(verdict.file);
    const std::string picture = verdict.thumbnail.empty() ? R"(<span class="blank">no picture</span>)"
                                                          : fmt::format(R"(<img alt="{}" src="{}">)", file,
                                                                        gltf::dataUri("image/jpeg", verdict.thumbnail));
    std::string body = fmt::format("{}: {}", verdict.valid ? "Valid" : "Not valid", verdict.summary());
    if (!verdict.issues.empty())
        body = fmt::format("<details{}><summary>{}</summary>{}</details>", verdict.valid ? "" : " open", body,
                           issueTable(verdict));
    return fmt::format("<article class=\"{}\">{}<div><h2>{}</h2>{}</div></article>\n",
                       verdict.valid ? "valid" : "invalid", picture, file, body);
}

} // namespace

std::string htmlReport(std::span<const Verdict> verdicts) {
    std::string html(head);
    html += fmt::format("<h1>{}</h1>\n", tally(verdicts));
    html += R"(<input type="checkbox" id="failures"> <label for="failures">Only files that are not valid</label>)";
    html += "\n<main>\n";
    for (const bool valid : {false, true})
        for (const Verdict& verdict : verdicts)
            if (verdict.valid == valid)
                html += article(verdict);
    return html + "</main>\n</html>\n";
}

} // namespace scene::validate
