#include "formats/assimp/materials.h"

#include "formats/common/phong.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace scene::assimp {
namespace {

/// A material's use of a picture.
struct Map {
    std::string reference;
    aiTextureType type = aiTextureType_NONE;

    explicit operator bool() const { return !reference.empty(); }
};

double unit(double value) {
    return value > 0 ? std::min(value, 1.0) : 0;
}

Vec3 unit(const Vec3& color) {
    return {unit(color.r), unit(color.g), unit(color.b)};
}

Wrap wrapOf(int mode) {
    if (mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal)
        return Wrap::clamp;
    return mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::repeat;
}

/// Most exporters put normal maps in the slot for heights. They point up on average, where heights are grey.
bool holdsNormals(const Picture& picture) {
    Vec3 sum(0);
    for (const Pixel& pixel : picture.pixels)
        sum += Vec3(pixel);
    const Vec3 mean = sum / static_cast<double>(picture.pixels.size());
    return mean.b > 180 && std::abs(mean.r - 128) < 32 && std::abs(mean.g - 128) < 32;
}

/// Copies a grey picture's values, or else its alpha where `byAlpha`, into one channel of `into`, stretching it.
void copyChannel(Picture& into, int channel, const Picture& from, bool byAlpha = false) {
    for (size_t y = 0; y < into.size.height; ++y)
        for (size_t x = 0; x < into.size.width; ++x) {
            const Pixel& pixel =
                from.at(x * from.size.width / into.size.width, y * from.size.height / into.size.height);
            into.at(x, y)[channel] = byAlpha ? pixel.a : pixel[std::min(channel, 2)];
        }
}

/// The file's v runs upwards and glTF's downwards, so a picture scales and turns about the corner (0, 1).
void layOut(TextureUse& use, const MapLayout& layout, double radians) {
    use.scale = layout.scale;
    use.rotation = radians;
    use.offset = Vec2(layout.offset.x, 1 - layout.offset.y) - use.scale.y * Vec2(std::sin(radians), std::cos(radians));
}

class MaterialReader {
public:
    MaterialReader(Conversion& conversion, Images& images, const aiMaterial& from)
        : conversion_(conversion), images_(images), from_(from) {}

    Material read() {
        material_.name = from_.GetName().C_Str();
        material_.doubleSided = value<int>(AI_MATKEY_TWOSIDED).value_or(0) != 0;
        readBaseColor();
        readRoughnessAndMetal();
        readNormals();
        readEmission();
        material_.occlusionTexture = use(map({aiTextureType_AMBIENT_OCCLUSION}));
        material_.specularColorTexture = use(map({aiTextureType_SPECULAR}));
        noteUnusedMaps();
        return material_;
    }

private:
    template <class T>
    std::optional<T> value(const char* key, unsigned type, unsigned index) const {
        T result{};
        return from_.Get(key, type, index, result) == aiReturn_SUCCESS ? std::optional(result) : std::nullopt;
    }

    /// The first of these that the material has.
    Map map(std::initializer_list<aiTextureType> types) const {
        for (const aiTextureType type : types)
            if (const auto path = value<aiString>(AI_MATKEY_TEXTURE(type, 0)); path && path->length > 0)
                return {path->C_Str(), type};
        return {};
    }

    TextureUse use(const Map& map) { return use(map, images_.image(map.reference)); }

