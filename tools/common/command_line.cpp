#include "formats/io/interrupt.h"
#include "libscene/base/parallel.h"
#include "libscene/query/select.h"
#include "tools/common/batch.h"
#include "tools/common/depfile.h"
#include "tools/common/manual.h"
#include "tools/common/shared_options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <csignal>

namespace scene::cli {
namespace {

using Arguments = std::vector<std::string>;

void print(std::string text) {
    writeFile("-", {Bytes::owning(std::move(text))});
}

/// Whether the argument after this one is its value, in any of the tool's commands.
bool takesValue(const std::deque<Command>& commands, const std::string& argument) {
    const auto named = [&](const Option& option) {
        return !option.valueName.empty() &&
               fmt::format(",{},", option.names).find(fmt::format(",{},", argument)) != std::string::npos;
    };
    SharedOptions unused;
    return std::ranges::any_of(sharedOptions({}, unused), named) ||
           std::ranges::any_of(commands,
                               [&](const Command& command) { return std::ranges::any_of(command.options, named); });
}

/// Takes the subcommand's name off the arguments, if the first one that is no option is one.
const Command* takeCommand(const std::deque<Command>& commands, Arguments& arguments) {
    auto word = arguments.begin();
    while (word != arguments.end() && word->starts_with('-') && *word != "-" && *word != "--")
        word += word + 1 != arguments.end() && takesValue(commands, *word) ? 2 : 1;
    if (word == arguments.end() || commands.front().name.empty())
        return nullptr;
    std::vector<std::string_view> names;
    for (const Command& command : commands) {
        if (command.name == *word) {
            arguments.erase(word);
            return &command;
        }
        names.emplace_back(command.name);
    }
    if (word->find_first_of("-./") == std::string::npos && !std::filesystem::exists(*word))
        throw Error("'{}' is neither a subcommand nor a file{}", *word, suggestion(*word, names));
    return nullptr;
}

/// One command's options and the shared ones, in CLI11's hands.
class Parser {
public:
    Parser(const std::string& name, const Command& command, SharedOptions& shared)
        : app_("", name), shared_(sharedOptions(command, shared)), sources_(shared.sources) {
        for (const Option& option : command.options)
            add(option, "Options");
        // After the command's own, since an option named without dashes takes an argument before the inputs.
        app_.add_option("INPUT", shared.inputs.paths, "Files or folders; stdin by default")->type_name("");
        for (const Option& option : shared_)
            add(option, "Options of every tool");
        app_.set_version_flag("--version", "");
        app_.get_formatter()->column_width(32);
    }

    std::string help() const { return app_.help(); }

    /// Hands each value to its option. Throws CLI::CallForHelp, CLI::CallForVersion or Error.
    void parse(const Arguments& arguments) {
        try {
            app_.parse(Arguments(arguments.rbegin(), arguments.rend()));
        } catch (const CLI::ExtrasError&) {
            refuseUnknown(arguments);
            throw;
        }
        for (const auto& [option, parsed] : options_) {
            if (parsed->count() > 1 && !option->isRepeatable && !option->valueName.empty())
                throw Error("{} is given more than once", parsed->get_name());
            for (const std::string& value : parsed->results()) {
                if (option->isSource)
                    sources_.emplace_back(value);
                try {
                    option->take(value);
                } catch (const Error& error) {
                    throw error.within(parsed->get_name());
                }
            }
        }
    }

private:
    void add(const Option& option, const std::string& group) {
        CLI::Option* parsed = nullptr;
        if (option.valueName.empty())
            parsed = app_.add_flag(option.names)->disable_flag_override();
        else
            parsed = app_.add_option(option.names)->type_name(option.valueName)->take_all();
        parsed->description(option.help)->group(group)->required(option.isRequired);
        options_.emplace_back(&option, parsed);
    }

    void refuseUnknown(const Arguments& arguments) const {
        std::vector<std::string_view> names;
        for (const auto& entry : options_)
            names.push_back(std::string_view(entry.first->names).substr(entry.first->names.rfind(',') + 1));
        for (const std::string& argument : arguments)
            if (const std::string name = argument.substr(0, argument.find('='));
                name.starts_with("--") && app_.get_option_no_throw(name) == nullptr)
                throw Error("unknown option {}{}", name, suggestion(name, names));
    }

    CLI::App app_;
    std::deque<Option> shared_;
    std::vector<Path>& sources_;
    std::vector<std::pair<const Option*, CLI::Option*>> options_;
};

int dispatch(const Command& command, Run& run) {
    if (command.kind != Command::Kind::custom)
        return runBatch(command, run);
    if (command.prepare)
        command.prepare(run);
    return command.whole(run);
}

int execute(const Command& command, SharedOptions& shared) {
    Run& run = shared.run;
    run.inputs = findInputs(shared.inputs, run.outDir);
    if (shared.depfile.empty())
        return dispatch(command, run);
    if (run.output == "-" && run.outDir.empty())
        throw Error("--depfile needs -o or --out-dir, to name a target");
    Depfile depfile;
    run.depfile = &depfile;
    for (size_t input = 0; input < run.inputs.size(); ++input)
        depfile.addSource(input, run.inputs[input].path);
    const int status = dispatch(command, run);
    for (const Path& source : shared.sources)
        depfile.addSource(Depfile::wholeRun, source);
    depfile.addTarget(Depfile::wholeRun, run.output);
    // After a failure, the earlier output stays, and so must its dependencies.
    if (status != failed || !run.outDir.empty())
        writeFile(shared.depfile, {Bytes::owning(depfile.text())});
    return status;
}

} // namespace

int Tool::run(int argc, char** argv) noexcept {
    // A closed pipe ends the run quietly, and a file that is too large is an error like any other.
    std::signal(SIGPIPE, SIG_DFL);
    std::signal(SIGXFSZ, SIG_IGN);
    deferInterrupts();
    startLog(name_);
    int status = done;
    const auto work = [&] {
        Arguments arguments(argv + 1, argv + argc);
        const ToolOutline outline{name_, summary_, commands_};
        if (arguments.size() == 2 && arguments.front() == "--generate")
            return print(manualOf(outline, arguments.back()));
        const Command* named = takeCommand(commands_, arguments);
        const Command& command = named != nullptr ? *named : commands_.front();
        SharedOptions shared;
        Parser parser(command.name.empty() ? name_ : fmt::format("{} {}", name_, command.name), command, shared);
        try {
            parser.parse(arguments);
        } catch (const CLI::CallForHelp&) {
            print(fmt::format("{}\n{}", introduction(outline, named), parser.help()));
            return;
        } catch (const CLI::CallForVersion&) {
            print(fmt::format("{} {}\n", name_, SCENE_VERSION));
            return;
        }
        startLog(name_, shared.verbosity);
        if (shared.threads == 0)
            status = execute(command, shared);
        else
            withThreads(shared.threads, [&] { status = execute(command, shared); });
    };
    if (const std::optional<Diagnostic> failure = attempt(work)) {
        logError(failure->line());
        return statusOf(failure);
    }
    return status;
}

} // namespace scene::cli
