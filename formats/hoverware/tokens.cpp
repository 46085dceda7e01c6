#include "formats/hoverware/tokens.h"

#include "formats/io/file.h"

#include <algorithm>
#include <charconv>

namespace scene::hoverware {
namespace {

bool isDigit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool isInName(char letter) {
    return isDigit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
           letter == '$';
}

} // namespace

Tokens::Tokens(std::string_view text, std::string file) : rest_(withoutBom(text)), file_(std::move(file)) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        fail(next_, "the text is UTF-16; save it as UTF-8");
    scan();
}

Token Tokens::take() {
    Token token = std::exchange(next_, {});
    scan();
    return token;
}

bool Tokens::takeIf(std::string_view symbol) {
    const bool matches = next_.text == symbol;
    if (matches)
        take();
    return matches;
}

void Tokens::expect(std::string_view symbol) {
    if (!takeIf(symbol))
        failExpecting(next_, fmt::format("'{}'", symbol));
}

std::string Tokens::placeOf(const Token& token) const {
    return fmt::format("{}{}line {}, column {}", file_, file_.empty() ? "" : ", ", token.line, token.column);
}

void Tokens::fail(const Token& token, std::string_view cause) const {
    throw Error(At("{}", placeOf(token)), "{}", cause);
}

void Tokens::failExpecting(const Token& token, std::string_view wanted) const {
    fail(token, fmt::format("expected {}, but found {}", wanted,
                            token.kind == Token::Kind::end ? "the end of the file"
                                                           : fmt::format("'{}'", token.text.substr(0, 40))));
}

void Tokens::advance(size_t count) {
    for (; count > 0; --count) {
        const bool endsLine = rest_.front() == '\n' || (rest_.front() == '\r' && !rest_.starts_with("\r\n"));
        line_ += endsLine ? 1 : 0;
        column_ = endsLine ? 1 : column_ + 1;
        rest_.remove_prefix(1);
    }
}

void Tokens::skipSpace() {
    for (;;) {
        advance(std::min(rest_.find_first_not_of(" \t\r\n\f\v"), rest_.size()));
        if (!rest_.starts_with('#'))
            return;
        advance(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    }
}

size_t Tokens::scanNumber() {
    const bool hexadecimal = rest_.starts_with("0x") || rest_.starts_with("0X");
    const size_t afterDigits = rest_.find_first_not_of("0123456789");
    std::from_chars_result parsed{};
    if (afterDigits != std::string_view::npos &&
        std::string_view(".eE").find(rest_[afterDigits]) != std::string_view::npos) {
        parsed = std::from_chars(rest_.begin(), rest_.end(), next_.value.emplace<double>());
    } else {
        uint32_t integer = 0;
        const int base = rest_.front() == '0' ? 8 : 10;
        parsed = std::from_chars(rest_.begin() + (hexadecimal ? 2 : 0), rest_.end(), integer, hexadecimal ? 16 : base);
        next_.value = int64_t{integer};
    }
    if (parsed.ec != std::errc() || (parsed.ptr != rest_.end() && (isInName(*parsed.ptr) || *parsed.ptr == '.')))
        fail(next_, "a number is malformed or too large");
    return parsed.ptr - rest_.begin();
}

size_t Tokens::scanString() {
    std::string& text = next_.value.emplace<std::string>();
    for (size_t place = 1; place < rest_.size(); ++place) {
        if (rest_[place] == '"')
            return place + 1;
        const bool escaped = rest_[place] == '\\' && place + 1 < rest_.size();
        place += escaped ? 1 : 0;
        text += escaped && rest_[place] == 'n' ? '\n' : rest_[place];
    }
    fail(next_, "a string is not closed");
}

void Tokens::scan() {
    skipSpace();
    next_.line = line_;
    next_.column = column_;
    if (rest_.empty())
        return;
    const char first = rest_.front();
    size_t length = 1;
    next_.kind = Token::Kind::literal;
    if (isDigit(first) || first == '.') {
        length = scanNumber();
    } else if (first == '"') {
        length = scanString();
    } else if (isInName(first)) {
        next_.kind = Token::Kind::name;
        length = std::ranges::find_if_not(rest_, isInName) - rest_.begin();
    } else if (first > ' ' && first <= '~') {
        next_.kind = Token::Kind::symbol;
    } else {
        fail(next_, fmt::format("the byte 0x{:02x} is not allowed here; only the text form of HoverWare is read",
                                static_cast<uint8_t>(first)));
    }
    next_.text = rest_.substr(0, length);
    advance(length);
}

} // namespace scene::hoverware
