#pragma once

#include "formats/gltf/validate/codes.h"
#include "libscene/base/json.h"
#include "libscene/core/gltf/kinds.h"

namespace scene::gltf::rules {

/// Adds issues about one place in a file.
class Reporter {
public:
    Reporter(Issues& issues, std::string pointer) : issues_(issues), pointer_(std::move(pointer)) {}

    template <class... Args>
    void report(IssueCode code, const Args&... args) const {
        add(code, fmt::make_format_args(args...));
    }

private:
    void add(IssueCode code, fmt::format_args args) const;

    Issues& issues_;
    std::string pointer_;
};

/// A value that knows the way to itself, so that its pointer is spelt out only for a fault. The value may be missing,
/// or of any type. A cursor must not outlive the one that it came from.
class Cursor {
public:
    Cursor(const Json& object, Address address, Issues& issues) : json_(object), issues_(issues), address_(address) {}

    const Json& operator*() const { return json_; }
    const Json* operator->() const { return &json_; }
    explicit operator bool() const { return static_cast<bool>(json_); }
    Cursor operator[](std::string_view name) const { return {*this, json_[name], name, 0}; }
    /// The value's name in its object, or its place in its array.
    std::string_view key() const { return key_; }
    uint32_t index() const { return parent_ != nullptr ? index_ : address_.index; }

    template <class Visit>
    void forEachMember(const Visit& visit) const {
        if (json_.isObject())
            for (const Json& member : json_)
                visit(Cursor(*this, member, member.key(), 0));
    }
    template <class Visit>
    void forEachElement(const Visit& visit) const {
        uint32_t index = 0;
        if (json_.isArray())
            for (const Json& element : json_)
                visit(Cursor(*this, element, {}, index++));
    }

    std::string pointer() const;
    /// The value's text, shortened for a message.
    std::string excerpt() const;

    template <class... Args>
    void report(IssueCode code, const Args&... args) const {
        Reporter(issues_, pointer()).report(code, args...);
    }

private:
    Cursor(const Cursor& parent, const Json& json, std::string_view key, uint32_t index)
        : json_(json), issues_(parent.issues_), parent_(&parent), key_(key), index_(index) {}

    const Json& json_;
    Issues& issues_;
    Address address_;
    const Cursor* parent_ = nullptr;
    /// Without data for an array's element.
    std::string_view key_;
    uint32_t index_ = 0;
};

/// The value, if it is a whole number that is not negative. Huge ones come back as 2^53.
std::optional<size_t> wholeNumber(const Json& value);

inline double numberOr(const Json& value, double fallback) {
    return value.isNumber() ? value.number() : fallback;
}

/// Zero unless it is an array.
inline size_t lengthOf(const Json& value) {
    return value.isArray() ? value.size() : 0;
}

/// Whether the value is an array of just so many numbers, which then fill `out`.
bool readNumbers(const Json& value, std::span<double> out);

} // namespace scene::gltf::rules
