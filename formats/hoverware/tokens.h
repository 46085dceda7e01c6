#pragma once

#include "formats/hoverware/objects.h"

namespace scene::hoverware {

struct Token {
    enum class Kind : uint8_t { end, name, literal, symbol };
    Kind kind = Kind::end;
    std::string_view text;
    /// Of a number or a string.
    Value value;
    size_t line = 1;
    size_t column = 1;
};

/// The words of one file. Throws Error, with the place, on what is no word.
class Tokens {
public:
    /// `file` starts each place, and is empty for the input itself.
    Tokens(std::string_view text, std::string file);

    const Token& peek() const { return next_; }
    Token take();
    /// Takes the next token if it is this symbol.
    bool takeIf(std::string_view symbol);
    void expect(std::string_view symbol);

    /// "line 3, column 7", after the file's name if it is included.
    std::string placeOf(const Token& token) const;
    [[noreturn]] void fail(const Token& token, std::string_view cause) const;
    [[noreturn]] void failExpecting(const Token& token, std::string_view wanted) const;

private:
    void advance(size_t count);
    void skipSpace();
    size_t scanNumber();
    size_t scanString();
    void scan();

    std::string_view rest_;
    std::string file_;
    size_t line_ = 1;
    size_t column_ = 1;
    Token next_;
};

} // namespace scene::hoverware
