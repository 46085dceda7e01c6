#include "libscene/base/json.h"

#include "libscene/base/limits.h"

#include <simdjson.h>

#include <charconv>

namespace scene {
namespace {

namespace ondemand = simdjson::ondemand;

bool isSpace(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

std::string_view trimEnd(std::string_view text) {
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    return text;
}

[[noreturn]] void fail(const char* where, simdjson::error_code code) {
    switch (code) {
        case simdjson::UTF8_ERROR: throw JsonError(where, "the text is not UTF-8");
        case simdjson::UNCLOSED_STRING: throw JsonError(where, "a string never ends; is the file cut short?");
        case simdjson::UNESCAPED_CHARS: throw JsonError(where, "a string holds a control character");
        case simdjson::STRING_ERROR: throw JsonError(where, "a string holds a bad escape");
        case simdjson::NUMBER_ERROR: throw JsonError(where, "a number is malformed or too large");
        case simdjson::INCORRECT_TYPE: throw JsonError(where, "a value was expected");
        case simdjson::CAPACITY: throw JsonError(where, "the text is over 4 GiB");
        case simdjson::MEMALLOC: throw std::bad_alloc();
        default: throw JsonError(where, "a comma, colon, quote or bracket is missing or out of place");
    }
}

/// The value of a simdjson result, left in place: copying one that was just written stalls the processor. `where` is
/// the last place that was read well.
template <class T>
T& valueOf(simdjson::simdjson_result<T>& result, const char* where) {
    if (result.error() != simdjson::SUCCESS)
        fail(where, result.error());
    T&& value = std::move(result).value_unsafe();
    return static_cast<T&>(value);
}

template <class T>
T valueOf(simdjson::simdjson_result<T>&& result, const char* where) {
    return std::move(valueOf(result, where));
}

/// The text from `start` up to `punctuation`, which must be the last thing before `end`.
std::string_view upTo(const char* start, char punctuation, const char* end) {
    const std::string_view text = trimEnd({start, end});
    if (!text.ends_with(punctuation))
        fail(text.data() + text.size(), simdjson::TAPE_ERROR);
    return trimEnd(text.substr(0, text.size() - 1));
}

} // namespace

class JsonParser::State {
public:
    const Json& parseList(std::string_view text) {
        // The copy gives simdjson its padding, and the brackets make any values one document.
        copy_.clear();
        copy_.append("[").append(text).append("]").append(simdjson::SIMDJSON_PADDING, ' ');
        original_ = text;
        values_.clear();
        ondemand::document document = valueOf(parser_.iterate(copy_.data(), text.size() + 2, copy_.size()), nullptr);
        ondemand::value list = valueOf(document.get_value(), text.data());
        const char* end = read(list, {}, 0);
        if (end != copy_.data() + text.size() + 2)
            fail(inOriginal(end), simdjson::TAPE_ERROR);
        return values_.front();
    }

private:
    const char* inOriginal(const char* place) const {
        return original_.data() + std::min<size_t>(place - copy_.data() - 1, original_.size());
    }

    /// Appends a value and its descendants. Returns the end of its text.
    const char* read(ondemand::value& value, std::string_view key, size_t depth) {
        const std::string_view token = value.raw_json_token();
        const char* start = inOriginal(token.data());
        const size_t self = values_.size();
        values_.emplace_back().key_ = key;
        const bool nests = token.front() == '{' || token.front() == '[';
        const char* end = nests ? readContainer(value, token.data(), depth) : readScalar(value, trimEnd(token));
        if (depth > 0)
            values_[self].text_ = {start, static_cast<size_t>(end - token.data())};
        return end;
    }

    const char* readContainer(ondemand::value& value, const char* start, size_t depth) {
        if (depth > limits::jsonDepth)
            throw JsonError(inOriginal(start), fmt::format("it nests more than {} deep", limits::jsonDepth));
        const size_t self = values_.size() - 1;
        const char* end = start + 1;
        uint32_t size = 0;
        if (*start == '{') {
            for (auto result : valueOf(value.get_object(), inOriginal(end))) {
                ondemand::field& field = valueOf(result, inOriginal(end));
                const std::string_view key = valueOf(field.unescaped_key(), inOriginal(end));
                end = read(field.value(), key, depth + 1);
                ++size;
            }
        } else {
            for (auto result : valueOf(value.get_array(), inOriginal(end))) {
                end = read(valueOf(result, inOriginal(end)), {}, depth + 1);
                ++size;
            }
        }
        values_[self].type_ = *start == '{' ? JsonType::object : JsonType::array;
        values_[self].size_ = size;
        values_[self].span_ = static_cast<uint32_t>(values_.size() - self);
        while (isSpace(*end))
            ++end;
        return end + 1;
    }

