#include "tools/scene-branches/values.h"

#include "libscene/base/error.h"
#include "libscene/base/text.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace scene::cli {

std::vector<std::string_view> splitAt(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (size_t start = 0; start <= text.size(); start += pieces.back().size() + 1)
        pieces.push_back(text.substr(start, text.find(separator, start) - start));
    return pieces;
}

std::vector<bool> parseWords(std::string_view list, std::span<const std::string_view> words) {
    std::vector<bool> chosen(words.size());
    for (const std::string_view typed : splitAt(list, ',')) {
        std::string word = toLower(typed);
        std::erase(word, ' ');
        const auto found = std::ranges::find(words, word);
        if (found == words.end())
            throw Error("'{}' is not one of {}", typed, fmt::join(words, ", "));
        chosen[found - words.begin()] = true;
    }
    return chosen;
}

} // namespace scene::cli
