#include "tools/common/depfile.h"

#include "libscene/base/error.h"

namespace scene::cli {
namespace {

bool isFile(const Path& path) {
    std::error_code ignored;
    return path != "-" && path.parent_path() != "/dev" && path.parent_path() != "/dev/fd" &&
           std::filesystem::is_regular_file(path, ignored);
}

/// In the escapes that both Make and Ninja read.
std::string escaped(const Path& path) {
    std::string text;
    for (const char c : path.native()) {
        if (static_cast<unsigned char>(c) < ' ' || std::string_view(";=|\\").find(c) != std::string_view::npos)
            throw Error(At("--depfile"), "Make cannot name '{}'; rename it", path.native());
        if (c == ' ' || c == '#' || c == ':')
            text += '\\';
        text.append(c == '$' ? 2 : 1, c);
    }
    return text;
}

} // namespace

void Depfile::addSource(size_t input, const Path& file) {
    const std::scoped_lock lock(mutex_);
    if (isFile(file))
        rules_[input].sources.insert(file);
}

void Depfile::addTarget(size_t input, const Path& file) {
    const std::scoped_lock lock(mutex_);
    if (isFile(file))
        rules_[input].targets.push_back(file);
}

std::string Depfile::text() const {
    std::set<Path> all;
    for (const auto& entry : rules_)
        all.insert(entry.second.sources.begin(), entry.second.sources.end());
    std::string text;
    for (const auto& [input, rule] : rules_) {
        if (rule.targets.empty())
            continue;
        std::set<Path> sources = input == wholeRun ? all : rules_.at(wholeRun).sources;
        sources.insert(rule.sources.begin(), rule.sources.end());
        for (const Path& target : rule.targets) {
            text.append(&target == rule.targets.data() ? "" : " ").append(escaped(target));
            sources.erase(target);
        }
        text += ':';
        for (const Path& source : sources)
            text.append(" \\\n  ").append(escaped(source));
        text += '\n';
    }
    for (const Path& source : all)
        if (source.native().find('%') == std::string::npos) // That would be a pattern rule.
            text.append(escaped(source)).append(":\n");
    return text;
}

} // namespace scene::cli
