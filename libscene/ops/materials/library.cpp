#include "libscene/edit/build.h"
#include "libscene/edit/graft.h"
#include "libscene/ops/materials/scope.h"
#include "libscene/picture/lettering.h"
#include "libscene/query/fingerprint.h"

#include <cmath>
#include <numbers>
#include <unordered_set>

namespace scene {
namespace {

constexpr float radius = 0.5F;
constexpr Vec2 cell(1.4, 1.5);

Primitive addBall(Scene& scene) {
    constexpr uint32_t rings = 24;
    constexpr uint32_t segments = 48;
    Vertices ball;
    std::vector<Vec4f> tangents;
    for (uint32_t ring = 0; ring <= rings; ++ring) {
        for (uint32_t segment = 0; segment <= segments; ++segment) {
            const Vec2 uv(static_cast<double>(segment) / segments, static_cast<double>(ring) / rings);
            // The middle of a texture faces +Z.
            const double longitude = (2 * uv.x - 1) * std::numbers::pi;
            const double polar = uv.y * std::numbers::pi;
            ball.normals.emplace_back(std::sin(polar) * std::sin(longitude), std::cos(polar),
                                      std::sin(polar) * std::cos(longitude));
            ball.positions.push_back(ball.normals.back() * radius);
            ball.texCoords.emplace_back(uv);
            tangents.emplace_back(std::cos(longitude), 0, -std::sin(longitude), 1);
            const uint32_t here = ring * (segments + 1) + segment;
            const uint32_t below = here + segments + 1;
            if (ring > 0 && ring < rings && segment < segments)
                ball.indices.insert(ball.indices.end(), {here, below, here + 1});
            if (ring + 1 < rings && segment < segments)
                ball.indices.insert(ball.indices.end(), {here + 1, below, below + 1});
        }
    }
    Primitive primitive = addPrimitive(scene, std::move(ball));
    setAttribute(primitive.attributes, "TANGENT", addAccessor(scene, std::move(tangents), Usage::attribute));
    // A material may read any set of texture coordinates.
    for (const std::string_view set : {"TEXCOORD_1", "TEXCOORD_2", "TEXCOORD_3"})
        setAttribute(primitive.attributes, set, findAttribute(primitive.attributes, "TEXCOORD_0"));
    return primitive;
}

/// A thin quad for each stroke, centred under the ball.
Vertices label(std::string_view text) {
    const auto letters = static_cast<float>(text.size());
    const float height = std::min(0.22F, static_cast<float>(cell.x) * 0.92F / (letters * letterWidth(1)));
    const Vec2f corner(-letters * letterWidth(height) / 2, -radius - 0.04F);
    Vertices quads;
    for (const auto& [from, to] : textStrokes(text, height)) {
        const Vec2f along = (from == to ? Vec2f(1, 0) : glm::normalize(to - from)) * height * 0.04F;
        const Vec2f sideways(along.y, -along.x);
        const auto first = static_cast<uint32_t>(quads.positions.size());
        for (const Vec2f& point :
             {from - along - sideways, to + along - sideways, to + along + sideways, from - along + sideways})
            quads.positions.emplace_back(corner.x + point.x, corner.y - point.y, 0);
        quads.indices.insert(quads.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
    }
    quads.colors.assign(quads.positions.size(), Vec4f(0.02F, 0.02F, 0.02F, 1));
    return quads;
}

/// The lettering is geometry, so no further material or texture is added.
void addSwatches(Scene& scene, std::span<const MaterialId> materials) {
    Primitive ball = addBall(scene);
    const auto columns = static_cast<size_t>(std::ceil(std::sqrt(materials.size())));
    for (size_t i = 0; i < materials.size(); ++i) {
        const std::string name = scene.materials[materials[i]].name;
        ball.material = materials[i];
        Mesh mesh{.name = name, .primitives = {ball}};
        constexpr size_t longestLabel = 60;
        if (Vertices letters = label(std::string_view(name).substr(0, longestLabel)); !letters.positions.empty())
            mesh.primitives.push_back(addPrimitive(scene, std::move(letters)));
        const Vec2 place = Vec2(i % columns, i / columns) * cell;
        const Transform local(Trs{.translation = Vec3(place.x, -place.y, 0)});
        scene.nodes.link(scene.nodes.add(name, local, scene.meshes.add(std::move(mesh))), {});
    }
}

/// A material is taken from a library by its name, so each gets its own.
void nameApart(Scene& scene, std::span<const MaterialId> materials) {
    std::unordered_set<std::string> taken;
    for (const MaterialId id : materials)
        taken.insert(scene.materials[id].name);
    std::unordered_map<std::string, size_t> counts{{"", 1}};
    for (const MaterialId id : materials) {
        const std::string base = scene.materials[id].name;
        if (size_t& count = counts[base]; count++ > 0) {
            std::string& name = scene.materials.edit(id).name;
            while (!taken.insert(name = fmt::format("{}_{}", base.empty() ? "material" : base, count)).second)
                ++count;
        }
    }
}

} // namespace

struct MaterialLibrary::State {
    Scene scene = emptyScene();
    std::vector<MaterialId> materials;
    gltf::Identities identities;
    std::unordered_set<uint64_t> seen;
};

MaterialLibrary::MaterialLibrary() : state_(std::make_unique<State>()) {}
MaterialLibrary::~MaterialLibrary() = default;

size_t MaterialLibrary::add(const Scene& scene, const MaterialScope& scope) {
    gltf::Fingerprints fingerprints(scene, gltf::Names::ignored, &state_->identities);
    std::vector<MaterialId> fresh;
    for (const MaterialUse& use : materialsIn(scene, scope)) {
        for (const ImageId image : storedImagesOf(scene, use.id))
            bytesOf(scene, image); // A missing image is this scene's error, not the library's.
        if (state_->seen.insert(fingerprints.of({gltf::Kind::material, use.id.index})).second)
            fresh.push_back(use.id);
    }
    for (const MaterialId copy : Grafter(scene).copyMaterials(state_->scene, fresh))
        state_->materials.push_back(copy);
    return fresh.size();
}

Scene MaterialLibrary::finish() && {
    if (state_->materials.empty())
        throw CheckFailed("the inputs have no materials");
    nameApart(state_->scene, state_->materials);
    addSwatches(state_->scene, state_->materials);
    dedupeMaterials(state_->scene);
    return std::move(state_->scene);
}

} // namespace scene
