#pragma once

#include "formats/io/options.h"

#include <pugixml.hpp>

#include <map>
#include <unordered_map>

// The XML of a file: its elements by id, its arrays and its units. All of it is safe to read from several threads.
namespace scene::dae {

using Element = pugi::xml_node;

inline bool is(Element element, std::string_view kind) {
    return element.name() == kind;
}

inline std::string_view attributeOf(Element element, const char* name) {
    return element.attribute(name).value();
}

/// Without its #, which may be missing.
inline std::string_view idIn(std::string_view url) {
    return url.substr(url.starts_with('#') ? 1 : 0);
}
/// Its name, or else its id or its sid.
std::string nameOf(Element element);
/// Without the space around it.
std::string_view textOf(Element element);
/// An <input> of `parent`, or none.
Element inputOf(Element parent, const char* semantic);
/// The first element of this kind in any profile's <technique> under `owner` or its <extra>.
Element extraOf(Element owner, const char* kind);
/// Whether an element says 1 or true.
bool isOn(Element flag);

/// Calls `visit` for `top` and each element below it, in the order of the file, and leaves out what lies below an
/// element for which it returns false.
void walk(Element top, const std::function<bool(Element)>& visit);

/// How a part of the file becomes metres and Y-up. It goes into vertices and transforms, so it needs no node.
struct Space {
    Mat3 axes{1};
    double units = 1;

    Mat4 sceneFromFile() const { return {axes * units}; }
    /// A transform between two of the file's spaces, as one between the scene's.
    Mat4 converted(const Mat4& matrix) const;
};

/// The values of a <source>, without those that its accessor passes over.
template <class T>
struct Source {
    size_t width = 1;
    std::vector<T> values;

    size_t size() const { return values.size() / width; }
    const T* operator[](size_t index) const { return &values[index * width]; }
};

/// From 16 numbers in rows.
Mat4 matrixOf(const double* rows);

class Document {
public:
    Document(Bytes bytes, const ReadOptions& options, Notes& notes);

    Element root() const { return xml_.document_element(); }
    /// Whether the name of the program that wrote the file contains `word`.
    bool isFrom(std::string_view word) const { return tool_.find(word) != std::string::npos; }
    /// Such as 2.79. Zero for a file from another program.
    double blenderVersion() const;
    /// The elements of one kind in all libraries of one kind.
    std::vector<Element> all(const char* library, const char* kind) const;

    /// The elements with the id in `url`, whose # may be missing. Real files repeat ids.
    std::span<const Element> withId(std::string_view url) const;
    /// The first of them that is of this kind and not empty, or else the last of this kind, or none.
    Element find(std::string_view url, std::string_view kind) const;
    /// What an attribute of `user` refers to. Throws Error if there is no such element.
    Element follow(Element user, const char* attribute, std::string_view kind) const;

    /// Whether an instance of a geometry, a node or the like refers to one that this file should have, but lacks.
    bool dangles(Element instance) const;

    /// The space of an element's own <asset>, where that differs from the space `around` it.
    Space spaceOf(Element element, Space around) const;
    /// The space of an element in a library.
    Space spaceOf(Element element) const;

    /// The numbers in an element's text. They need not be finite.
    std::vector<double> numbers(Element element) const;
    /// -1 becomes UINT32_MAX.
    std::vector<uint32_t> indices(Element element) const;
    /// `otherwise` for a missing or empty element. Throws Error if it is not finite.
    double number(Element element, double otherwise) const;
    double number(Element element, const char* attribute, double otherwise) const;
    /// The source of an <input>. Empty for none.
    Source<double> numberSource(Element input) const;
    Source<std::string_view> nameSource(Element input) const;
    Element sourceOf(Element input) const;

    /// An Error that starts with the element's line.
    template <class... Args>
    Error error(Element place, fmt::format_string<Args...> format, Args&&... args) const {
        return Error(At("line {}", lineAt(place.offset_debug())), "{}",
                     fmt::format(format, std::forward<Args>(args)...));
    }

private:
    size_t lineAt(ptrdiff_t offset) const;
    Element arrayOf(Element source) const;

    Bytes bytes_;
    pugi::xml_document xml_;
    std::string tool_;
    Space space_;
    std::unordered_map<std::string_view, std::vector<Element>> byId_;
    /// By their parent and their id.
    std::map<std::pair<Element, std::string_view>, Element> sources_;
};

} // namespace scene::dae
