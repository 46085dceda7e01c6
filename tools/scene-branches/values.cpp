#include "tools/scene-branches/values.h"

#include "formats/io/file.h"
#include "libscene/base/error.h"
#include "libscene/edit/affine.h"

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

std::vector<Mat4> matricesOf(std::span<const double> numbers) {
    if (numbers.size() % 16 != 0)
        throw Error("expected 16 numbers for each matrix, but there are {}", numbers.size());
    std::vector<Mat4> matrices(numbers.size() / 16);
    for (size_t index = 0; index < numbers.size(); ++index)
        matrices[index / 16][static_cast<int>(index / 4 % 4)][static_cast<int>(index % 4)] = numbers[index];
    if (!std::ranges::all_of(matrices, isAffine))
        throw Error("a matrix is given column by column: its numbers 4, 8 and 12 must be 0, and the last 1");
    return matrices;
}

} // namespace scene::cli