    const char* readScalar(ondemand::value& value, std::string_view token) {
        Json& json = values_.back();
        const char* where = inOriginal(token.data());
        if (token.starts_with('"')) {
            json.type_ = JsonType::string;
            json.string_ = valueOf(value.get_string(), where);
        } else if (token == "true" || token == "false" || token == "null") {
            json.type_ = token == "null" ? JsonType::null : JsonType::boolean;
        } else {
            json.type_ = JsonType::number;
            json.number_ = valueOf(value.get_double(), where);
            // simdjson 3.0 lets the digits of 0.ddd overflow when there are more than fit 64 bits.
            if (token.size() > std::numeric_limits<uint64_t>::digits10)
                std::from_chars(token.data(), token.data() + token.size(), json.number_);
        }
        return token.data() + token.size();
    }

    ondemand::parser parser_;
    std::string copy_;
    std::string_view original_;
    std::vector<Json> values_;
};

const Json& Json::operator[](std::string_view name) const {
    static const Json missing;
    const Json* found = &missing;
    if (isObject())
        for (const Json& member : *this)
            if (member.key_ == name)
                found = &member;
    return *found;
}

JsonParser::JsonParser() = default;
JsonParser::~JsonParser() = default;

const Json& JsonParser::parseList(std::string_view text) {
    if (!state_)
        state_ = std::make_unique<State>();
    return state_->parseList(text);
}

const Json& JsonParser::parse(std::string_view text) {
    const Json& list = parseList(text);
    if (list.size() > 1)
        throw JsonError(text.data(), "one value was expected");
    return list.size() == 0 ? list[""] : *list.begin();
}

std::string pointerTo(const Json& root, const Json& value) {
    std::string pointer;
    for (const Json* at = &root; at != &value;) {
        const Json* holder = nullptr;
        size_t before = 0;
        for (const Json& child : *at) {
            if (&child > &value)
                break;
            before += holder != nullptr ? 1 : 0;
            holder = &child;
        }
        if (holder == nullptr)
            break;
        pointer.append("/").append(at->isObject() ? std::string(holder->key()) : std::to_string(before));
        at = holder;
    }
    return pointer;
}

std::vector<JsonOutline> outlineJson(std::string_view text) {
    if (!trimEnd(text).ends_with('}'))
        throw JsonError(text.data() + text.size(), "it does not end with '}'; is the file cut short?");
    ondemand::parser parser;
    ondemand::document document =
        valueOf(parser.iterate(text.data(), text.size(), text.size() + simdjson::SIMDJSON_PADDING), nullptr);

    // simdjson tells where values start. Each ends at the punctuation before the next.
    std::vector<JsonOutline> members;
    const auto closeLast = [&](char punctuation, const char* end) {
        if (members.empty())
            return;
        JsonOutline& member = members.back();
        member.text = upTo(member.text.data(), punctuation, end);
        if (!member.elements.empty())
            member.elements.back() = upTo(member.elements.back().data(), ']', member.text.data() + member.text.size());
    };
    const char* at = text.data();
    for (auto result : valueOf(document.get_object(), at)) {
        ondemand::field& field = valueOf(result, at);
        closeLast(',', field.key().raw() - 1);
        members.push_back({std::string(valueOf(field.unescaped_key(), at)), field.value().raw_json_token()});
        at = members.back().text.data();
        if (*at != '[')
            continue;
        std::vector<std::string_view>& elements = members.back().elements;
        for (auto element : valueOf(field.value().get_array(), at)) {
            at = valueOf(element, at).raw_json_token().data();
            if (!elements.empty())
                elements.back() = upTo(elements.back().data(), ',', at);
            elements.emplace_back(at, 0);
        }
    }
    closeLast('}', text.data() + text.size());
    return members;
}

} // namespace scene
