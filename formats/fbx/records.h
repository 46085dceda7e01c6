#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// The syntax of FBX, binary or text: a tree of named records with values. It views the file, which must outlive it.
namespace scene::fbx {

/// A number, a string or an array, decoded when asked for. One that is asked for as another kind is zero or empty.
struct Value {
    /// The binary format's letter. In a text file, `word` or `words`, or 'S' for a string.
    char type = 0;
    std::string_view data;

    static constexpr char word = '#';
    static constexpr char words = '*';

    double number() const;
    int64_t integer() const;
    std::string_view text() const { return type == 'S' ? data : ""; }
    /// Throws Error if the array is damaged, or expands past the limit.
    std::vector<double> numbers() const;
    std::vector<int32_t> integers() const;
};

struct Record {
    std::string_view name;
    std::vector<Value> values;
    std::vector<Record> children;

    /// The first child of that name, or an empty record.
    const Record& operator[](std::string_view child) const;
    /// An empty value past the last.
    Value value(size_t index = 0) const { return index < values.size() ? values[index] : Value(); }
};

bool isBinary(std::string_view file);
/// The format's version, such as 7400. Zero if the file states none.
uint32_t versionOf(std::string_view file);

/// A record that holds the file's top-level ones. Throws Error, with the byte or the line, if the file is damaged.
Record readRecords(std::string_view file);

} // namespace scene::fbx
