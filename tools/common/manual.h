#pragma once

#include "tools/common/tool.h"

// A tool's descriptions of itself, all made from its option definitions.
namespace scene::cli {

struct ToolOutline {
    std::string_view name;
    std::string_view summary;
    const std::deque<Command>& commands;
};

/// The top of the help: examples first. With no command `named`, one example of each subcommand, and their list.
std::string introduction(const ToolOutline& tool, const Command* named);

/// For "man", a manual page; for "bash" or "zsh", a completion script. Throws Error for any other word.
std::string manualOf(const ToolOutline& tool, std::string_view kind);

} // namespace scene::cli
