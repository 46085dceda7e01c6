#pragma once

#include "formats/io/values.h"
#include "tools/common/job.h"

#include <deque>
#include <variant>

namespace scene::cli {

struct Option {
    /// "--size", or "-o,--output".
    std::string names;
    /// What the help calls its value, such as "WxH". Empty for a flag.
    std::string valueName;
    std::string help;
    /// Called for each occurrence. It may throw Error.
    std::function<void(const std::string&)> take;
    bool isRequired = false;
    bool isRepeatable = false;
    bool isSource = false;

    Option& required() {
        isRequired = true;
        return *this;
    }
    /// Its value is a file that the result depends on, for `--depfile`.
    Option& source() {
        isSource = true;
        return *this;
    }
    Option& repeatable() {
        isRepeatable = true;
        return *this;
    }
};

/// A subcommand, or the whole of a tool that has none. Inputs, outputs, batches, selectors, `--json`, `--scene`, and
/// the options for reading files are added to every command. Give it its own options, then exactly one action.
class Command {
public:
    enum class Kind : uint8_t { edit, report, product, custom };

    Option& flag(std::string names, bool& target, std::string help);
    Option& option(std::string names, std::string valueName, std::string help,
                   std::function<void(const std::string&)> take);

    /// `target = parse(value)`, so it may be an optional.
    template <class Target, class Parse>
    Option& option(std::string names, std::string valueName, Target& target, Parse parse, std::string help) {
        return option(std::move(names), std::move(valueName), std::move(help),
                      [&target, parse](const std::string& text) { target = parse(text); });
    }
    Option& text(std::string names, std::string valueName, std::string& target, std::string help);
    Option& texts(std::string names, std::string valueName, std::vector<std::string>& target, std::string help);

    /// One of `words`, in any letter case. They name the enum's values 0, 1, 2 and so on.
    template <class Enum>
    Option& choice(std::string names, Enum& target, std::vector<std::string> words, std::string help) {
        return pick(std::move(names), std::move(words), std::move(help),
                    [&target](size_t index) { target = static_cast<Enum>(index); });
    }
    Option& pick(std::string names, std::vector<std::string> words, std::string help, std::function<void(size_t)> take);

    /// Runs once before the first job, to check the options against each other or to load what all jobs share.
    void prepares(std::function<void(Run&)> action) { prepare = std::move(action); }
    /// Runs once after the last job.
    void finishes(std::function<void(Run&)> action) { finish = std::move(action); }

    // In a batch, these three run for several inputs at once.
    /// Changes `job.scene`, which is then written.
    void edits(std::function<void(Job&)> action);
    /// Fills `job.text`, or `job.json` if `run.json`.
    void reports(std::function<void(Job&)> action);
    /// Adds something else than the scene to `job.files`, normally at `job.output`. In a batch that path ends in
    /// `extension`, or in `--format`'s.
    void produces(std::string extension, std::function<void(Job&)> action);
    /// Does everything itself, for work that joins inputs or takes no scene. Returns the exit status.
    void runs(std::function<int(Run&)> action);

    std::string name;
    std::string summary;
    /// Command lines that work, for the top of the help.
    std::vector<std::string> examples;
    std::deque<Option> options;
    Kind kind = Kind::edit;
    std::string productExtension;
    std::function<void(Run&)> prepare;
    std::function<void(Job&)> perInput;
    std::function<void(Run&)> finish;
    std::function<int(Run&)> whole;
};

/// One executable.
class Tool {
public:
    Tool(std::string name, std::string summary) : name_(std::move(name)), summary_(std::move(summary)) {}

    /// The first command is the default. A tool without subcommands has one with an empty name.
    Command& command(std::string name, std::string summary, std::vector<std::string> examples);

    /// Parses the command line, runs the command on each input and prints any errors. Returns the exit status.
    int run(int argc, char** argv) noexcept;

private:
    std::string name_;
    std::string summary_;
    std::deque<Command> commands_;
};

} // namespace scene::cli
