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

template <void (*write)(const Scene&, const Path&, Transaction&, Notes&)>
void withoutOptions(const Scene& scene, const Path& path, const WriteOptions& /*options*/, Transaction& files,
                    Notes& notes) {
    write(scene, path, files, notes);
}

/// The helper programs, and the reader and the writer that run one.
constexpr const char *assimp = "scene-assimp", *dae = "scene-dae", *fbx = "scene-fbx", *ifc = "scene-ifc",
                     *obj = "scene-obj", *threemf = "scene-3mf";

template <const char* const& helper>
Scene readBy(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    return process::read(helper, bytes, path, options, notes);
}

template <const char* const& helper>
void writeBy(const Scene& scene, const Path& path, const WriteOptions& options, Transaction& files, Notes& notes) {
    process::write(helper, scene, path, options, files, notes);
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
    Format{"glb", gltf::read, withoutOptions<gltf::writeGlb>},
    Format{"gltf", gltf::read, withoutOptions<gltf::writeGltf>},
    Format{"fbx", readBy<fbx>, writeBy<fbx>},
    Format{"obj", readBy<obj>, writeBy<obj>},
    Format{"dae", readBy<dae>, writeBy<dae>},
    Format{"ply", ply::read, ply::write},
    Format{"stl", stl::read, stl::write},
    Format{"3mf", readBy<threemf>, writeBy<threemf>},
    Format{"3ds", readBy<assimp>},
    Format{"dxf", readBy<assimp>, nullptr, false},
    Format{"ifc", readBy<ifc>},
    Format{"off", readBy<assimp>, nullptr, false},
    Format{"x", readBy<assimp>, nullptr, false},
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
