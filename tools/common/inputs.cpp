#include "tools/common/inputs.h"

#include "formats/io/lines.h"
#include "formats/io/walk.h"
#include "tools/common/job.h"

#include <algorithm>

namespace scene::cli {
namespace {

namespace fs = std::filesystem;

/// One path to a line, or separated by zero bytes as `find -print0` writes them.
std::vector<std::string> listedPaths(const Path& list) {
    Bytes bytes;
    try {
        bytes = readFile(list);
    } catch (const Error& error) {
        throw Error("--files-from {}: {}", list.native(), error.what());
    }
    std::string_view text = withoutBom(asText(bytes));
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        throw Error("--files-from {}: the list is UTF-16; save it as UTF-8", list.native());
    const std::string_view ends = text.find('\0') != std::string_view::npos ? std::string_view("\0", 1) : "\r\n";
    std::vector<std::string> paths;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find_first_of(ends));
        // Spaces around a path are part of it only if such a file exists.
        if (std::error_code ignored; !trimmed(line).empty())
            paths.emplace_back(line == trimmed(line) || fs::exists(line, ignored) ? line : trimmed(line));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
    return paths;
}

void searchFolder(const Path& folder, const Path& outDir, std::vector<Input>& inputs) {
    const std::vector<Path> found = walkFolder(folder, [&](const fs::directory_entry& entry, bool isFolder) {
        std::error_code ignored;
        if (entry.path().filename().native().starts_with('.'))
            return false;
        // A link that leads nowhere is taken, to be named as a failure.
        return isFolder ? !fs::equivalent(entry, outDir, ignored)
                        : isSceneFile(entry) && (entry.is_regular_file(ignored) || !entry.exists(ignored));
    });
    for (const Path& path : found)
        inputs.push_back({path, path.lexically_relative(folder)});
}

/// Gives each input that has no relative path yet its path from the deepest folder that holds them all.
void relateToCommonFolder(std::vector<Input>& inputs) {
    const auto whole = [](const Input& input) { return fs::absolute(input.path).lexically_normal(); };
    std::optional<Path> common;
    for (const Input& input : inputs) {
        if (!input.relative.empty())
            continue;
        const Path folder = whole(input).parent_path();
        common = common.value_or(folder);
        while (!liesUnder(folder, *common))
            common = common->parent_path();
    }
    for (Input& input : inputs)
        if (input.relative.empty())
            input.relative = whole(input).lexically_relative(*common);
}

} // namespace

std::vector<Input> findInputs(const InputArguments& arguments, const Path& outDir) {
    if (arguments.paths.empty() && arguments.filesFrom.empty())
        return {{"-", "stdin"}};
    std::vector<Input> inputs;
    std::vector<std::string> barren;
    const auto add = [&](const Path& path, const Path& relative) {
        const size_t before = inputs.size();
        std::error_code ignored;
        if (fs::is_directory(path, ignored))
            searchFolder(path, outDir, inputs);
        else
            inputs.push_back({path, path == "-" ? "stdin" : relative});
        if (inputs.size() == before)
            barren.push_back(path.native());
    };
    for (const std::string& path : arguments.paths)
        add(path, {});
    if (!arguments.filesFrom.empty()) {
        // A list often holds just the files that changed, so a file's place must not depend on the others.
        for (const std::string& path : listedPaths(arguments.filesFrom)) {
            const Path normal = Path(path).lexically_normal();
            add(path, normal.is_relative() && *normal.begin() != ".." ? normal : Path());
        }
    }
    for (const std::string& folder : barren) {
        constexpr std::string_view cause = "the folder holds no scene files";
        if (inputs.empty())
            throw Error(At("{}", folder), "{}", cause);
        warn(fmt::format("{}: {}", folder, cause));
    }
    relateToCommonFolder(inputs);
    return inputs;
}

} // namespace scene::cli
