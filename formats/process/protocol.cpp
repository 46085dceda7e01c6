#include "formats/process/protocol.h"

#include <charconv>
#include <cstring>

namespace scene::process {
namespace {

struct Header {
    uint64_t kind;
    uint64_t textSize;
    uint64_t contentSize;
};

double toNumber(std::string_view text) {
    double number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

void takeOption(ReadOptions& options, std::string_view key, std::string_view value) {
    if (key == "format")
        options.format = value;
    else if (key == "search")
        options.access.searchPaths.emplace_back(value);
    else if (key == "confine")
        options.access.confine = value;
    else if (key == "units")
        options.units = toNumber(value);
    else if (key == "up" && !value.empty())
        options.up = value.front();
    else if (key == "cell")
        options.cellSize = toNumber(value);
    else if (key == "height")
        options.heightScale = toNumber(value);
    else if (key == "origin")
        options.geoOrigin = Vec2(toNumber(value), toNumber(value.substr(value.find(',') + 1)));
    else
        throw Error("unknown option '{}'", key);
}

} // namespace

std::vector<std::string> argumentsOf(const Request& request) {
    const ReadOptions& options = request.options;
    std::vector<std::string> arguments{request.exporting ? "export" : "import",
                                       request.path.string(),
                                       fmt::format("{}", request.seconds),
                                       std::to_string(request.threads),
                                       "format=" + options.format,
                                       "confine=" + options.access.confine.string()};
    const auto addIfSet = [&](std::string_view key, const auto& value) {
        if (value)
            arguments.push_back(fmt::format("{}={}", key, *value));
    };
    addIfSet("units", options.units);
    addIfSet("up", options.up);
    addIfSet("cell", options.cellSize);
    addIfSet("height", options.heightScale);
    if (options.geoOrigin)
        arguments.push_back(fmt::format("origin={},{}", options.geoOrigin->x, options.geoOrigin->y));
    for (const Path& folder : options.access.searchPaths)
        arguments.push_back("search=" + folder.string());
    return arguments;
}

Request parseRequest(std::span<char* const> arguments) {
    if (arguments.size() < 4)
        throw Error("this program is run by the scene tools; use scene-convert");
    Request request{std::string_view(arguments[0]) == "export",
                    arguments[1],
                    {},
                    toNumber(arguments[2]),
                    static_cast<size_t>(toNumber(arguments[3]))};
    for (const std::string_view option : arguments.subspan(4)) {
        const size_t equals = option.find('=');
        takeOption(request.options, option.substr(0, equals), option.substr(equals + 1));
    }
    return request;
}

Bytes recordStart(Record::Kind kind, std::string_view text, size_t contentSize) {
    const Header header{static_cast<uint64_t>(kind), text.size(), contentSize};
    std::string start = std::string(asText(std::as_bytes(std::span(&header, 1)))).append(text);
    start.resize(padded(start.size()));
    return Bytes::owning(std::move(start));
}

Record recordOf(Record::Kind kind, const Diagnostic& diagnostic) {
    return {kind,
            std::string(diagnostic.message()),
            {Bytes::owning(static_cast<char>(diagnostic.code()) + std::string(diagnostic.place()))}};
}

Diagnostic diagnosticOf(const Record& record) {
    const std::string_view content = asText(record.content.front());
    return {static_cast<Code>(content.at(0)), At("{}", content.substr(1)), record.text};
}

Pieces encodeRecords(const std::vector<Record>& records) {
    Pieces pieces;
    for (const Record& record : records) {
        const size_t size = totalSize(record.content);
        pieces.push_back(recordStart(record.kind, record.text, size));
        pieces.insert(pieces.end(), record.content.begin(), record.content.end());
        pieces.push_back(Bytes::owning(std::string(padded(size) - size, '\0')));
    }
    return pieces;
}

std::vector<Record> decodeRecords(const Bytes& bytes) {
    std::vector<Record> records;
    for (size_t start = 0; start + sizeof(Header) <= bytes.size();) {
        Header header{};
        std::memcpy(&header, bytes.data() + start, sizeof header);
        const size_t text = start + sizeof header;
        const size_t content = text + padded(header.textSize);
        if (header.textSize > bytes.size() || content > bytes.size() || header.contentSize > bytes.size() - content)
            break;
        records.push_back({static_cast<Record::Kind>(header.kind),
                           std::string(asText(bytes).substr(text, header.textSize)),
                           {bytes.slice(content, header.contentSize)}});
        start = content + padded(header.contentSize);
    }
    return records;
}

void leaveBehind(Image& image) {
    image.view = {};
    image.mimeType = "image/png";
    image.data = {.bytes = Bytes::owning(std::string("\x89PNG\r\n\x1a\n"))};
}

} // namespace scene::process
