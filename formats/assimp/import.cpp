#include "formats/assimp/import.h"

#include "formats/assimp/conversion.h"
#include "formats/assimp/fbx_input.h"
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
    if (format == "fbx")
        return inspectFbx(bytes);
    if (format == "stl")
        return inspectStl(bytes);
    // These are Z-up by definition, and Assimp turns its root accordingly.
    if (format == "3ds" || format == "dxf")
        return {.bytes = bytes, .axes = yUpFrom('z'), .replacesRoot = true};
    return {.bytes = bytes};
}

/// Blender writes metres into a file in centimetres by scaling each root by 100.
bool rootsUndo(double units, const aiNode& top) {
    return std::ranges::all_of(std::span(top.mChildren, top.mNumChildren), [&](const aiNode* root) {
        return std::abs(glm::length(matrixOf(root->mTransformation)[0]) * units - 1) < 1e-5;
    });
}

Frame frameOf(const aiScene& from, const Source& source, const ReadOptions& options, Notes& notes) {
    if (source.units && options.units)
        notes.emplace_back("the file states its units, so --input-units is ignored");
    if (source.axes && options.up)
        notes.emplace_back("the file states its up axis, so --input-up is ignored");
    const double units = source.units.value_or(options.units.value_or(1));
    if (!(units > 0) || !std::isfinite(units))
        throw Error("its unit of {} m is not a positive length", units);
    const bool undone = source.units && rootsUndo(units, *from.mRootNode);
    return {source.axes.value_or(yUpFrom(options.up.value_or('y'))), units, undone ? 1 : units};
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

/// Most importers copy the whole file, after which we hardly look at it.
Input inputFor(const Source& source, const Bytes& file) {
    const bool rewritten = source.fbx && fbx::isBinary(asText(source.bytes));
    const Input input = rewritten ? fbxInput(source.fbx->document.records()) : inputOf(source.bytes);
    return {input.size, [input, file](size_t start, std::span<char> into) {
                input.copy(start, into);
                if (into.size() == input.size)
                    helper::releasePages(asText(file));
            }};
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
    notes.insert(notes.end(), source.notes.begin(), source.notes.end());
    if (source.bytes.empty())
        return emptyScene();
    const Locator locator(path, options.access);
    const std::string stem = path == "-" ? "" : path.stem().string();
    const std::string name = fmt::format("{}.{}", safeFileName(stem), options.format);

    Assimp::Importer importer;
    importer.SetIOHandler(new Files(name, inputFor(source, bytes), locator, notes));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_EMBEDDED_TEXTURES_LEGACY_NAMING, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
    const aiScene& from = checked(importer.ReadFile(name, 0), importer);

    Conversion conversion{from, source, options.format, stem, locator, notes, frameOf(from, source, options, notes)};
    checkIndices(from);
    if (!source.positions.empty())
        restorePositions(conversion);

    convertHierarchy(conversion);
    convertMeshes(conversion);
    convertAnimations(conversion);
    carryMovedSkins(conversion);
    joinSkeletons(conversion.scene, stem);
    convertCamerasAndLights(conversion);
    return std::move(conversion.scene);
}

} // namespace scene::assimp
