#include "tools/common/shared_options.h"

#include <array>

namespace scene::cli {
namespace {

double parsePositive(std::string_view text) {
    const double number = parseNumber(text);
    if (number <= 0)
        throw Error("must be more than zero, not {}", text);
    return number;
}

double parseUnits(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, double>, 7> units{
        {{"mm", 0.001}, {"cm", 0.01}, {"m", 1}, {"km", 1000}, {"in", 0.0254}, {"ft", 0.3048}, {"yd", 0.9144}}};
    for (const auto& [name, metres] : units)
        if (name == toLower(text))
            return metres;
    if (text.find_first_of("0123456789") == std::string_view::npos)
        throw Error("expected mm, cm, m, km, in, ft, yd or a number of metres, not '{}'", text);
    return parsePositive(text);
}

std::string parseFormat(std::string_view text) {
    return toLower(text.substr(text.starts_with('.') ? 1 : 0));
}

Path parsePath(std::string_view text) {
    if (text.empty())
        throw Error("the path is empty");
    return text;
}

Path parseFolder(std::string_view text) {
    if (!std::filesystem::is_directory(text))
        throw Error("'{}' is not a folder", text);
    return text;
}

void addReadOptions(Command& all, ReadOptions& read) {
    all.option("--input-format", "EXT", read.format, parseFormat, "The input's format, where its name does not tell");
    all.option("--search-path", "DIR", "Another folder for the files that an input refers to",
               [&read](const std::string& folder) { read.access.searchPaths.push_back(parseFolder(folder)); })
        .repeatable();
    all.option("--confine", "DIR", read.access.confine, parseFolder, "Let inputs refer to nothing outside this folder");
    all.texts("--drop-extension", "NAME", read.dropExtensions, "Remove a glTF extension");
    all.option("--input-units", "UNIT", read.units, parseUnits,
               "mm, cm, m, km, in, ft, yd or metres, if the file states none");
    all.pick("--input-up", {"x", "y", "z"}, "The up axis, if the file states none",
             [&read](size_t axis) { read.up = "xyz"[axis]; });
    all.option("--cell-size", "METRES", read.cellSize, parsePositive,
               "The distance between an elevation grid's samples");
    all.option("--height-scale", "METRES", read.heightScale, parseNumber,
               "The height of one step in an elevation grid");
    all.option("--geo-origin", "X,Y", read.geoOrigin, parseVec2, "The map position to put at the origin");
}

} // namespace

std::deque<Option> sharedOptions(const Command& command, SharedOptions& shared) {
    Run& run = shared.run;
    Command all;
    all.option("-o,--output", "FILE", run.output, parsePath, "Where to write; stdout by default");
    all.option("--format", "EXT", run.format, parseFormat, "The output's format, where its name does not tell");
    all.texts("--select", "SELECTOR", run.select, "Nodes by name, /path, #index, material:, type: or extra:");
    all.texts("--exclude", "SELECTOR", run.exclude, "Nodes to leave out of the selection");
    all.text("--scene", "NAME_OR_INDEX", run.stage, "Work on another scene than the default");
    all.flag("--json", run.json, "Report as one line of JSON for each input");
    all.option("--out-dir", "DIR", run.outDir, parsePath, "Write each input's result under this folder");
    if (command.kind == Command::Kind::edit)
        all.flag("--in-place", run.inPlace, "Replace each glTF or GLB input");
    all.text("--files-from", "FILE", shared.inputs.filesFrom, "Take inputs from a list, one to a line").source();
    all.option("--depfile", "FILE", shared.depfile, parsePath,
               "Write what each output was made from, for Make or Ninja");
    all.option("-j,--jobs", "N", shared.threads, parseCount, "Threads to use; all cores by default");
    addReadOptions(all, run.read);
    all.option("-q,--quiet", "", "Print only errors",
               [&shared](const std::string&) { shared.verbosity = Verbosity::quiet; });
    all.option("-v,--verbose", "", "Print details",
               [&shared](const std::string&) { shared.verbosity = Verbosity::verbose; });
    for (const Option& own : command.options)
        std::erase_if(all.options, [&](const Option& option) { return option.names == own.names; });
    return std::move(all.options);
}

} // namespace scene::cli
