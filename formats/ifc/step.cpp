#include "formats/ifc/step.h"

#include "formats/ifc/strings.h"
#include "formats/io/lines.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace scene::ifc {
namespace {

constexpr uint32_t referenceDepth = 500;

bool sameLetters(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, [](char x, char y) { return (x | 0x20) == (y | 0x20); });
}

/// The position after the first `mark` from `start` on, or the end.
size_t after(std::string_view text, std::string_view mark, size_t start) {
    const size_t found = text.find(mark, start);
    return found == std::string_view::npos ? text.size() : found + mark.size();
}

void skipSpaceAndComments(std::string_view& text) {
    for (skipSpace(text); text.starts_with("/*"); skipSpace(text))
        text.remove_prefix(after(text, "*/", 2));
}

/// The position after the next quote from `start` on that is not the letter of a \S\ escape. Some programs double that.
size_t afterQuote(std::string_view text, size_t start) {
    size_t at = after(text, "'", start);
    while (at < text.size() && text.substr(0, at).ends_with("\\S\\'") && !text.substr(0, at).ends_with("\\\\S\\'")) {
        const std::string_view rest = text.substr(at);
        const bool doubled = rest.starts_with('\'') && !rest.starts_with("',") && !rest.starts_with("')");
        at = after(text, "'", at + (doubled ? 1 : 0));
    }
    return at;
}

/// Removes the text up to a semicolon, or up to a `separator` outside brackets, and returns it without the space and
/// comments around it.
std::string_view takeUntil(std::string_view& text, char separator) {
    skipSpaceAndComments(text);
    size_t at = 0;
    size_t end = 0;
    for (int depth = 0; at < text.size() && text[at] != ';' && (text[at] != separator || depth > 0);) {
        const char letter = text[at++];
        if (letter == '/' && text.substr(at).starts_with('*')) {
            at = after(text, "*/", at + 1);
        } else if (letter == '\'') {
            end = at = afterQuote(text, at);
        } else if (!isSpace(letter)) {
            depth += int{letter == '('} - int{letter == ')'};
            end = at;
        }
    }
    const std::string_view token = text.substr(0, end);
    text.remove_prefix(std::min(at + 1, text.size()));
    return token;
}

/// 0 for text that does not start like "#12".
uint64_t idOf(std::string_view text) {
    uint64_t id = 0;
    if (text.starts_with('#'))
        std::from_chars(text.data() + 1, text.data() + text.size(), id);
    return id;
}

} // namespace

bool Value::isKindOf(std::string_view prefix) const {
    return sameLetters(type_.substr(0, prefix.size()), prefix);
}

bool Value::says(std::string_view word) const {
    return text_.size() == word.size() + 2 && sameLetters(text_.substr(1, word.size()), word);
}

Value Value::member(std::string_view token) const {
    if (token.empty() || token == "$" || token == "*")
        return {};
    if (depth_ >= referenceDepth)
        throw Error(Code::pastLimit, "#{} refers to itself, or lies past the limit of {} references in a row", id_,
                    referenceDepth);
    Value value;
    if (token.starts_with('#')) {
        value = file_->record(idOf(token));
        if (!value)
            fail(fmt::format("refers to #{}, which is not in the file", idOf(token)));
    } else {
        value.file_ = file_;
        value.id_ = id_;
        value.text_ = token;
        if (token.ends_with(')')) {
            value.nested_ = true;
            value.text_.remove_suffix(1);
            value.type_ = takeUntil(value.text_, '(');
            skipSpaceAndComments(value.text_);
        }
    }
    value.depth_ = depth_ + 1;
    return value;
}

void Value::Iterator::operator++() {
    token = takeUntil(rest, ',');
}

Value::Iterator Value::begin() const {
    Iterator first{*this, {}, nested_ ? text_ : std::string_view()};
    ++first;
    return first;
}

Value Value::operator[](size_t index) const {
    Iterator at = begin();
    for (; index > 0; --index)
        ++at;
    return *at;
}

std::vector<Value> Value::members() const {
    std::vector<Value> values;
    for (const Value value : *this)
        values.push_back(value);
    return values;
}

double Value::number() const {
    if (nested_)
        return (*this)[0].number();
    const std::string_view digits = text_.substr(text_.starts_with('+') ? 1 : 0);
    double value = 0;
    const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || stop != digits.data() + digits.size() || !(std::abs(value) < 1e30))
        fail("lacks a number");
    return value;
}

size_t Value::index(size_t count) const {
    const double value = number();
    if (value < 1 || value > static_cast<double>(count))
        fail(fmt::format("uses entry {} of a list of {}", value, count));
    return static_cast<size_t>(value) - 1;
}

std::string Value::string() const {
    if (nested_)
        return (*this)[0].string();
    return text_.starts_with('\'') && text_.size() > 1 ? decodedString(text_.substr(1, text_.size() - 2))
                                                       : std::string();
}

void Value::fail(std::string_view cause) const {
    if (!file_)
        throw BadRecord("a required value is missing");
    throw BadRecord("#{} {}", id_, cause);
}

void Value::failAsUnknown() const {
    if (type_.empty())
        fail("lacks a reference");
    fail(fmt::format("is an {}, which is not read", type_.substr(0, 60)));
}

StepFile::StepFile(std::string_view text) {
    if (text.starts_with("PK\3\4"))
        throw Error("this is a zipped IFC file; unzip it first");
    text = Lines(text).rest();
    if (!sameLetters(takeUntil(text, ';'), "ISO-10303-21"))
        throw Error("not an IFC file in STEP form: it does not start with 'ISO-10303-21;'");
    bool whole = false;
    while (!text.empty() && !whole) {
        std::string_view statement = takeUntil(text, ';');
        Value section;
        section.file_ = this;
        section.id_ = idOf(statement);
        if (section.id_ == 0) {
            whole = !records_.empty() && sameLetters(statement, "END-ISO-10303-21");
            continue;
        }
        statement.remove_prefix(after(statement, "=", 0));
        skipSpaceAndComments(statement);
        if (statement.ends_with(')') && !statement.starts_with('#'))
            records_.push_back(section.member(statement));
        else if (!text.empty())
            throw Error("#{} is not a whole record", section.id_);
    }
    if (!whole)
        throw Error("{}", records_.empty() ? "the file holds no records" : "the file is cut short");
    if (!std::ranges::is_sorted(records_, {}, &Value::id_))
        std::ranges::stable_sort(records_, {}, &Value::id_);
}

Value StepFile::record(uint64_t id) const {
    const auto found = std::ranges::lower_bound(records_, id, {}, &Value::id_);
    return found != records_.end() && found->id_ == id ? *found : Value();
}

} // namespace scene::ifc
