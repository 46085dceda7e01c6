#include "formats/assimp/import.h"

#include "formats/assimp/conversion.h"
#include "formats/assimp/files.h"
#include "formats/assimp/skin.h"
#include "formats/common/axes.h"
#include "formats/common/lines.h"
#include "formats/helper/serve.h"

#include <assimp/Importer.hpp>
#include <assimp/config.h>

#include <algorithm>

namespace scene::assimp {
namespace {

Source inspect(const Bytes& bytes, std::string_view format) {
    if (format == "stl")
        return inspectStl(bytes);
    // These are Z-up by definition, and Assimp turns its root accordingly.
    if (format == "3ds" || format == "dxf")
        return {.bytes = bytes, .axes = yUpFrom('z'), .replacesRoot = true};
    return {.bytes = bytes};
}

Frame frameOf(const Source& source, const ReadOptions& options, Notes& notes) {
    if (source.axes && options.up)
        notes.emplace_back("the file states its up axis, so --input-up is ignored");
    const double units = options.units.value_or(1);
    if (!(units > 0) || !std::isfinite(units))
        throw Error("its unit of {} m is not a positive length", units);
    return {source.axes.value_or(yUpFrom(options.up.value_or('y'))), units, units};
}

void checkIndices(const aiScene& from) {
    for (const aiMesh* mesh : std::span(from.mMeshes, from.mNumMeshes))
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces))
            for (const unsigned index : std::span(face.mIndices, face.mNumIndices))
                if (index >= mesh->mNumVertices)
                    throw Error("a face uses vertex {}, but there are only {}", index, mesh->mNumVertices);
}

/// Replaces the stand-ins of a node's meshes, and returns the offset that it took off their positions.
Vec3 restorePositions(const aiScene& from, const aiNode& node, const std::vector<Vec3>& positions) {
    const auto forEachVertex = [&](const auto& action) {
        for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
            for (aiVector3D& vertex : std::span(from.mMeshes[mesh]->mVertices, from.mMeshes[mesh]->mNumVertices))
                action(vertex, positions.at(static_cast<size_t>(indexBehind(vectorOf(vertex)))));
    };
    Box box;
    forEachVertex([&](const aiVector3D& /*vertex*/, const Vec3& position) { box.add(position); });
    const Vec3 offset = offsetFor(box);
    forEachVertex([&](aiVector3D& vertex, const Vec3& position) {
        const Vec3f near(position - offset);
        vertex = {near.x, near.y, near.z};
    });
    return offset;
}

/// A file with stand-ins has a root, its children and no shared meshes.
void restorePositions(Conversion& conversion) {
    const aiNode& top = *conversion.from.mRootNode;
    conversion.offsets[&top] = restorePositions(conversion.from, top, conversion.source.positions);
    for (const aiNode* child : std::span(top.mChildren, top.mNumChildren))
        conversion.offsets[child] = restorePositions(conversion.from, *child, conversion.source.positions);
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
    Source source = inspect(bytes, options.format);
    if (source.bytes.empty())
        return emptyScene();
    const Locator locator(path, options.access);
    const std::string stem = path == "-" ? "" : path.stem().string();
    const std::string name = fmt::format("{}.{}", safeFileName(stem), options.format);

    Assimp::Importer importer;
    // Most importers copy the whole file, after which we hardly look at it.
    const auto release = [&] { helper::releasePages(asText(bytes)); };
    importer.SetIOHandler(new Files(name, {source.bytes, release}, locator, notes));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene& from = checked(importer.ReadFile(name, 0), importer);

    Conversion conversion{from, source, stem, locator, notes, frameOf(source, options, notes)};
    checkIndices(from);
    if (!source.positions.empty())
        restorePositions(conversion);

    convertHierarchy(conversion);
    convertMeshes(conversion);
    convertAnimations(conversion);
    joinSkeletons(conversion.scene, stem);
    convertCamerasAndLights(conversion);
    return std::move(conversion.scene);
}

} // namespace scene::assimp
