#include "formats/assimp/import.h"

#include "formats/assimp/conversion.h"
#include "formats/assimp/files.h"
#include "formats/assimp/skin.h"
#include "formats/conventions/axes.h"
#include "formats/io/lines.h"
#include "formats/process/serve.h"

#include <assimp/Importer.hpp>
#include <assimp/config.h>

#include <algorithm>

namespace scene::assimp {
namespace {

Frame frameOf(bool isZUp, const ReadOptions& options, Notes& notes) {
    if (isZUp && options.up)
        notes.add(Code::noEffect, "the file states its up axis, so --input-up is ignored");
    const double units = options.units.value_or(1);
    if (!(units > 0) || !std::isfinite(units))
        throw Error("its unit of {} m is not a positive length", units);
    return {yUpFrom(isZUp ? 'z' : options.up.value_or('y')), units, units};
}

void checkIndices(const aiScene& from) {
    for (const aiMesh* mesh : std::span(from.mMeshes, from.mNumMeshes))
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces))
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices))
                if (index >= mesh->mNumVertices)
                    throw Error("a face uses vertex {}, but there are only {}", index, mesh->mNumVertices);
}

const aiScene& checked(const aiScene* result, const Assimp::Importer& importer) {
    if (result && result->mRootNode)
        return *result;
    std::string reason(trimmed(importer.GetErrorString()));
    std::ranges::replace(reason, '\n', ' ');
    if (reason == std::bad_alloc().what())
        throw std::bad_alloc();
    throw Error("Assimp cannot read it: {:.200}", reason.empty() ? "it holds no scene" : reason);
}

} // namespace

Scene importScene(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    const bool isZUp = options.format == "3ds" || options.format == "dxf";
    const Locator locator(path, options.access);
    const std::string stem = path == "-" ? "" : path.stem().string();
    const std::string name = fmt::format("{}.{}", safeFileName(stem), options.format);

    Assimp::Importer importer;
    // Most importers copy the whole file, after which we hardly look at it.
    const auto release = [&] { process::releasePages(asText(bytes)); };
    importer.SetIOHandler(new Files(name, {bytes, release}, locator, notes));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene& from = checked(importer.ReadFile(name, 0), importer);

    Conversion conversion{from, isZUp, stem, locator, notes, frameOf(isZUp, options, notes)};
    checkIndices(from);

    convertHierarchy(conversion);
    convertMeshes(conversion);
    convertAnimations(conversion);
    joinSkeletons(conversion.scene, stem);
    convertCamerasAndLights(conversion);
    return std::move(conversion.scene);
}

} // namespace scene::assimp
