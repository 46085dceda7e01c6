#include "formats/formats.h"

#include "formats/gltf/gltf.h"
#include "formats/hoverware/hoverware.h"
#include "formats/map/grid.h"
#include "formats/ply/ply.h"
#include "formats/process/call.h"
#include "formats/stl/stl.h"

#include <algorithm>
#include <array>

namespace scene {
namespace {

using Reader = Scene (*)(const Bytes&, const Path&, const ReadOptions&, Notes&);
using Writer = void (*)(const Scene&, const Path&, const WriteOptions&, Transaction&, Notes&);

void writeGlb(const Scene& scene, const Path& path, const WriteOptions& /*options*/, Transaction& files, Notes& notes) {
    gltf::writeGlb(scene, path, files, notes);
}

void writeGltf(const Scene& scene, const Path& path, const WriteOptions& /*options*/, Transaction& files,
               Notes& notes) {
    gltf::writeGltf(scene, path, files, notes);
}

Scene readByAssimp(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    return process::read("scene-assimp", bytes, path, options, notes);
}

void writeObj(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes) {
    process::write("scene-obj", scene, path, options, files, notes);
}

Scene readObj(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    return process::read("scene-obj", bytes, path, options, notes);
}

Scene readIfc(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    return process::read("scene-ifc", bytes, path, options, notes);
}

Scene readFbx(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    return process::read("scene-fbx", bytes, path, options, notes);
}

void writeFbx(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes) {
    process::write("scene-fbx", scene, path, options, files, notes);
}

Scene read3mf(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    return process::read("scene-3mf", bytes, path, options, notes);
}

void write3mf(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes) {
    process::write("scene-3mf", scene, path, options, files, notes);
}

Scene readDae(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    return process::read("scene-dae", bytes, path, options, notes);
}

void writeDae(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes) {
    process::write("scene-dae", scene, path, options, files, notes);
}

struct Format {
    std::string_view extension;
    Reader read = nullptr;
    Writer write = nullptr;
    /// False where a file with this extension is often something else than a scene, such as a texture.
    bool searched = true;
};

// clang-format off
constexpr std::array formats{
    Format{"glb", gltf::read, writeGlb},
    Format{"gltf", gltf::read, writeGltf},
    Format{"fbx", readFbx, writeFbx},
    Format{"obj", readObj, writeObj},
    Format{"dae", readDae, writeDae},
    Format{"ply", ply::read, ply::write},
    Format{"stl", stl::read, stl::write},
    Format{"3mf", read3mf, write3mf},
    Format{"3ds", readByAssimp},
    Format{"dxf", readByAssimp, nullptr, false},
    Format{"ifc", readIfc},
    Format{"off", readByAssimp, nullptr, false},
    Format{"x", readByAssimp, nullptr, false},
    Format{"hw", hoverware::read},
    Format{"asc", map::readGridScene, nullptr, false},
    Format{"tif", map::readGridScene, nullptr, false},
    Format{"tiff", map::readGridScene, nullptr, false},
    Format{"png", map::readGridScene, nullptr, false},
};
// clang-format on

/// In lower case and without a dot. Empty if nothing names a format.
std::string formatName(const std::string& stated, const Path& path) {
    const std::string name = stated.empty() ? lowerExtension(path) : toLower(stated);
    return name.starts_with('.') ? name.substr(1) : name;
}

const Format* findFormat(std::string_view name) {
    const auto* found = std::ranges::find(formats, name, &Format::extension);
    return found == formats.end() ? nullptr : found;
}

/// The formats that have a reader, or a writer.
template <class Function>
std::string formatsWith(Function Format::* function) {
    std::string list;
    for (const Format& format : formats)
        if (format.*function)
            list += fmt::format("{}{}", list.empty() ? "" : ", ", format.extension);
    return list;
}

} // namespace

Scene readScene(const Path& path, const ReadOptions& options, Notes& notes) {
    const Bytes bytes = readFile(path);
    if (bytes.empty())
        throw Error("the input is empty");
    if (readsAsGltf(bytes, path, options.format))
        return gltf::read(bytes, path, options, notes);
    ReadOptions resolved = options;
    resolved.format = formatName(options.format, path);
    const Format* format = findFormat(resolved.format);
    if (resolved.format.empty())
        throw Error("not glTF or GLB; name the format with --input-format: {}", formatsWith(&Format::read));
    if (!format)
        throw Error("unknown format '{}'; --input-format takes {}", resolved.format, formatsWith(&Format::read));
    return format->read(bytes, path, resolved, notes);
}

void writeScene(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes) {
    const std::string name = formatName(options.format, path);
    const Format* format = findFormat(name.empty() ? "glb" : name);
    if (!format || !format->write)
        throw Error("cannot write the format '{}'; --format takes {}", name, formatsWith(&Format::write));
    format->write(scene, path, {std::string(format->extension)}, files, notes);
}

bool readsAsGltf(const Bytes& bytes, const Path& path, const std::string& format) {
    const Format* named = findFormat(formatName(format, path));
    if (named != nullptr && named->read == gltf::read)
        return true;
    // The free header of a binary STL file may start with a brace, so only a GLB overrules a known extension.
    return format.empty() && (named != nullptr ? asText(bytes).starts_with("glTF\x02") : gltf::recognises(bytes));
}

bool isSceneFile(const Path& path) {
    const Format* format = findFormat(formatName({}, path));
    return format != nullptr && format->searched;
}

} // namespace scene
