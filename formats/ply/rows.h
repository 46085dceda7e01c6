#pragma once

#include "formats/io/lines.h"

#include <optional>

// The layout of a PLY file, and its numbers. All throw Error if it is malformed or cut short.
namespace scene::ply {

enum class Type : uint8_t { i8, u8, i16, u16, i32, u32, f32, f64 };

struct Field {
    std::string_view name;
    Type type = Type::f32;
    /// Set for a list.
    std::optional<Type> countType;
};

struct Element {
    std::string_view name;
    /// No more than the file has bytes.
    size_t count = 0;
    std::vector<Field> fields;
};

class Rows {
public:
    /// Reads the header. `content` must outlive this.
    explicit Rows(std::string_view content);

    const std::vector<Element>& elements() const { return elements_; }
    /// The files that `comment TextureFile` lines name.
    const std::vector<std::string>& textures() const { return textures_; }

    void startRow();
    double number(Type type);
    /// Reads a whole list into `values`.
    void list(const Field& field, std::vector<double>& values);

private:
    void addElement(std::string_view words, size_t fileSize);
    template <class T>
    double binary();

    Lines lines_;
    bool text_ = true;
    bool bigEndian_ = false;
    /// What is left of the row of text, or of all the binary data.
    std::string_view rest_;
    std::vector<Element> elements_;
    std::vector<std::string> textures_;
};

} // namespace scene::ply
