#pragma once

#include "libscene/base/math.h"

#include <string>
#include <string_view>
#include <vector>

namespace scene {

inline bool isSpace(char letter) {
    return static_cast<unsigned char>(letter) <= ' ';
}

inline void skipSpace(std::string_view& text) {
    while (!text.empty() && isSpace(text.front()))
        text.remove_prefix(1);
}

std::string_view trimmed(std::string_view text);
/// Without the double quotes around it, if it has them.
std::string_view unquoted(std::string_view text);
/// Removes the first word from `text`, and the space before it.
std::string_view takeWord(std::string_view& text);

/// Text, line by line, whatever its line ends.
class Lines {
public:
    /// Skips a byte order mark. Throws Error for UTF-16.
    explicit Lines(std::string_view text);

    /// The next line that is not blank, trimmed. Empty at the end.
    std::string_view next();
    /// All that follows the last line's end.
    std::string_view rest() const { return rest_; }
    /// The number of the last line, from 1.
    size_t line() const { return line_; }
    /// A finite number of the last line. Throws Error, naming that line, for anything else.
    double number(std::string_view word) const;
    Vec3 takePosition(std::string_view& text) const;

private:
    std::string_view rest_;
    size_t line_ = 0;
};

} // namespace scene
