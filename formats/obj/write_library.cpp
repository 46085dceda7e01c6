#include "formats/obj/write_library.h"

#include "formats/image/codecs.h"
#include "formats/io/names.h"
#include "formats/phong/exponent.h"
#include "formats/phong/images.h"
#include "formats/snapshot/encoding.h"

#include <array>
#include <cmath>

namespace scene::obj {
namespace {

/// What is done to a picture, since in most readers a map replaces its factor and cannot share its channels.
struct Baking {
    ImageId image;
    /// For linear red, green, blue and alpha.
    std::array<double, 4> factors{1, 1, 1, 1};
    /// The channel to make a grey picture of.
    std::optional<int> channel;
    std::optional<double> cutoff;
    /// Along each axis, whether the picture's mirror image goes beside it.
    std::array<bool, 2> mirrors{};

    auto operator<=>(const Baking&) const = default;
};

uint8_t bakedLevel(const Baking& baking, int channel, int level) {
    const double factor = baking.factors[channel];
    double value = level / 255.0;
    value = channel == 3 || baking.channel ? value * factor : srgbFromLinear(linearFromSrgb(value) * factor);
    if (channel == 3 && baking.cutoff)
        value = value >= *baking.cutoff ? 1 : 0;
    return static_cast<uint8_t>(std::lround(255 * std::clamp(value, 0.0, 1.0)));
}

Picture baked(const Picture& from, const Baking& baking) {
    std::array<Pixel, 256> table{};
    for (int level = 0; level < 256; ++level)
        for (int channel = 0; channel < 4; ++channel)
            table[level][channel] = bakedLevel(baking, channel, level);
    const auto [width, height] = from.size;
    const PixelSize size{baking.mirrors[0] ? 2 * width : width, baking.mirrors[1] ? 2 * height : height};
    checkPictureSize(size);
    Picture picture(size);
    for (uint32_t y = 0; y < size.height; ++y)
        for (uint32_t x = 0; x < size.width; ++x) {
            Pixel pixel = from.at(std::min(x, 2 * width - 1 - x), std::min(y, 2 * height - 1 - y));
            if (baking.channel)
                pixel = {glm::u8vec3(pixel[*baking.channel]), 255};
            picture.at(x, y) = {table[pixel.r].r, table[pixel.g].g, table[pixel.b].b, table[pixel.a].a};
        }
    return picture;
}

/// The -s and -o that lead from the file's coordinates, which are `lead`'s, to those of `use`. Nothing if none can.
std::optional<std::string> layoutOptions(const TextureUse& use, const TextureUse& lead, const Vec2& shrink) {
    const Mat3 change = remainingTransform(use, lead).value_or(Mat3(1));
    const Vec2 scale = Vec2(change[0][0], change[1][1]) * shrink;
    if (use.set() != lead.set() || !(std::abs(change[0][1]) + std::abs(change[1][0]) <= 1e-5 * glm::length(scale)))
        return {};
    std::string text;
    // A picture shrinks towards its top left corner.
    if (const Vec2 offset = Vec2(change[2]) * shrink + Vec2(0, 1 - shrink.y); offset != Vec2(0))
        appendVector(text += " -o", Vec3f(offset, 0));
    if (scale != Vec2(1))
        appendVector(text += " -s", Vec3f(scale, 1));
    return text;
}

class LibraryWriter {
public:
    LibraryWriter(const Scene& scene, const Path& main, process::Exported& files, Notes& notes)
        : scene_(scene), main_(main), files_(files), notes_(notes) {}

    std::string text;

    void add(const Material& material, const std::string& name) {
        material_ = &material;
        text += fmt::format("newmtl {}\n", name);
        addColor(material);
        addEmission(material);
        text += fmt::format("Ks 0.5 0.5 0.5\nNs {:g}\nPr {:g}\nPm {:g}\n", exponentFromRoughness(material.roughness),
                            material.roughness, material.metallic);
        const auto addChannel = [&](std::string_view key, int channel, double factor) {
            if (factor > 0)
                addMap({key}, material.metallicRoughnessTexture, {{}, {factor, factor, factor, 1}, channel});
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
        Baking baking{.factors = {color.r, color.g, color.b, color.a}};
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
        const Vec3 tint = color / strength;
        const bool isMapped =
            color != Vec3(0) && addMap({"map_Ke"}, material.emissiveTexture, {.factors = {tint.r, tint.g, tint.b, 1}});
        appendVector(text += "Ke", isMapped ? Vec3f(static_cast<float>(strength)) : Vec3f(color));
        text += '\n';
    }

    /// False if there is none to write.
    bool addMap(std::initializer_list<std::string_view> keys, const TextureUse& use, Baking baking) {
        baking.image = imageOf(scene_, use);
        if (!baking.image)
            return false;
        const SamplerId id = scene_.textures[use.texture].sampler;
        const Sampler sampler = id ? scene_.samplers[id] : Sampler();
        baking.mirrors = {sampler.wrapS == Wrap::mirror, sampler.wrapT == Wrap::mirror};
        const std::optional<std::string> options =
            layoutOptions(use, material_->baseColorTexture, {baking.mirrors[0] ? 0.5 : 1, baking.mirrors[1] ? 0.5 : 1});
        const std::string file = options ? fileFor(baking) : "";
        if (file.empty()) {
            notes_.add(Code::leftOut, "material '{}': left out its {}, which {}", material_->name, *keys.begin(),
                       options ? "cannot be decoded" : "needs texture coordinates of its own");
            return false;
        }
        const bool clamps = sampler.wrapS == Wrap::clamp && sampler.wrapT == Wrap::clamp;
        for (const std::string_view key : keys)
            text += fmt::format("{}{}{} {}\n", key, *options, clamps ? " -clamp on" : "", file);
        return true;
    }

    /// Empty if the picture cannot be baked.
    const std::string& fileFor(const Baking& baking) {
        const auto [entry, isNew] = pictures_.try_emplace(baking);
        if (!isNew)
            return entry->second;
        Bytes content = bytesOf(scene_, baking.image);
        if (baking != Baking{baking.image}) {
            const std::optional<Picture> picture = phong::decodePicture(content);
            if (!picture)
                return entry->second;
            content = encodePng(baked(*picture, baking));
        }
        const Path name = imageFileName(scene_, baking.image, content);
        entry->second = sideFileName(main_, "." + names_.take(name.stem().native(), name.extension().native()));
        files_.sideFiles[entry->second] = content;
        return entry->second;
    }

    const Scene& scene_;
    const Path& main_;
    process::Exported& files_;
    Notes& notes_;
    const Material* material_ = nullptr;
    FileNames names_;
    std::map<Baking, std::string> pictures_;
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
    LibraryWriter writer(scene, main, files, notes);
    for (size_t index = 0; index < names.size(); ++index) {
        const MaterialId id = snapshot.materials[index];
        Material material = plainMaterial(scene, id);
        if (material.alphaMode == AlphaMode::mask)
            material.baseColor.a =
                material.specularGlossiness ? material.specularGlossiness->diffuse.a : scene.materials[id].baseColor.a;
        writer.add(material, names[index]);
    }
    const std::string name = sideFileName(main, ".mtl");
    files.sideFiles[name] = Bytes::owning(std::move(writer.text));
    return name;
}

} // namespace scene::obj
