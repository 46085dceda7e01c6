// The other scene formats that we read ourselves.

#include "formats/dae/dae.h"
#include "formats/fbx/fbx.h"
#include "formats/hoverware/hoverware.h"
#include "formats/ifc/ifc.h"
#include "formats/obj/library.h"
#include "formats/obj/obj.h"
#include "formats/ply/ply.h"
#include "formats/stl/stl.h"
#include "formats/threemf/package.h"
#include "formats/threemf/threemf.h"
#include "tests/fuzz/fuzzer.h"

namespace scene::fuzz {
namespace {

/// From the root model, a zero byte and one other part. In a real package, checksums would stop every change.
Bytes packaged(const Bytes& parts) {
    const auto [model, other] = splitAtZero(parts);
    const std::string relationships = R"(<Relationships><Relationship Target="/m" Type="/3dmodel"/></Relationships>)";
    return threemf::pack({{"_rels/.rels", Bytes::owning(relationships)}, {"m", model}, {"other", other}});
}

Scene readObj(const Bytes& file, const Path& path, const ReadOptions& options, Notes& notes) {
    return obj::sceneOf(obj::readStatements(asText(file), [](std::string_view /*part*/) {}), path, options, notes);
}

void readLibrary(const Bytes& file) {
    Scene scene = emptyScene();
    Notes notes;
    obj::Library library(scene, Locator(inputPath(), confined().access), "", "", notes);
    library.readMaterials("", asText(file));
    library.material(library.last(), false);
}

} // namespace

void parse(std::string_view format, const Bytes& file) {
    const auto import = [](auto read, const Bytes& bytes) {
        Notes notes;
        writeAndReread(read(bytes, inputPath(), confined(), notes));
    };
    if (format == "hw")
        import(hoverware::read, file);
    else if (format == "ifc")
        import(ifc::read, file);
    else if (format == "ply")
        import(ply::read, file);
    else if (format == "3mf")
        import(threemf::read, file);
    else if (format == "model")
        import(threemf::read, packaged(file));
    else if (format == "dae")
        import(dae::read, file);
    else if (format == "fbx")
        import(fbx::read, file);
    else if (format == "obj")
        import(readObj, file);
    else if (format == "mtl")
        readLibrary(file);
    else if (format == "stl")
        import(stl::read, file);
}

} // namespace scene::fuzz