    /// `image`, laid out as `map` is.
    TextureUse use(const Map& map, ImageId image) {
        used_.insert(map.reference);
        if (!image)
            return {};
        TextureUse use{images_.texture(image, wrapOf(value<int>(AI_MATKEY_MAPPINGMODE_U(map.type, 0)).value_or(0)),
                                       wrapOf(value<int>(AI_MATKEY_MAPPINGMODE_V(map.type, 0)).value_or(0)))};
        use.texCoord =
            std::clamp(value<int>(AI_MATKEY_UVWSRC(map.type, 0)).value_or(0), 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
        if (const auto transform = value<aiUVTransform>(AI_MATKEY_UVTRANSFORM(map.type, 0))) {
            const aiVector2D& offset = transform->mTranslation;
            layOut(use, {{offset.x, offset.y}, {transform->mScaling.x, transform->mScaling.y}},
                   conversion_.format == "fbx" ? transform->mRotation * std::numbers::pi / 180 : transform->mRotation);
        }
        const MapLayouts& layouts = conversion_.source.mapLayouts;
        if (const auto stated = layouts.find({material_.name, map.reference}); stated != layouts.end())
            layOut(use, stated->second, 0);
        return use;
    }

    void readBaseColor() {
        const Map color = map({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
        const Map opacity = map({aiTextureType_OPACITY});
        if (const ImageId joined = withOpacity(color, opacity)) {
            material_.baseColorTexture = use(color ? color : opacity, joined);
            used_.insert(opacity.reference);
        } else {
            material_.baseColorTexture = use(color);
        }
        const Vec3 diffuse = vectorOf(value<aiColor3D>(AI_MATKEY_BASE_COLOR)
                                          .value_or(value<aiColor3D>(AI_MATKEY_COLOR_DIFFUSE).value_or(aiColor3D(1))));
        // A texture replaces the colour, except in OBJ. There, a grey beside it is only an exporter's default.
        const bool tints = conversion_.format == "obj" && diffuse != Vec3(diffuse.r);
        const bool hasOpacityMap = opacity && used_.contains(opacity.reference);
        const double alpha = unit(value<float>(AI_MATKEY_OPACITY).value_or(1));
        material_.baseColor = {color && material_.baseColorTexture && !tints ? Vec3(1) : unit(diffuse),
                               hasOpacityMap && alpha == 0 ? 1 : alpha};
        if (hasOpacityMap || material_.baseColor.a < 1)
            material_.alphaMode = AlphaMode::blend;
    }

    /// glTF keeps opacity in the base colour's alpha. None if there is nothing to join.
    ImageId withOpacity(const Map& color, const Map& opacity) {
        if (!opacity || opacity.reference == color.reference)
            return {};
        const std::string key = fmt::format("alpha\n{}\n{}", color.reference, opacity.reference);
        return images_.derived(key, (color ? color : opacity).reference, [&]() -> std::optional<Picture> {
            const std::optional<Picture> alpha = images_.pixels(opacity.reference);
            if (!alpha)
                return {};
            std::optional<Picture> joined = color ? images_.pixels(color.reference) : Picture(alpha->size, Pixel(255));
            if (joined)
                copyChannel(*joined, 3, *alpha, !alpha->opaque());
            return joined;
        });
    }

    /// glTF keeps roughness in the green of one picture, and metal in its blue.
    ImageId packed(const Map& roughness, const Map& metal) {
        if (!roughness || !metal || roughness.reference == metal.reference)
            return images_.image((roughness ? roughness : metal).reference);
        const std::string key = fmt::format("metal\n{}\n{}", roughness.reference, metal.reference);
        return images_.derived(key, roughness.reference, [&]() -> std::optional<Picture> {
            std::optional<Picture> joined = images_.pixels(roughness.reference);
            const std::optional<Picture> blue = images_.pixels(metal.reference);
            if (!joined || !blue)
                return {};
            copyChannel(*joined, 2, *blue);
            return joined;
        });
    }

    void readRoughnessAndMetal() {
        // Blender writes its roughness and metal into FBX's slots for shininess and reflection.
        const bool blender =
            conversion_.format == "fbx" &&
            textOf(metadataOr(conversion_.from.mMetaData, "SourceAsset_Generator", aiString())).starts_with("Blender");
        const Map roughness =
            map({aiTextureType_DIFFUSE_ROUGHNESS, blender ? aiTextureType_SHININESS : aiTextureType_NONE});
        const Map metal = map({aiTextureType_METALNESS});
        material_.roughness = unit(value<float>(AI_MATKEY_ROUGHNESS_FACTOR)
                                       .value_or(roughnessFromExponent(value<float>(AI_MATKEY_SHININESS).value_or(0))));
        material_.metallic = unit(value<float>(AI_MATKEY_METALLIC_FACTOR)
                                      .value_or(blender ? value<float>(AI_MATKEY_REFLECTIVITY).value_or(0) : 0));
        if (const ImageId image = packed(roughness, metal)) {
            material_.metallicRoughnessTexture = use(roughness ? roughness : metal, image);
            used_.insert(metal.reference);
            material_.roughness = roughness ? 1 : material_.roughness;
            material_.metallic = metal ? 1 : material_.metallic;
        }
    }

    void readNormals() {
        const Map normals = map({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT});
        if (normals.type == aiTextureType_HEIGHT) {
            const std::optional<Picture> picture = images_.pixels(normals.reference);
            if (!picture || !holdsNormals(*picture))
                return;
        }
        material_.normalTexture = use(normals);
    }

    void readEmission() {
        material_.emissiveTexture = use(map({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}));
        const Vec3 color = vectorOf(value<aiColor3D>(AI_MATKEY_COLOR_EMISSIVE).value_or(aiColor3D()));
        material_.emissiveStrength = std::max({1.0, color.r, color.g, color.b});
        material_.emissive =
            material_.emissiveTexture && color == Vec3(0) ? Vec3(1) : unit(color / material_.emissiveStrength);
    }

    void noteUnusedMaps() {
        std::vector<std::string> list;
        for (unsigned type = aiTextureType_DIFFUSE; type <= AI_TEXTURE_TYPE_MAX; ++type)
            for (unsigned layer = 0; const auto path = value<aiString>(AI_MATKEY_TEXTURE(type, layer)); ++layer)
                if (path->length > 0 && used_.insert(path->C_Str()).second)
                    list.push_back(images_.describe(path->C_Str()));
        if (!list.empty())
            conversion_.notes.push_back(
                fmt::format("material '{}': left out maps that glTF has no place for or that cannot be read: '{}'",
                            material_.name, fmt::join(list, "', '")));
    }

    Conversion& conversion_;
    Images& images_;
    const aiMaterial& from_;
    Material material_;
    std::set<std::string> used_;
};

/// The classic properties and maps of an FBX material.
void describeAsAssimp(const fbx::Object& from, aiMaterial& into) {
    const auto setText = [&](std::string_view text, auto... key) {
        const aiString value{std::string(text)};
        into.AddProperty(&value, key...);
    };
    const auto set = [&](const auto& value, auto... key) { into.AddProperty(&value, 1, key...); };
    const auto colorOf = [](const Vec3f& color) { return aiColor3D(color.r, color.g, color.b); };
    setText(from.name(), AI_MATKEY_NAME);
    set(colorOf(from.vector("DiffuseColor", Vec3(0.8))), AI_MATKEY_COLOR_DIFFUSE);
    set(colorOf(from.vector("EmissiveColor") * from.number("EmissiveFactor", 1)), AI_MATKEY_COLOR_EMISSIVE);
    set(static_cast<float>(from.number("Opacity", 1)), AI_MATKEY_OPACITY);
    set(static_cast<float>(1 - std::sqrt(from.number("ShininessExponent")) / 10), AI_MATKEY_ROUGHNESS_FACTOR);
    const std::map<std::string_view, aiTextureType> maps{
        {"DiffuseColor", aiTextureType_DIFFUSE},     {"EmissiveColor", aiTextureType_EMISSIVE},
        {"NormalMap", aiTextureType_NORMALS},        {"Bump", aiTextureType_HEIGHT},
        {"TransparentColor", aiTextureType_OPACITY}, {"SpecularColor", aiTextureType_SPECULAR}};
    for (const auto& [texture, property] : from.links)
        if (const auto map = maps.find(property); map != maps.end())
            setText(texture->record["RelativeFilename"].value().text(), AI_MATKEY_TEXTURE(map->second, 0));
}

} // namespace

Materials::Materials(Conversion& conversion) : conversion_(conversion), images_(conversion) {
    for (const aiMaterial* material : std::span(conversion.from.mMaterials, conversion.from.mNumMaterials))
        byName_.emplace(material->GetName().C_Str(), material);
}

/// Each instance of an FBX mesh fills the mesh's slots with materials of its own, but Assimp reads only the first
/// one's.
const aiMaterial& Materials::sourceFor(const aiMesh& mesh, const Placed& user) {
    const aiMaterial& given = *conversion_.from.mMaterials[mesh.mMaterialIndex];
    const fbx::Object* first = firstUsers_.emplace(&mesh, user.model).first->second;
    if (first == user.model)
        return given;
    const std::vector<const fbx::Object*> theirs = first->parts("Material");
    const std::vector<const fbx::Object*> ours = user.model->parts("Material");
    const size_t slot = std::ranges::find(theirs, textOf(given.GetName()), &fbx::Object::name) - theirs.begin();
    if (slot >= ours.size() || (slot < theirs.size() && ours[slot] == theirs[slot]))
        return given;
    if (const auto known = byName_.find(ours[slot]->name()); known != byName_.end())
        return *known->second;
    const auto [own, isNew] = skipped_.try_emplace(ours[slot]);
    if (isNew)
        describeAsAssimp(*ours[slot], own->second);
    return own->second;
}

MaterialId Materials::of(const aiMesh& mesh, const Placed& user) {
    if (mesh.mMaterialIndex >= conversion_.from.mNumMaterials)
        return {};
    const aiMaterial& from = sourceFor(mesh, user);
    MaterialId& id = converted_[&from];
    if (!id) {
        Material material = MaterialReader(conversion_, images_, from).read();
        // Assimp's grey would darken the colours of the vertices.
        if (mesh.HasVertexColors(0) && material.name == AI_DEFAULT_MATERIAL_NAME)
            material.baseColor = Vec4(1);
        id = conversion_.scene.materials.add(std::move(material));
    }
    return id;
}

} // namespace scene::assimp
