#include "formats/fbx/records.h"

#include "formats/conventions/input.h"
#include "formats/io/lines.h"
#include "libscene/base/error.h"
#include "libscene/base/limits.h"

#include <libdeflate.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

namespace scene::fbx {
namespace {

constexpr std::string_view binaryMagic = "Kaydara FBX Binary";
constexpr size_t byteOrderPlace = 22;
constexpr size_t versionPlace = 23;
/// From this version on, the sizes in a record's header have 64 bits.
constexpr uint32_t wideVersion = 7500;
/// An array starts with its count, whether it is compressed, and its stored size.
constexpr size_t arrayHeader = 12;
constexpr size_t deepest = 64;

template <class T>
T parse(std::string_view word) {
    T value{};
    std::from_chars(word.begin(), word.end(), value);
    return value;
}

template <class To, class T>
std::vector<To> unpack(std::string_view array) {
    const size_t count = load<uint32_t>(array);
    const bool compressed = load<uint32_t>(array, 4) != 0;
    const std::string_view stored = array.substr(arrayHeader);
    const size_t size = count * sizeof(T);
    if (compressed ? size > limits::expansionOf(stored.size()) : size != stored.size())
        throw Error("an array of {} bytes cannot hold the {} numbers that it states", stored.size(), count);
    std::vector<T> elements(count);
    if (!compressed) {
        stored.copy(reinterpret_cast<char*>(elements.data()), size);
    } else if (const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
                   libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
               !inflater || libdeflate_zlib_decompress(inflater.get(), stored.data(), stored.size(), elements.data(),
                                                       size, nullptr) != LIBDEFLATE_SUCCESS) {
        throw Error("a compressed array is damaged");
    }
    if constexpr (std::is_same_v<To, T>)
        return elements;
    else if constexpr (std::is_integral_v<To> && !std::is_integral_v<T>)
        return {};
    else
        return {elements.begin(), elements.end()};
}

template <class To>
std::vector<To> parseList(std::string_view list) {
    std::vector<To> numbers;
    while (!(list = trimmed(list)).empty()) {
        const bool comment = list.starts_with(';');
        const std::string_view word = list.substr(0, list.find(comment ? '\n' : ','));
        if (!comment)
            numbers.push_back(parse<To>(word));
        list.remove_prefix(std::min(list.size(), word.size() + 1));
    }
    return numbers;
}

template <class To>
std::vector<To> elementsOf(const Value& array) {
    switch (array.type) {
        case 'd': return unpack<To, double>(array.data);
        case 'f': return unpack<To, float>(array.data);
        case 'l': return unpack<To, int64_t>(array.data);
        case 'i': return unpack<To, int32_t>(array.data);
        case 'b': return unpack<To, uint8_t>(array.data);
        case Value::words: return parseList<To>(array.data);
        default: return {};
    }
}

class BinaryReader {
public:
    explicit BinaryReader(std::string_view file) : file_(file), wide_(versionOf(file) >= wideVersion) {}

    /// Reads a list of records, up to `end` or the zeros that close it.
    void readChildren(Record& parent, size_t end, size_t depth) {
        while (place_ < end) {
            const size_t recordEnd = takeSize();
            if (recordEnd == 0)
                return;
            if (recordEnd > end || recordEnd < place_ || depth > deepest)
                throw Error("byte {}: the file is damaged or cut short: a record does not fit", place_);
            const size_t count = takeSize();
            takeSize();
            Record& record = parent.children.emplace_back();
            record.name = take(load<uint8_t>(take(1)));
            while (record.values.size() < count)
                record.values.push_back(takeValue());
            readChildren(record, recordEnd, depth + 1);
            place_ = std::max(place_, recordEnd);
        }
    }

private:
    std::string_view take(size_t size) {
        if (size > file_.size() - place_)
            throw Error("byte {}: the file is cut short", place_);
        return file_.substr(std::exchange(place_, place_ + size), size);
    }

    size_t takeSize() { return wide_ ? load<uint64_t>(take(8)) : load<uint32_t>(take(4)); }

    Value takeValue() {
        const char type = take(1).front();
        const auto among = [&](std::string_view types) { return types.find(type) != std::string_view::npos; };
        if (among("SR"))
            return {type, take(load<uint32_t>(take(4)))};
        if (among("bcifld"))
            return {type, take(arrayHeader + load<uint32_t>(file_, place_ + 8))};
        if (!among("BCZYIFLD"))
            throw Error("byte {}: the file is damaged: a value has no known type", place_);
        return {type, take(among("LD") ? 8 : among("IF") ? 4 : among("Y") ? 2 : 1)};
    }

