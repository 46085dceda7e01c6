#pragma once

#include "formats/io/descriptor.h"
#include "formats/io/file.h"

#include <pugixml.hpp>

#include <map>
#include <unordered_map>

// The ZIP container. All throw Error with the cause.
namespace scene::threemf {

class Package {
public:
    explicit Package(const Bytes& bytes);

    bool has(std::string_view name) const { return find(name) != nullptr; }
    /// The content of the part at an absolute, percent-encoded name in any letter case.
    std::string part(std::string_view name) const;

private:
    /// Where a part's entry lies in the archive's directory, and its number there.
    using Place = std::pair<uint64_t, uint64_t>;

    const Place* find(std::string_view name) const;

    size_t size_;
    Descriptor file_;
    std::unique_ptr<void, int (*)(void*)> archive_;
    /// By their names in lower case.
    std::unordered_map<std::string, Place> places_;
};

/// A part's XML, parsed where it lies.
class Document {
public:
    Document(const Package& package, std::string_view name);
    pugi::xml_node root() const { return xml_.document_element(); }

private:
    std::string text_;
    pugi::xml_document xml_;
};

/// `parts` go by their names, without a leading slash.
Bytes pack(const std::map<std::string, Bytes>& parts);

} // namespace scene::threemf
