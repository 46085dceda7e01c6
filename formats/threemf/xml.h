#pragma once

#include "libscene/base/error.h"

#include <pugixml.hpp>

#include <charconv>
#include <cmath>
#include <cstring>

// A file may give its namespaces any prefixes, so these go by local names.
namespace scene::threemf {

inline std::string_view localName(const char* name) {
    const char* colon = std::strchr(name, ':');
    return colon ? colon + 1 : name;
}

inline pugi::xml_node childNamed(pugi::xml_node parent, std::string_view name) {
    return parent.find_child([&](pugi::xml_node child) { return localName(child.name()) == name; });
}

inline pugi::xml_attribute attributeNamed(pugi::xml_node element, std::string_view name) {
    return element.find_attribute([&](pugi::xml_attribute each) { return localName(each.name()) == name; });
}

/// Removes the first number from `text`. Throws Error, naming `element`, if there is none or it is not finite.
template <class Number>
Number takeNumber(std::string_view& text, pugi::xml_node element) {
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    Number number{};
    const auto parsed = std::from_chars(text.begin(), text.end(), number);
    if (parsed.ec != std::errc() || (parsed.ptr != text.end() && *parsed.ptr != ' ') || !std::isfinite(number))
        throw Error("<{}> has '{}' where a number belongs", element.name(), text.substr(0, 40));
    text = {parsed.ptr, text.end()};
    return number;
}

template <class Number>
Number numberOf(pugi::xml_node element, const char* attribute) {
    std::string_view text = element.attribute(attribute).value();
    return takeNumber<Number>(text, element);
}

template <class Number>
std::vector<Number> numbersOf(pugi::xml_node element, const char* attribute) {
    std::vector<Number> numbers;
    for (std::string_view text = element.attribute(attribute).value(); text.find_first_not_of(' ') != text.npos;)
        numbers.push_back(takeNumber<Number>(text, element));
    return numbers;
}

/// Throws Error if there is no such entry.
template <class T>
const T& entry(const std::vector<T>& values, uint32_t index, std::string_view what) {
    if (index >= values.size())
        throw Error("it uses {} {}, but there are only {}", what, index, values.size());
    return values[index];
}

} // namespace scene::threemf