    std::string_view file_;
    bool wide_;
    size_t place_ = versionPlace + sizeof(uint32_t);
};

class TextReader {
public:
    explicit TextReader(std::string_view file) : file_(file), rest_(file) {}

    /// Reads `Name: value, value { ... }` up to the brace that closes `parent`.
    void readChildren(Record& parent, size_t depth) {
        while (skipToToken()) {
            if (skip('}'))
                return;
            if (const std::string_view word = takeWord(); skip(':'))
                parent.children.push_back({word});
            else if (parent.children.empty() || depth > deepest)
                fail("a record's name is missing, or records are nested too deeply");
            else if (!word.empty() || rest_.starts_with('"'))
                parent.children.back().values.push_back(takeValue(word));
            else if (skip('{'))
                readChildren(parent.children.back(), depth + 1);
        }
        if (depth > 0)
            fail("the file is cut short");
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        throw Error(At("line {}", 1 + std::count(file_.begin(), rest_.begin(), '\n')), "{}", cause);
    }

    static bool isGap(char letter) { return static_cast<unsigned char>(letter) <= ' ' || letter == ','; }

    /// Passes over spaces, commas and comments. False at the end.
    bool skipToToken() {
        while (!rest_.empty() && (isGap(rest_.front()) || rest_.front() == ';'))
            rest_.remove_prefix(rest_.front() == ';' ? std::min(rest_.size(), rest_.find_first_of("\r\n")) : 1);
        return !rest_.empty();
    }

    bool skip(char letter) {
        const bool found = rest_.starts_with(letter);
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::string_view takeWord() {
        const auto ends = [](char letter) { return isGap(letter) || std::strchr("{}:;\"", letter) != nullptr; };
        const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, ends));
        rest_.remove_prefix(word.size());
        return word;
    }

    std::string_view takeThrough(char last) {
        const std::string_view text = rest_.substr(0, rest_.find(last));
        if (text.size() == rest_.size())
            fail("the file is cut short");
        rest_.remove_prefix(text.size() + 1);
        return text;
    }

    /// An array is `*count { a: number, number }`.
    Value takeValue(std::string_view word) {
        if (word.empty() && skip('"'))
            return {'S', takeThrough('"')};
        if (!word.starts_with('*'))
            return {Value::word, word};
        const std::string_view block = takeThrough('}');
        return {Value::words, block.substr(std::min(block.size() - 1, block.find(':')) + 1)};
    }

    std::string_view file_;
    std::string_view rest_;
};

} // namespace

double Value::number() const {
    switch (type) {
        case 'D': return load<double>(data);
        case 'F': return load<float>(data);
        case word: return parse<double>(data);
        default: return static_cast<double>(integer());
    }
}

int64_t Value::integer() const {
    switch (type) {
        case 'L': return load<int64_t>(data);
        case 'I': return load<int32_t>(data);
        case 'Y': return load<int16_t>(data);
        case 'C': return load<uint8_t>(data);
        case word: return data.starts_with('-') ? parse<int64_t>(data) : static_cast<int64_t>(parse<uint64_t>(data));
        default: return 0;
    }
}

std::vector<double> Value::numbers() const {
    return elementsOf<double>(*this);
}

std::vector<int32_t> Value::integers() const {
    return elementsOf<int32_t>(*this);
}

const Record& Record::operator[](std::string_view child) const {
    static const Record none;
    const auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? none : *found;
}

bool isBinary(std::string_view file) {
    return file.starts_with(binaryMagic);
}

uint32_t versionOf(std::string_view file) {
    constexpr std::string_view key = "FBXVersion:";
    if (isBinary(file))
        return load<uint32_t>(file, versionPlace);
    const size_t place = file.find(key);
    return place == std::string_view::npos ? 0 : parse<uint32_t>(trimmed(file.substr(place + key.size())));
}

Record readRecords(std::string_view file) {
    Record top;
    if (!isBinary(file))
        TextReader(file).readChildren(top, 0);
    else if (load<uint8_t>(file, byteOrderPlace) == 1)
        throw Error("it is a big-endian FBX file, which cannot be read; export it again on a PC");
    else
        BinaryReader(file).readChildren(top, file.size(), 0);
    return top;
}

} // namespace scene::fbx
