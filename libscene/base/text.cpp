#include "libscene/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace scene {
namespace {

std::string numberText(double number) {
    std::string text = std::abs(number) >= 100 ? fmt::format("{:.4f}", number) : fmt::format("{:.6g}", number + 0.0);
    if (std::abs(number) >= 100 && std::isfinite(number)) {
        text.erase(text.find_last_not_of('0') + 1);
        text.erase(text.find_last_not_of('.') + 1);
    }
    return text;
}

size_t editDistance(std::string_view one, std::string_view other) {
    std::vector<size_t> row(other.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : one) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i < row.size(); ++i)
            diagonal = std::exchange(
                row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter != other[i - 1] ? 1 : 0)}));
    }
    return row.back();
}

} // namespace

std::string_view withoutBom(std::string_view text) {
    return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

std::string toLower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    return lower;
}

std::string grouped(uint64_t count) {
    std::string digits = std::to_string(count);
    for (size_t end = digits.size(); end > 3; end -= 3)
        digits.insert(end - 3, 1, ',');
    return digits;
}

std::string counted(uint64_t count, std::string_view noun, std::string_view plural) {
    if (count == 1)
        return fmt::format("1 {}", noun);
    return plural.empty() ? fmt::format("{} {}s", grouped(count), noun) : fmt::format("{} {}", grouped(count), plural);
}

std::string vectorText(const Vec3& vector) {
    return fmt::format("{},{},{}", numberText(vector.x), numberText(vector.y), numberText(vector.z));
}

std::string andMore(size_t count) {
    return count == 0 ? "" : fmt::format(" and {} more", count);
}

std::string suggestion(std::string_view typed, std::span<const std::string_view> names) {
    constexpr size_t most = 3;
    constexpr size_t longest = 100;
    std::string wanted = toLower(typed.substr(0, longest));
    const bool open = wanted.ends_with('*');
    std::erase(wanted, '*');
    std::vector<std::pair<size_t, std::string_view>> near;
    for (const std::string_view name : names) {
        const std::string lower = toLower(name.substr(0, open ? wanted.size() : longest));
        const size_t reach = wanted.size() / 3 + 1;
        const bool inside = wanted.size() >= 3 && lower.find(wanted) != std::string::npos;
        const size_t distance = std::min(editDistance(wanted, lower), inside ? reach : SIZE_MAX);
        if (name.empty() || distance > reach || std::count(near.begin(), near.end(), std::pair(distance, name)) > 0)
            continue;
        near.emplace_back(distance, name);
        std::stable_sort(near.begin(), near.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
        near.resize(std::min(near.size(), most));
    }
    std::string text;
    for (const auto& entry : near)
        text += fmt::format("{}'{}'",
                            text.empty()             ? "; did you mean "
                            : &entry == &near.back() ? " or "
                                                     : ", ",
                            entry.second);
    return text.empty() ? text : text + '?';
}

} // namespace scene
