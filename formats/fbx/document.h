#pragma once

#include "formats/fbx/records.h"
#include "libscene/base/math.h"

#include <string>
#include <unordered_map>

// The objects of an FBX file, and their connections.
namespace scene::fbx {

/// A property's values follow its name, two types and its flags.
inline constexpr size_t firstValue = 4;

Vec3 vectorOf(const Record& property);
/// With the quotes and line ends that text files, and 3ds Max in any file, write as entities.
std::string unescaped(std::string_view text);

/// Whose habits a file follows where the format leaves room. Our own files follow Blender's.
enum class Dialect : uint8_t { autodesk, blender, unknown };

class Object {
public:
    Object(const Record& own, const Record& defaults) : record(own), defaults_(defaults) {}

    std::string name() const;
    /// Its class, or its subclass: "Deformer" or "Skin".
    bool is(std::string_view kind) const { return record.name == kind || record.value(2).text() == kind; }

    /// A property: its own, or else the file's default for its class.
    double number(std::string_view property, double otherwise = 0) const;
    Vec3 vector(std::string_view property, const Vec3& otherwise = Vec3(0)) const;
    std::string_view text(std::string_view property) const;
    /// Whether it has the property itself, and not from the defaults.
    bool states(std::string_view property) const;
    const std::vector<Record>& properties() const { return record["Properties70"].children; }

    /// The objects of one class or subclass that are connected to this as a whole, in order.
    std::vector<const Object*> parts(std::string_view kind) const;
    /// The first object that is connected to a property, or null.
    const Object* linked(std::string_view property) const;

    struct Link {
        const Object* object;
        /// Empty for a connection to the whole object.
        std::string_view property;
    };

    const Record& record;
    /// What is connected to this, in order.
    std::vector<Link> links;
    /// The properties that this is connected to.
    std::vector<Link> targets;

private:
    const Record* find(std::string_view property) const;

    const Record& defaults_;
};

class Document {
public:
    /// `file` must outlive this. Throws Error if it is damaged, or older than FBX 2011.
    explicit Document(std::string_view file);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;
    ~Document() = default;

    /// What the scene's roots are connected to.
    const Object& root() const { return objects_.at(0); }
    Object settings() const { return {top_["GlobalSettings"], top_["GlobalSettings"]}; }
    /// The program that made the file. Empty if it does not say.
    std::string_view application() const;
    Dialect dialect() const;
    /// Every object of one class or subclass, in the file's order.
    std::vector<const Object*> all(std::string_view kind) const;

private:
    Record top_;
    std::unordered_map<int64_t, Object> objects_;
};

} // namespace scene::fbx
