#pragma once

#include "libscene/base/error.h"

#include <cstdint>
#include <iterator>
#include <span>
#include <unordered_map>

// The records of a STEP physical file (ISO 10303-21). Their attributes are parsed where they lie, when asked for.
namespace scene::ifc {

/// A record that is damaged or of a kind that is not read. What is made of other records does not suffer.
class BadRecord : public Error {
public:
    using Error::Error;
};

class StepFile;

/// An attribute: unset, a plain value, a list, a typed value, or the record that a reference leads to. The last three
/// have members. A value counts the references that led to it and throws Error past a limit, which bounds every
/// recursion over records. Asking for what it is not throws BadRecord.
class Value {
public:
    struct Iterator;

    Value() = default;
    explicit operator bool() const { return file_ != nullptr; }
    /// A record's number, and 0 for other values.
    uint64_t id() const { return type_.empty() ? 0 : id_; }
    /// As the file spells it. Empty for a list or a plain value.
    std::string_view type() const { return type_; }
    /// These ignore the letter case. `says` is for strings and enumerations.
    bool is(std::string_view type) const { return type_.size() == type.size() && isKindOf(type); }
    bool isKindOf(std::string_view prefix) const;
    bool says(std::string_view word) const;
    /// Whether its first member is a string, as a GlobalId is.
    bool startsWithGlobalId() const { return nested_ && text_.starts_with('\''); }
    bool hasMembers() const { return nested_; }

    /// Unset past the last member. It takes time for the text up to there.
    Value operator[](size_t index) const;
    Iterator begin() const;
    std::default_sentinel_t end() const { return {}; }
    std::vector<Value> members() const;

    double number() const;
    double numberOr(double fallback) const { return *this ? number() : fallback; }
    /// From a number that counts from 1 to one below `count` that counts from 0.
    size_t index(size_t count) const;
    /// In UTF-8. Empty if it is no string.
    std::string string() const;

    /// `other`, counted as if this referred to it.
    Value follow(Value other) const {
        other.depth_ = depth_ + 1;
        return other;
    }
    /// Throws BadRecord, naming the record.
    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void failAsUnknown() const;

private:
    friend class StepFile;
    Value member(std::string_view token) const;

    const StepFile* file_ = nullptr;
    std::string_view type_;
    /// Without the brackets.
    std::string_view text_;
    /// Of the record that it is, or is in.
    uint64_t id_ = 0;
    uint32_t depth_ = 0;
    bool nested_ = false;
};

struct Value::Iterator {
    Value list;
    std::string_view token, rest;
    Value operator*() const { return list.member(token); }
    void operator++();
    bool operator==(std::default_sentinel_t /*end*/) const { return token.empty(); }
};

class StepFile {
public:
    /// `text` must outlive this. Throws Error with the cause.
    explicit StepFile(std::string_view text);
    StepFile(const StepFile&) = delete;
    StepFile& operator=(const StepFile&) = delete;

    /// In the order of their numbers.
    std::span<const Value> records() const { return records_; }
    /// Unset if there is none.
    Value record(uint64_t id) const;

private:
    std::vector<Value> records_;
};

/// From the number of a record to one that a relationship gives it.
class Relation {
public:
    /// The first stays.
    void add(const Value& from, const Value& to) { values_.emplace(from.id(), to); }
    Value operator[](const Value& from) const {
        const auto found = values_.find(from.id());
        return found == values_.end() || from.id() == 0 ? Value() : found->second;
    }

private:
    std::unordered_map<uint64_t, Value> values_;
};

} // namespace scene::ifc
