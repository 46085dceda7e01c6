#include "libscene/query/image_uses.h"

#include <doctest/doctest.h>

#include <numbers>

using namespace scene;

namespace {

struct Textured {
    Scene scene = emptyScene();
    ImageId png = scene.images.add({.mimeType = "image/png"});
    ImageId webp = scene.images.add({.data = {.uri = "bricks.WEBP"}});
    ImageId ktx2 = scene.images.add({.mimeType = "image/ktx2"});
    TextureId plain = scene.textures.add({.image = png});
};

} // namespace

TEST_CASE_FIXTURE(Textured, "a texture uses its WebP, else its fallback, else its KTX2") {
    const TextureId all = scene.textures.add({.image = png, .webp = webp, .ktx2 = ktx2});
    CHECK(imageOf(scene, all) == webp);
    CHECK(imageOf(scene, scene.textures.add({.image = png, .ktx2 = ktx2})) == png);
    CHECK(imageOf(scene, scene.textures.add({.ktx2 = ktx2})) == ktx2);
    CHECK(!imageOf(scene, scene.textures.add({})));
    CHECK(imagesOf(scene.textures[all]) == std::vector{png, webp, ktx2});
    CHECK(imagesOf(scene.textures[plain]) == std::vector{png});
}

TEST_CASE_FIXTURE(Textured, "a reader of PNG and JPEG gets the fallback, unless that is in another format too") {
    const auto used = [&](const Texture& texture) {
        return imageOf(scene, scene.textures.add(texture), ImageSupport::pngAndJpeg);
    };
    CHECK(used({.image = png, .webp = webp}) == png);
    CHECK(!used({.webp = webp}));
    CHECK(!used({.image = webp}));
    CHECK(!used({.image = ktx2}));
}

TEST_CASE_FIXTURE(Textured, "each slot tells the channels and the colour space that glTF gives it") {
    const MaterialId material = scene.materials.add({.baseColorTexture = {plain},
                                                     .metallicRoughnessTexture = {plain},
                                                     .occlusionTexture = {.texture = plain, .amount = 0.5}});
    const std::vector<ImageUse> uses = imageUsesOf(scene, material);
    REQUIRE(uses.size() == 3);
    CHECK(uses[0].material == material);
    CHECK(uses[0].image == png);
    CHECK(uses[0].slot == TextureSlot::baseColor);
    CHECK(uses[0].colorSpace == ColorSpace::srgb);
    CHECK(uses[0].sampler.wrapS == Wrap::repeat);
    CHECK(uses[1].channels == "gb");
    CHECK(uses[1].colorSpace == ColorSpace::linear);
    CHECK(uses[2].channels == "r");
    CHECK(uses[2].amount == 0.5);
}

TEST_CASE_FIXTURE(Textured, "a use has its texture's sampler, and the coordinates and matrix of its transform") {
    const TextureId clamped = scene.textures.add({.sampler = scene.samplers.add({.wrapT = Wrap::clamp}), .image = png});
    const TextureUse turned{.texture = clamped,
                            .offset = {5, 7},
                            .rotation = std::numbers::pi / 2,
                            .scale = {2, 3},
                            .transformTexCoord = 1};
    const ImageUse use = imageUsesOf(scene, scene.materials.add({.emissiveTexture = turned})).at(0);
    CHECK(use.sampler.wrapT == Wrap::clamp);
    CHECK(use.texCoord == 1);
    // Scaled to (2, 3), turned anticlockwise with v down to (3, -2), then moved.
    const Vec2 moved = use.transform * Vec3(1, 1, 1);
    CHECK(moved.x == doctest::Approx(8));
    CHECK(moved.y == doctest::Approx(5));
}

TEST_CASE_FIXTURE(Textured, "a texture in a carried extension is an unknown use, even if a known slot has it too") {
    const std::vector<ImageUse> uses =
        imageUsesOf(scene, scene.materials.add({.normalTexture = {plain}, .sourceTextures = {plain, plain}}));
    REQUIRE(uses.size() == 2);
    CHECK(uses[0].slot == TextureSlot::normal);
    CHECK(uses[1].slot == TextureSlot::unknown);
    CHECK(uses[1].colorSpace == ColorSpace::unknown);
    CHECK(uses[1].image == png);
}
