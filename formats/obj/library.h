#pragma once

#include "formats/obj/meaning.h"
#include "libscene/base/error.h"

#include <set>

namespace scene::obj {

/// The materials of a file's MTL libraries. Each is added to the scene when it is first asked for.
class Library {
public:
    /// `scene` and `notes` must outlive this. `stem` is the OBJ file's name, and `heading` its first line.
    Library(Scene& scene, Locator locator, std::string stem, std::string_view heading, Notes& notes);

    /// Reads the files of one `mtllib` statement. One that cannot be read is a note.
    void read(std::string_view names);
    /// The text of one of them. `file` is for notes.
    void readMaterials(std::string_view file, std::string_view text);
    /// The name of the material that was defined last. Empty if there is none.
    const std::string& last() const { return last_; }

    /// A plain one for a name that is empty or not defined.
    MaterialId material(const std::string& name, bool hasVertexColors);
    /// Names those that were asked for and are not defined.
    void noteUndefined();

private:
    /// Returns why it cannot be read, the first time.
    std::optional<Error> readOnce(const std::string& name);

    struct Entry {
        Statements statements;
        MaterialId id;
    };

    Scene& scene_;
    Locator locator_;
    std::string stem_;
    double smoothest_;
    Notes& notes_;
    phong::Images images_;
    std::map<std::string, Entry> entries_;
    std::set<std::string> opened_;
    std::string last_;
    std::vector<std::string> undefined_;
};

} // namespace scene::obj
