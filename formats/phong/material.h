#pragma once

#include "formats/phong/images.h"

// Materials as the formats before glTF describe them: colours, and a picture for each property.
namespace scene::phong {

/// A material's use of a picture. In its layout, v runs upwards.
struct Map {
    std::string reference;
    Vec2 offset{0};
    Vec2 scale{1};
    double radians = 0;
    Wrap wrapS = Wrap::repeat;
    Wrap wrapT = Wrap::repeat;
    int texCoord = 0;
    /// Whether its pixels stay sharp when it is magnified.
    bool nearest = false;
    /// Of a normal map.
    double strength = 1;
    /// For a map of one number: red, green, blue or alpha, as 0 to 3, if the file says which.
    std::optional<int> channel;
    /// Such a map's number is `base + gain * value`.
    double base = 0;
    double gain = 1;
    /// Whether that number is a specular exponent, which stands for a roughness.
    bool isExponent = false;

    explicit operator bool() const { return !reference.empty(); }
};

struct Description {
    std::string name;
    bool doubleSided = false;
    Vec3 diffuse{1};
    /// Whether `diffuse` multiplies the colour map, which otherwise replaces it.
    bool tints = false;
    double opacity = 1;
    double roughness = 1;
    double metallic = 0;
    Vec3 emissive{0};

    Map colorMap, opacityMap, roughnessMap, metalMap, normalMap, bumpMap, emissionMap, occlusionMap, specularMap;
    /// Every picture that the material names, also for properties that have no place above.
    std::vector<std::string> references;
};

/// `image`, laid out as `map` is.
TextureUse textureUse(const Map& map, ImageId image, Images& images);

/// A note names the pictures that are left out. `layers` holds what a description has no place for, such as a coat.
Material convert(const Description& description, Images& images, Notes& notes, Material layers = {});

} // namespace scene::phong
