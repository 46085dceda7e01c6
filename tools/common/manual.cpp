#include "tools/common/manual.h"

#include "tools/common/shared_options.h"

#include <algorithm>

namespace scene::cli {
namespace {

std::string replaced(std::string_view text, std::initializer_list<std::pair<char, std::string_view>> replacements) {
    std::string result;
    for (const char c : text) {
        const auto found =
            std::find_if(replacements.begin(), replacements.end(), [c](const auto& pair) { return pair.first == c; });
        result += found == replacements.end() ? std::string_view(&c, 1) : found->second;
    }
    return result;
}

bool hasSubcommands(const ToolOutline& tool) {
    return !tool.commands.front().name.empty();
}

/// The words that an option takes, if it takes only those.
std::string choicesOf(const Option& option) {
    return option.valueName.find('|') == std::string::npos ? "" : replaced(option.valueName, {{'|', " "}});
}

/// Calls `work` with each option of a command that starts with a dash, the shared ones too.
template <class Work>
void forEachOption(const Command& command, const Work& work) {
    SharedOptions unused;
    for (const std::deque<Option>& options : {command.options, sharedOptions(command, unused)})
        for (const Option& option : options)
            if (option.names.starts_with('-'))
                work(option);
}

std::string roff(std::string_view text) {
    return replaced(text, {{'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'.', "\\&."}});
}

std::string manOptions(const std::deque<Option>& options) {
    std::string text;
    for (const Option& option : options)
        text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", replaced(roff(option.names), {{',', ", "}}),
                            roff(option.valueName), roff(option.help));
    return text;
}

std::string manPage(const ToolOutline& tool) {
    std::string text =
        fmt::format(".TH {0} 1\n.SH NAME\n{0} \\- {1}\n.SH SYNOPSIS\n.B {0}\n{2}[INPUT...] [\\-o OUTPUT] [OPTIONS]\n",
                    roff(tool.name), roff(tool.summary), hasSubcommands(tool) ? "[SUBCOMMAND] " : "");
    text += hasSubcommands(tool) ? ".SH SUBCOMMANDS\nThe first is the default.\n" : ".SH DESCRIPTION\n";
    for (const Command& command : tool.commands) {
        if (hasSubcommands(tool))
            text += fmt::format(".SS {}\n{}\n", command.name, roff(command.summary));
        text += ".PP\n.EX\n";
        for (const std::string& example : command.examples)
            text += roff(example) + '\n';
        text += ".EE\n" + manOptions(command.options);
    }
    SharedOptions unused;
    return text + ".SH OPTIONS OF EVERY TOOL\n" + manOptions(sharedOptions({}, unused)) +
           ".SH EXIT STATUS\n0 done; 1 a check failed or a search found nothing; 2 an error.\n";
}

std::string subcommandNames(const ToolOutline& tool) {
    std::string names;
    for (const Command& command : tool.commands)
        names.append(names.empty() ? "" : " ").append(command.name);
    return names;
}

/// A shell's `case` on the subcommand, with the default one last.
template <class Body>
std::string casesOf(const ToolOutline& tool, std::string_view word, const Body& body) {
    std::string text = fmt::format("    case {} in\n", word);
    for (auto command = tool.commands.rbegin(); command != tool.commands.rend(); ++command)
        text += fmt::format("    {})\n{}        ;;\n", &*command == &tool.commands.front() ? "*" : command->name,
                            body(*command));
    return text + "    esac\n";
}

std::string bashCompletion(const ToolOutline& tool) {
    const auto body = [](const Command& command) {
        std::string options = "--help --version";
        std::string choices;
        forEachOption(command, [&](const Option& option) {
            options.append(" ").append(replaced(option.names, {{',', " "}}));
            if (const std::string words = choicesOf(option); !words.empty())
                choices += fmt::format("        [[ $3 == {} ]] && words='{}'\n", option.names, words);
        });
        return fmt::format("{}        [[ $2 == -* ]] && words='{}'\n", choices, options);
    };
    return fmt::format(
        "_{0}() {{\n    local words=\n    ((COMP_CWORD == 1)) && words='{1}'\n{2}"
        "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}}\ncomplete -o default -F _{0} {0}\n",
        tool.name, subcommandNames(tool), casesOf(tool, "${COMP_WORDS[1]}", body));
}

std::string zshCompletion(const ToolOutline& tool) {
    const auto body = [](const Command& command) {
        std::string text = "        _arguments --help --version";
        forEachOption(command, [&](const Option& option) {
            const std::string help = replaced(option.help, {{'\'', "'\\''"}, {'[', "\\["}, {']', "\\]"}});
            const std::string words = choicesOf(option);
            const std::string value = option.valueName.empty() ? ""
                                      : words.empty()          ? ": :_files"
                                                               : fmt::format(": :({})", words);
            const std::string names =
                option.names.find(',') == std::string::npos ? option.names : '{' + option.names + '}';
            text += fmt::format(" \\\n            {}{}'[{}]{}'", option.isRepeatable ? "'*'" : "", names, help, value);
        });
        return text + " \\\n            '*: :_files'\n";
    };
    const std::string first =
        hasSubcommands(tool) ? fmt::format("    ((CURRENT == 2)) && compadd {}\n", subcommandNames(tool)) : "";
    return fmt::format("#compdef {}\n{}{}", tool.name, first, casesOf(tool, "$words[2]", body));
}

} // namespace

std::string introduction(const ToolOutline& tool, const Command* named) {
    std::string text = "Examples:\n";
    for (const Command& command : tool.commands)
        for (const std::string& example : command.examples)
            if (named != nullptr ? &command == named : tool.commands.size() == 1 || &example == command.examples.data())
                text += fmt::format("  {}\n", example);
    text += fmt::format("\n{}\n", named != nullptr ? std::string_view(named->summary) : tool.summary);
    if (named == nullptr && hasSubcommands(tool)) {
        text += "\nSubcommands, each with its own --help:\n";
        for (const Command& command : tool.commands)
            text += fmt::format("  {:<10} {}{}\n", command.name, command.summary,
                                &command == &tool.commands.front() ? " (default)" : "");
    }
    return text;
}

std::string manualOf(const ToolOutline& tool, std::string_view kind) {
    if (kind == "man")
        return manPage(tool);
    if (kind == "bash")
        return bashCompletion(tool);
    if (kind == "zsh")
        return zshCompletion(tool);
    throw Error(At("--generate"), "expected man, bash or zsh, not '{}'", kind);
}

} // namespace scene::cli
