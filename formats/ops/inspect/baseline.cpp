#include "formats/ops/inspect.h"
#include "formats/ops/inspect/paths.h"
#include "libscene/base/json_place.h"
#include "libscene/base/json_writer.h"

#include <algorithm>

namespace scene {
namespace {

constexpr int version = 1;

} // namespace

Baseline::Baseline(Path path, bool mustExist) : path_(std::move(path)) {
    Bytes bytes;
    try {
        if (std::filesystem::exists(path_)) {
            bytes = readFile(path_);
            read(withoutBom(asText(bytes)));
        } else if (mustExist) {
            throw Error("there is no such baseline; make it with --update-baseline");
        }
    } catch (const JsonError& error) {
        throw located(error, asText(bytes)).within(path_.native());
    } catch (const Error& error) {
        throw error.within(path_.native());
    }
}

void Baseline::read(std::string_view text) {
    JsonParser parser;
    const Json& root = parser.parse(text);
    if (root["version"].number() > version)
        throw Error("this baseline was written by a newer release of these tools; upgrade to read it");
    if (root["version"].number() != version || !root["findings"].isArray())
        throw Error("not a baseline: it needs 'version' and 'findings'");
    for (const Json& finding : root["findings"]) {
        const double count = finding["count"] ? finding["count"].number() : 1;
        if (!finding["file"].isString() || !finding["code"].isString() || count < 1 || count > UINT32_MAX)
            throw Error(At("{}", pointerTo(root, finding)),
                        "a finding needs 'file' and 'code', and any 'count' is at least 1");
        if (finding["excess"] && !finding["excess"].isNumber())
            throw Error(At("{}", pointerTo(root, finding)), "'excess' must be a number");
        const std::pair<std::string, std::string> key(finding["code"].string(), finding["pointer"].string());
        files_[std::string(finding["file"].string())][key] = {static_cast<size_t>(count), finding["excess"].number()};
    }
}

std::string Baseline::nameOf(const Path& input) const {
    return input == "-" ? input : seenFrom(path_.parent_path(), input);
}

size_t Baseline::accept(const Path& input, Issues& issues) const {
    const auto file = files_.find(nameOf(input));
    if (file == files_.end())
        return 0;
    Findings left = file->second;
    return std::erase_if(issues, [&](const Issue& issue) {
        const auto known = left.find({issue.code, issue.pointer});
        if (known == left.end() || known->second.count == 0 || issue.excess > known->second.excess)
            return false;
        --known->second.count;
        return true;
    });
}

void Baseline::record(const Path& input, const Issues& issues) {
    Findings& findings = files_[nameOf(input)] = {};
    for (const Issue& issue : issues) {
        if (issue.severity == Severity::info)
            continue;
        Known& known = findings[{issue.code, issue.pointer}];
        known = {known.count + 1, std::max(known.excess, issue.excess)};
    }
}

void Baseline::save() const {
    // One finding to a line, in a fixed order, so that changes read well in a review.
    std::string lines;
    for (const auto& [file, findings] : files_) {
        for (const auto& [key, known] : findings) {
            lines += lines.empty() ? "\n" : ",\n";
            JsonWriter json(lines);
            json.beginObject().member("file", file).member("code", key.first).member("pointer", key.second);
            if (known.count > 1)
                json.member("count", known.count);
            if (known.excess > 0)
                json.member("excess", known.excess);
            json.endObject();
        }
    }
    writeFile(path_, {Bytes::owning(fmt::format("{{\"version\":{},\"findings\":[{}\n]}}\n", version, lines))});
}

} // namespace scene
