#pragma once

#include "libscene/core/gltf/kinds.h"

// The JSON schema of glTF and of the extensions that are checked, as a table.
namespace scene::gltf::rules {

struct Shape;

/// What one property may hold.
struct Property {
    enum Type : uint8_t { anything, boolean, integer, number, text, index, object };
    /// A table is an array whose objects are checked apart, as objects of the kind `target`.
    enum Form : uint8_t { single, list, dictionary, listOfDictionaries, table };

    std::string_view name;
    Type type = anything;
    Form form = single;
    bool isRequired = false;
    /// A property that must stand beside this one.
    std::string_view companion;

    double least = -infinity;
    double most = infinity;
    bool excludesLeast = false;
    /// The values that are known, with spaces between them. Empty for any.
    std::string_view words;
    /// Of a list. Zero for any but none.
    size_t length = 0;
    /// What an index points into. The root stands for something that another rule resolves.
    Kind target = Kind::root;
    std::string_view shapeName;
    const Shape* shape = nullptr;

    Property required() const { return with(&Property::isRequired, true); }
    Property beside(std::string_view other) const { return with(&Property::companion, other); }
    Property from(double value) const { return with(&Property::least, value); }
    Property above(double value) const { return from(value).with(&Property::excludesLeast, true); }
    Property to(double value) const { return with(&Property::most, value); }
    Property among(std::string_view known) const { return with(&Property::words, known); }
    Property as(Form wanted) const { return with(&Property::form, wanted); }
    Property times(size_t count) const { return as(list).with(&Property::length, count); }

private:
    template <class T>
    Property with(T Property::* member, T value) const {
        Property changed = *this;
        changed.*member = value;
        return changed;
    }
};

/// A kind of object. Each may also hold extras and extensions.
struct Shape {
    /// For an extension's object, the extension's name.
    std::string_view name;
    std::vector<Property> properties;
    /// For an extension's object, the shapes that it extends, with spaces between them.
    std::string_view extends;
};

/// The shape of a kind's objects. Null if they are not checked.
const Shape* shapeOf(Kind kind);
/// Null if the extension does not extend that shape.
const Shape* extensionShape(std::string_view extension, const Shape& owner);
bool isCheckedExtension(std::string_view extension);

/// Whether `word` is one of the `words` between spaces.
bool isAmong(std::string_view word, std::string_view words);

} // namespace scene::gltf::rules
