
#include "formats/assimp/conversion.h"
#include "formats/conventions/input.h"
#include "formats/conventions/skin.h"
#include "formats/io/lines.h"
#include "formats/process/serve.h"

#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>

#include <algorithm>

// 3DS, DXF, OFF and X files. Damaged input may crash or hang Assimp, so it runs only in this helper program.
namespace scene::assimp {
namespace {

/// All that Assimp may read: the input, which goes by `name`.
class OneFile : public Assimp::IOSystem {
public:
    OneFile(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {}

    bool Exists(const char* name) const override { return name == name_; }
    char getOsSeparator() const override { return '/'; }
    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        return Exists(name) ? new Stream(bytes_) : nullptr;
    }
    void Close(Assimp::IOStream* stream) override { delete stream; }

private:
    struct Stream : Assimp::MemoryIOStream {
        explicit Stream(std::string_view whole)
            : MemoryIOStream(reinterpret_cast<const uint8_t*>(whole.data()), whole.size()), bytes(whole) {}

        size_t Read(void* into, size_t size, size_t count) override {
            count = size == 0 ? 0 : MemoryIOStream::Read(into, size, count);
            // Its importers copy the whole file, and do not come back to it.
            if (size * count == bytes.size())
                process::releasePages(bytes);
            return count;
        }

        std::string_view bytes;
    };

    std::string name_;
    std::string_view bytes_;
};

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

Scene read(const Bytes& bytes, const Path& path, const ReadOptions& options, Notes& notes) {
    const bool isZUp = options.format == "3ds" || options.format == "dxf";
    const std::string stem = stemOf(path);
    const std::string name = fmt::format("{}.{}", safeFileName(stem), options.format);

    Assimp::Importer importer;
    importer.SetIOHandler(new OneFile(name, asText(bytes)));
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene& from = checked(importer.ReadFile(name, 0), importer);

    noteOverruled(options, {.up = isZUp}, notes);
    const double units = checkedUnits(options.units.value_or(1));
    checkIndices(from);

    Conversion conversion{from, isZUp, stem, notes, {yUpFrom(isZUp ? 'z' : options.up.value_or('y')), units, units}};
    convertHierarchy(conversion);
    convertMeshes(conversion, Locator(path, options.access));
    convertAnimations(conversion);
    joinSkeletons(conversion.scene, stem);
    convertCamerasAndLights(conversion);
    return std::move(conversion.scene);
}

} // namespace
} // namespace scene::assimp

int main(int argc, char** argv) {
    return scene::process::serve(argc, argv, scene::assimp::read);
}
