#include "tools/common/tool.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace scene::cli {

Option& Command::option(std::string names, std::string valueName, std::string help,
                        std::function<void(const std::string&)> take) {
    return options.emplace_back(Option{std::move(names), std::move(valueName), std::move(help), std::move(take)});
}

Option& Command::flag(std::string names, bool& target, std::string help) {
    return option(std::move(names), "", std::move(help), [&target](const std::string&) { target = true; });
}

Option& Command::text(std::string names, std::string valueName, std::string& target, std::string help) {
    return option(std::move(names), std::move(valueName), std::move(help),
                  [&target](const std::string& value) { target = value; });
}

Option& Command::texts(std::string names, std::string valueName, std::vector<std::string>& target, std::string help) {
    return option(std::move(names), std::move(valueName), std::move(help),
                  [&target](const std::string& value) { target.push_back(value); })
        .repeatable();
}

Option& Command::pick(std::string names, std::vector<std::string> words, std::string help,
                      std::function<void(size_t)> take) {
    const std::string list = fmt::format("{}", fmt::join(words, "|"));
    return option(std::move(names), list, std::move(help),
                  [list, words = std::move(words), take = std::move(take)](const std::string& value) {
                      const auto found = std::find(words.begin(), words.end(), toLower(value));
                      if (found == words.end())
                          throw Error("expected one of {}, not '{}'", list, value);
                      take(found - words.begin());
                  });
}

void Command::edits(std::function<void(Job&)> action) {
    kind = Kind::edit;
    perInput = std::move(action);
}

void Command::reports(std::function<void(Job&)> action) {
    kind = Kind::report;
    perInput = std::move(action);
}

void Command::produces(std::string extension, std::function<void(Job&)> action) {
    kind = Kind::product;
    productExtension = std::move(extension);
    perInput = std::move(action);
}

void Command::runs(std::function<int(Run&)> action) {
    kind = Kind::custom;
    whole = std::move(action);
}

Command& Tool::command(std::string name, std::string summary, std::vector<std::string> examples) {
    return commands_.emplace_back(
        Command{.name = std::move(name), .summary = std::move(summary), .examples = std::move(examples)});
}

} // namespace scene::cli
