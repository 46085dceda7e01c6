#pragma once

#include <span>
#include <string_view>
#include <vector>

// Parsers for the values of options that several subcommands have.
namespace scene::cli {

/// The pieces between separators, empty ones too.
std::vector<std::string_view> splitAt(std::string_view text, char separator);

/// For each of `words`, whether the list, separated by commas and in any letter case, has it. Throws Error if it has
/// another word.
std::vector<bool> parseWords(std::string_view list, std::span<const std::string_view> words);

} // namespace scene::cli
