#include "formats/obj/write_library.h"

#include "formats/image/codecs.h"
#include "formats/io/names.h"
#include "formats/phong/baking.h"
#include "formats/phong/exponent.h"
#include "formats/phong/images.h"
#include "formats/snapshot/encoding.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace scene::obj {
namespace {

/// The repeats of a picture along one axis that are laid side by side, since MTL can only clamp both axes or neither.
struct Tiles {
    Wrap wrap = Wrap::repeat;
    int first = 0;
    int count = 1;

    auto operator<=>(const Tiles&) const = default;

    /// The column or row that `place` shows, of a picture that has `size`.
    uint32_t source(uint32_t place, uint32_t size) const {
        if (wrap == Wrap::mirror)
            return std::min(place, 2 * size - 1 - place);
        return static_cast<uint32_t>(std::clamp<int64_t>(place + int64_t{first} * size, 0, size - 1));
    }
};

/// For coordinates from `least` to `most`. Nothing if that takes too many.
std::optional<Tiles> clampedTiles(double least, double most) {
    constexpr double rounding = 1e-4;
    constexpr double mostTiles = 5;
    const double first = std::min(std::floor(least + rounding), 0.0);
    const double count = std::max(std::ceil(most - rounding), 1.0) - first;
    if (!(count <= mostTiles))
        return {};
    return count == 1 ? Tiles() : Tiles{Wrap::clamp, static_cast<int>(first), static_cast<int>(count)};
}

using phong::Baking;
using Tiling = std::array<Tiles, 2>;

Picture tiled(const Picture& from, const Tiling& tiles) {
    const auto [width, height] = from.size;
    const auto& [columns, rows] = tiles;
    const PixelSize size{width * columns.count, height * rows.count};
    checkPictureSize(size);
    Picture picture(size);
    for (uint32_t y = 0; y < size.height; ++y)
        for (uint32_t x = 0; x < size.width; ++x)
            picture.at(x, y) = from.at(columns.source(x, width), rows.source(y, height));
    return picture;
}

/// The -s and -o that lead from the file's coordinates, which are `lead`'s, to those of `use`. Nothing if none can.
std::optional<std::string> layoutOptions(const TextureUse& use, const TextureUse& lead, const Tiling& tiles) {
    const Vec2 shrink = 1.0 / Vec2(tiles[0].count, tiles[1].count);
    const Mat3 change = remainingTransform(use, lead).value_or(Mat3(1));
    const Vec2 scale = Vec2(change[0][0], change[1][1]) * shrink;
    if (use.set() != lead.set() || !(std::abs(change[0][1]) + std::abs(change[1][0]) <= 1e-5 * glm::length(scale)))
        return {};
    std::string text;
    // A picture shrinks towards its top left corner.
    if (const Vec2 offset = (Vec2(change[2]) + Vec2(-tiles[0].first, tiles[1].first)) * shrink + Vec2(0, 1 - shrink.y);
        offset != Vec2(0))
        appendVector(text += " -o", Vec3f(offset, 0));
    if (scale != Vec2(1))
        appendVector(text += " -s", Vec3f(scale, 1));
    return text;
}

class LibraryWriter {
public:
    LibraryWriter(const Scene& scene, const Snapshot& snapshot, const Path& main, process::Exported& files,
                  Notes& notes)
        : scene_(scene), snapshot_(snapshot), main_(main), files_(files), notes_(notes) {}

    std::string text;

    void add(MaterialId id, const Material& material, const std::string& name) {
        id_ = id;
        material_ = &material;
        text += fmt::format("newmtl {}\n", name);
        addColor(material);
        addEmission(material);
        text += fmt::format("Ks 0.5 0.5 0.5\nNs {:g}\nPr {:g}\nPm {:g}\n", exponentFromRoughness(material.roughness),
                            material.roughness, material.metallic);
        const auto addChannel = [&](std::string_view key, int channel, double factor) {
            if (factor > 0)
                addMap({key}, material.metallicRoughnessTexture, Baking::grey(channel, factor));
        };
        addChannel("map_Pr", 1, material.roughness);
        addChannel("map_Pm", 2, material.metallic);
        // Blender knows only the second keyword, which others take for heights unless the first is there.
        const double strength = material.normalTexture.amount;
        const std::string option = strength == 1 ? "" : fmt::format(" -bm {:g}", strength);
        addMap({"norm" + option, "map_Bump" + option}, material.normalTexture, {});
        if (material.ior != Material().ior)
            text += fmt::format("Ni {:g}\n", material.ior);
        if (material.clearcoat > 0)
            text += fmt::format("Pc {:g}\nPcr {:g}\n", material.clearcoat, material.clearcoatRoughness);
        text += material.transmission > 0 ? fmt::format("Tf {0:g} {0:g} {0:g}\nillum 4\n", material.transmission)
                                          : "illum 2\n";
    }

private:
    void addColor(const Material& material) {
        const Vec4& color = material.baseColor;
        Baking baking = Baking::tint(color);
        if (material.alphaMode == AlphaMode::mask)
            baking.cutoff = material.alphaCutoff;
        const bool isMapped = material.alphaMode == AlphaMode::opaque
                                  ? addMap({"map_Kd"}, material.baseColorTexture, baking)
                                  : addMap({"map_Kd", "map_d"}, material.baseColorTexture, baking);
        appendVector(text += "Kd", isMapped ? Vec3f(1) : Vec3f(color));
        text += fmt::format("\nd {:g}\n", isMapped ? 1 : bakedAlpha(material));
    }

