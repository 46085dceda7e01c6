#include "libscene/query/playback.h"

#include "libscene/query/animation.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace scene {
namespace {

/// Hands a value to the field that a pointer names. Within one object, a name or two at its end tell which.
struct Setter {
    std::string_view pointer;
    std::span<const double> value;

    void operator()(std::string_view name, double& field) const {
        if (pointer.ends_with(name) && value.size() == 1)
            field = value[0];
    }
    template <glm::length_t length>
    void operator()(std::string_view name, glm::vec<length, double>& field) const {
        if (pointer.ends_with(name) && value.size() == length)
            for (glm::length_t axis = 0; axis < length; ++axis)
                field[axis] = value[axis];
    }
    void operator()(std::string_view name, TextureUse& use) const {
        const size_t start = pointer.find(name);
        if (start == std::string_view::npos)
            return;
        const Setter set{pointer.substr(start), value};
        set("Texture/scale", use.amount);
        set("Texture/strength", use.amount);
        set("transform/offset", use.offset);
        set("transform/rotation", use.rotation);
        set("transform/scale", use.scale);
    }
};

void drive(Material& material, const Setter& set) {
    set("/baseColorFactor", material.baseColor);
    set("/metallicFactor", material.metallic);
    set("/roughnessFactor", material.roughness);
    set("/emissiveFactor", material.emissive);
    set("/emissiveStrength", material.emissiveStrength);
    set("/alphaCutoff", material.alphaCutoff);
    set("/ior", material.ior);
    set("/specularFactor", material.specular);
    set("/specularColorFactor", material.specularColor);
    set("/clearcoatFactor", material.clearcoat);
    set("/clearcoatRoughnessFactor", material.clearcoatRoughness);
    set("/sheenColorFactor", material.sheenColor);
    set("/sheenRoughnessFactor", material.sheenRoughness);
    set("/transmissionFactor", material.transmission);
    set("/thicknessFactor", material.thickness);
    set("/attenuationDistance", material.attenuationDistance);
    set("/attenuationColor", material.attenuationColor);
    set("/baseColorTexture", material.baseColorTexture);
    set("/metallicRoughnessTexture", material.metallicRoughnessTexture);
    set("/normalTexture", material.normalTexture);
    set("/occlusionTexture", material.occlusionTexture);
    set("/emissiveTexture", material.emissiveTexture);
    set("/specularTexture", material.specularTexture);
    set("/specularColorTexture", material.specularColorTexture);
    set("/clearcoatTexture", material.clearcoatTexture);
    set("/clearcoatRoughnessTexture", material.clearcoatRoughnessTexture);
    set("/clearcoatNormalTexture", material.clearcoatNormalTexture);
    set("/sheenColorTexture", material.sheenColorTexture);
    set("/sheenRoughnessTexture", material.sheenRoughnessTexture);
    set("/transmissionTexture", material.transmissionTexture);
    set("/thicknessTexture", material.thicknessTexture);
}

void drive(Light& light, const Setter& set) {
    set("/color", light.color);
    set("/intensity", light.intensity);
    set("/range", light.range);
    set("/innerConeAngle", light.innerConeAngle);
    set("/outerConeAngle", light.outerConeAngle);
}

void drive(Camera& camera, const Setter& set) {
    if (std::optional<Perspective>& lens = camera.perspective) {
        set("/yfov", lens->yFov);
        set("/aspectRatio", lens->aspectRatio);
        set("/znear", lens->zNear);
        set("/zfar", lens->zFar);
    } else if (std::optional<Orthographic>& box = camera.orthographic) {
        set("/xmag", box->xMag);
        set("/ymag", box->yMag);
        set("/znear", box->zNear);
        set("/zfar", box->zFar);
    }
}

void drive(Emitter& emitter, const Setter& set) {
    set("/gain", emitter.gain);
    set("/coneInnerAngle", emitter.coneInnerAngle);
    set("/coneOuterAngle", emitter.coneOuterAngle);
    set("/coneOuterGain", emitter.coneOuterGain);
    set("/maxDistance", emitter.maxDistance);
    set("/refDistance", emitter.refDistance);
    set("/rolloffFactor", emitter.rolloffFactor);
    // A spline may overshoot a fade.
    emitter.gain = std::max(emitter.gain, 0.0);
}

void drive(Sound& sound, const Setter& set) {
    set("/gain", sound.gain);
}

void drive(Mesh& mesh, const Setter& set) {
    if (set.pointer == "/weights")
        mesh.weights.assign(set.value.begin(), set.value.end());
}

/// Does nothing unless the pointer leads into a row of `table`, which is at `path`.
template <class Row>
void drive(Table<Row>& table, std::string_view path, const Setter& set) {
    if (!set.pointer.starts_with(path))
        return;
    const std::string_view rest = set.pointer.substr(path.size());
    uint32_t index = UINT32_MAX;
    const char* end = std::from_chars(rest.data(), rest.data() + rest.size(), index).ptr;
    if (const std::string_view field = rest.substr(end - rest.data());
        index < table.size() && field.find("/extras") == std::string_view::npos)
        drive(table.edit(Id<Row>(index)), {field, set.value});
}

void drive(Scene& scene, const Setter& set) {
    if (!std::ranges::all_of(set.value, [](double number) { return std::isfinite(number); }))
        throw Error("the animation of {} is not finite", set.pointer);
    drive(scene.materials, "/materials/", set);
    drive(scene.cameras, "/cameras/", set);
    drive(scene.meshes, "/meshes/", set);
    drive(scene.lights, "/extensions/KHR_lights_punctual/lights/", set);
    drive(scene.emitters, "/extensions/KHR_audio_emitter/emitters/", set);
    drive(scene.sounds, "/extensions/KHR_audio_emitter/sources/", set);
}

} // namespace

const Scene& Playback::at(const std::optional<Moment>& moment) {
    if (!moment)
        return scene_;
    if (std::exchange(animation_, moment->animation) != moment->animation)
        copy_.reset();
    for (const AnimationId id : scene_.animations.ids()) {
        if (scene_.animations.removed(id) || (moment->animation && moment->animation != id))
            continue;
        const Animation& animation = scene_.animations[id];
        for (const Channel& channel : animation.channels) {
            if (channel.node || channel.pointer.empty())
                continue;
            const std::vector<double> value =
                sampleCurve(scene_, animation.curves[channel.curve], moment->seconds, false);
            drive(copy_ ? *copy_ : copy_.emplace(scene_), {channel.pointer, value});
        }
    }
    return copy_ ? *copy_ : scene_;
}

} // namespace scene