    static double bakedAlpha(const Material& material) {
        if (material.alphaMode != AlphaMode::mask)
            return material.baseColor.a;
        return material.baseColor.a >= material.alphaCutoff ? 1 : 0;
    }

    /// A picture cannot hold more than white, so the rest stays in the factor.
    void addEmission(const Material& material) {
        const Vec3 color = material.emissive * material.emissiveStrength;
        const double strength = std::max({1.0, color.r, color.g, color.b});
        const bool isMapped =
            color != Vec3(0) && addMap({"map_Ke"}, material.emissiveTexture, Baking::tint({color / strength, 1}));
        appendVector(text += "Ke", isMapped ? Vec3f(static_cast<float>(strength)) : Vec3f(color));
        text += '\n';
    }

    Tiles tilesFor(const TextureUse& use, Wrap wrap, int axis) {
        if (wrap != Wrap::clamp)
            return wrap == Wrap::mirror ? Tiles{wrap, 0, 2} : Tiles();
        const Mat3 change = remainingTransform(use, material_->baseColorTexture).value_or(Mat3(1));
        Box used;
        for (const Snapshot::Model& model : snapshot_.models)
            for (const Surface& surface : model.surfaces)
                if (surface.material == id_)
                    for (const Vec2f& place : surface.texCoords)
                        used.add(change * Vec3(place, 1));
        // A picture's rows count downwards.
        const std::optional<Tiles> tiles =
            axis == 0 ? clampedTiles(used.min.x, used.max.x) : clampedTiles(1 - used.max.y, 1 - used.min.y);
        if (!tiles)
            notes_.add(Code::approximated, "material '{}': a map that is clamped along one axis repeats along both",
                       material_->name);
        return tiles.value_or(Tiles());
    }

    /// False if there is none to write.
    bool addMap(std::initializer_list<std::string_view> keys, const TextureUse& use, Baking baking) {
        baking.image = imageOf(scene_, use);
        if (!baking.image)
            return false;
        const Sampler sampler = samplerOf(scene_, use);
        const bool clamps = sampler.wrapS == Wrap::clamp && sampler.wrapT == Wrap::clamp;
        const Tiling tiles =
            clamps ? Tiling() : Tiling{tilesFor(use, sampler.wrapS, 0), tilesFor(use, sampler.wrapT, 1)};
        const std::optional<std::string> options = layoutOptions(use, material_->baseColorTexture, tiles);
        const std::string file = options ? fileFor(baking, tiles) : "";
        if (file.empty()) {
            notes_.add(Code::leftOut, "material '{}': left out its {}, which {}", material_->name, *keys.begin(),
                       options ? "cannot be decoded" : "needs texture coordinates of its own");
            return false;
        }
        for (const std::string_view key : keys)
            text += fmt::format("{}{}{} {}\n", key, *options, clamps ? " -clamp on" : "", file);
        return true;
    }

    /// Empty if the picture cannot be baked.
    const std::string& fileFor(const Baking& baking, const Tiling& tiles) {
        const auto [entry, isNew] = pictures_.try_emplace({baking, tiles});
        if (!isNew)
            return entry->second;
        Bytes content = bytesOf(scene_, baking.image);
        if (baking != Baking{.image = baking.image} || tiles != Tiling()) {
            std::optional<Picture> picture = phong::decodePicture(content);
            if (!picture)
                return entry->second;
            phong::bake(*picture, baking);
            content = encodePng(tiled(*picture, tiles));
        }
        const Path name = imageFileName(scene_, baking.image, content);
        entry->second =
            sideFileName(main_, fmt::format(".{}", names_.take(name.stem().native(), name.extension().native())));
        files_.sideFiles[entry->second] = content;
        return entry->second;
    }

    const Scene& scene_;
    const Snapshot& snapshot_;
    const Path& main_;
    process::Exported& files_;
    Notes& notes_;
    MaterialId id_;
    const Material* material_ = nullptr;
    FileNames names_;
    std::map<std::pair<Baking, Tiling>, std::string> pictures_;
};

} // namespace

void leadWithFirstMap(Scene& scene) {
    for (const MaterialId id : scene.materials.ids()) {
        const Material& material = scene.materials[id];
        for (TextureUse use : {material.normalTexture, material.emissiveTexture, material.metallicRoughnessTexture})
            if (use && !material.baseColorTexture) {
                use.texture = {};
                scene.materials.edit(id).baseColorTexture = use;
                break;
            }
    }
}

std::string addLibrary(const Scene& scene, const Snapshot& snapshot, std::span<const std::string> names,
                       const Path& main, process::Exported& files, Notes& notes) {
    LibraryWriter writer(scene, snapshot, main, files, notes);
    for (size_t index = 0; index < names.size(); ++index) {
        const MaterialId id = snapshot.materials[index];
        Material material = plainMaterial(scene, id);
        if (material.alphaMode == AlphaMode::mask)
            material.baseColor.a = alphaFactorOf(scene.materials[id]);
        writer.add(id, material, names[index]);
    }
    const std::string name = sideFileName(main, ".mtl");
    files.sideFiles[name] = Bytes::owning(std::move(writer.text));
    return name;
}

} // namespace scene::obj
