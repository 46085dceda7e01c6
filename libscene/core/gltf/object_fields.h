#pragma once

#include "libscene/core/gltf/fields.h"
#include "libscene/core/gltf/references.h"

// Which field of a row each JSON member fills. Materials are in material_fields.h, and the rest of a node is in
// node_json.cpp. A unit test holds the names, words and defaults here to those of the schemas.
namespace scene::gltf {

void bindFields(FieldsOf<Stage> auto& io) {
    io.field("name", &Stage::name);
    io.field("nodes", &Stage::roots);
    io.group("extensions", [&] { io.group("KHR_audio_emitter", [&] { io.field("emitters", &Stage::emitters); }); });
}

/// Calls `visit(extension, key, field)` for each extension that a node's traits stand for.
void forEachNodeExtension(const auto& visit) {
    visit("KHR_lights_punctual", "light", &NodeTraits::light);
    visit("EXT_mesh_gpu_instancing", "attributes", &NodeTraits::instances);
    visit("KHR_node_visibility", "visible", &NodeTraits::visible);
    visit("KHR_node_selectability", "selectable", &NodeTraits::selectable);
    visit("KHR_node_hoverability", "hoverable", &NodeTraits::hoverable);
    visit("MSFT_lod", "ids", &NodeTraits::levels);
    visit("KHR_audio_emitter", "emitters", &NodeTraits::emitters);
}

template <FieldsOf<NodeTraits> Io>
void bindFields(Io& io) {
    io.field("camera", &NodeTraits::camera);
    io.field("skin", &NodeTraits::skin);
    io.field("weights", &NodeTraits::weights);
    io.group("extensions", [&] {
        forEachNodeExtension([&](std::string_view extension, std::string_view key, auto field) {
            io.group(extension, [&] { io.field(key, field); });
        });
        if constexpr (Io::reading)
            if (const Json& emitter = io.json()["KHR_audio_emitter"]["emitter"]; stated(emitter))
                io.values.read(emitter, io.row.emitters.emplace_back());
    });
}

template <FieldsOf<Buffer> Io>
void bindFields(Io& io) {
    io.field("name", &Buffer::name);
    io.field("uri", &Buffer::data);
    io.required("byteLength", &Buffer::size);
    bool khronos = false;
    if constexpr (!Io::reading)
        for (const std::string& name : io.context.scene->requiredExtensions)
            khronos = khronos || name == "KHR_meshopt_compression";
    io.group("extensions", [&] {
        io.group(io.has("KHR_meshopt_compression", khronos) ? "KHR_meshopt_compression" : "EXT_meshopt_compression",
                 [&] { io.field("fallback", &Buffer::fallback); });
    });
}

template <FieldsOf<MeshoptStream> Io>
void bindFields(Io& io, bool khronos) {
    io.required("buffer", &MeshoptStream::buffer);
    io.field("byteOffset", &MeshoptStream::offset);
    io.required("byteLength", &MeshoptStream::size);
    io.required("byteStride", &MeshoptStream::stride);
    io.required("count", &MeshoptStream::count);
    io.word("mode", &MeshoptStream::mode, {"ATTRIBUTES", "TRIANGLES", "INDICES"}, true);
    io.word("filter", &MeshoptStream::filter, {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"});
    if constexpr (Io::reading)
        io.row.khronos = khronos;
}

void bindFields(FieldsOf<BufferView> auto& io) {
    io.field("name", &BufferView::name);
    io.required("buffer", &BufferView::buffer);
    io.field("byteOffset", &BufferView::offset);
    io.required("byteLength", &BufferView::size);
    io.field("byteStride", &BufferView::stride);
    io.field("target", &BufferView::target);
    io.group("extensions", [&] {
        const bool khronos = io.has("KHR_meshopt_compression", io.row.meshopt && io.row.meshopt->khronos);
        io.object(khronos ? "KHR_meshopt_compression" : "EXT_meshopt_compression", &BufferView::meshopt, khronos);
    });
}

void bindFields(FieldsOf<Sparse> auto& io) {
    io.required("count", &Sparse::count);
    io.group("indices", [&] {
        io.required("bufferView", &Sparse::indexView);
        io.field("byteOffset", &Sparse::indexOffset);
        io.required("componentType", &Sparse::indexComponent);
    });
    io.group("values", [&] {
        io.required("bufferView", &Sparse::valueView);
        io.field("byteOffset", &Sparse::valueOffset);
    });
}

template <FieldsOf<Accessor> Io>
void bindFields(Io& io) {
    io.field("name", &Accessor::name);
    io.field("bufferView", &Accessor::view);
    io.field("byteOffset", &Accessor::offset);
    io.required("componentType", &Accessor::component);
    io.field("normalized", &Accessor::normalized);
    io.required("count", &Accessor::count);
    if (!io.word("type", &Accessor::type, {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"}, true))
        throw Error(At("/type"), "must be SCALAR, VEC2 to VEC4, or MAT2 to MAT4");
    io.field("min", &Accessor::min);
    io.field("max", &Accessor::max);
    io.object("sparse", &Accessor::sparse);
}

void bindFields(FieldsOf<VariantMapping> auto& io) {
    io.required("material", &VariantMapping::material);
    io.always("variants", &VariantMapping::variants);
}

void bindFields(FieldsOf<DracoStream> auto& io) {
    io.required("bufferView", &DracoStream::view);
    io.required("attributes", &DracoStream::attributes);
}

template <FieldsOf<Primitive> Io>
void bindFields(Io& io) {
    io.always("attributes", &Primitive::attributes);
    io.field("indices", &Primitive::indices);
    io.field("mode", &Primitive::mode);
    io.field("material", &Primitive::material);
    io.field("targets", &Primitive::targets);
    io.group("extensions", [&] {
        io.group("KHR_materials_variants", [&] { io.list("mappings", &Primitive::variants); });
        io.object("KHR_draco_mesh_compression", &Primitive::draco);
    });
    io.extras([&] { io.stored([&] { io.field("inherits", &Primitive::inherits); }); });
    if constexpr (Io::reading)
        io.row.foreign = holdsOthers(io.json()["extras"], {"libscene"}) ||
                         holdsOthers(io.json()["extensions"], {"KHR_materials_variants", "KHR_draco_mesh_compression"});
}

template <FieldsOf<Mesh> Io>
void bindFields(Io& io) {
    io.field("name", &Mesh::name);
    io.list("primitives", &Mesh::primitives);
    io.field("weights", &Mesh::weights);
    if constexpr (Io::reading)
        io.row.foreign = holdsOthers(io.json()["extras"], {}) || holdsOthers(io.json()["extensions"], {});
}

void bindFields(FieldsOf<Variant> auto& io) {
    io.always("name", &Variant::name);
}

void bindFields(FieldsOf<Skin> auto& io) {
    io.field("name", &Skin::name);
    io.required("joints", &Skin::joints);
    io.field("skeleton", &Skin::skeleton);
    io.field("inverseBindMatrices", &Skin::inverseBindMatrices);
}

void bindFields(FieldsOf<Curve> auto& io) {
    io.required("input", &Curve::times);
    io.required("output", &Curve::values);
    io.word("interpolation", &Curve::interpolation, {"LINEAR", "STEP", "CUBICSPLINE"});
}

/// Sets the node and property of a channel whose pointer leads into a node.
void resolvePointer(Channel& channel);
/// A channel's pointer, with its node's present index.
std::string currentPointer(const Channel& channel);

template <FieldsOf<Channel> Io>
void bindFields(Io& io) {
    io.required("sampler", &Channel::curve);
    io.group("target", [&] {
        if constexpr (!Io::reading) {
            if (!io.row.pointer.empty()) {
                io.json.member("path", "pointer").key("extensions").beginObject().key("KHR_animation_pointer");
                io.json.beginObject().member("pointer", currentPointer(io.row)).endObject().endObject();
                return;
            }
        }
        io.field("node", &Channel::node);
        io.word("path", &Channel::property, {"translation", "rotation", "scale", "weights"});
        io.group("extensions",
                 [&] { io.group("KHR_animation_pointer", [&] { io.field("pointer", &Channel::pointer); }); });
    });
    if constexpr (Io::reading)
        resolvePointer(io.row);
}

void bindFields(FieldsOf<Animation> auto& io) {
    io.field("name", &Animation::name);
    io.list("channels", &Animation::channels);
    io.list("samplers", &Animation::curves);
}

void bindFields(FieldsOf<Perspective> auto& io) {
    io.always("yfov", &Perspective::yFov);
    io.field("aspectRatio", &Perspective::aspectRatio);
    io.always("znear", &Perspective::zNear);
    io.field("zfar", &Perspective::zFar);
}

void bindFields(FieldsOf<Orthographic> auto& io) {
    io.always("xmag", &Orthographic::xMag);
    io.always("ymag", &Orthographic::yMag);
    io.always("znear", &Orthographic::zNear);
    io.always("zfar", &Orthographic::zFar);
}

template <FieldsOf<Camera> Io>
void bindFields(Io& io) {
    io.field("name", &Camera::name);
    if constexpr (!Io::reading)
        io.json.member("type", io.row.orthographic ? "orthographic" : "perspective");
    if (io.has("orthographic", io.row.orthographic.has_value()))
        io.object("orthographic", &Camera::orthographic);
    else
        io.object("perspective", &Camera::perspective);
    if constexpr (Io::reading)
        if (!io.row.orthographic && !io.row.perspective)
            io.row.perspective.emplace();
}

void bindFields(FieldsOf<Light> auto& io) {
    io.field("name", &Light::name);
    io.word("type", &Light::type, {"directional", "point", "spot"}, true);
    io.field("color", &Light::color);
    io.field("intensity", &Light::intensity);
    io.field("range", &Light::range);
    const auto cone = [&] {
        io.field("innerConeAngle", &Light::innerConeAngle);
        io.field("outerConeAngle", &Light::outerConeAngle);
    };
    if (io.row.type == LightType::spot)
        io.group("spot", cone, true);
}

template <class Io>
    requires MediaRow<typename Io::Row>
void bindFields(Io& io) {
    using Media = typename Io::Row;
    if constexpr (requires { &Media::name; })
        io.field("name", &Media::name);
    io.field("uri", &Media::data);
    io.field("bufferView", &Media::view);
    io.field("mimeType", &Media::mimeType);
}

void bindFields(FieldsOf<Sound> auto& io) {
    io.field("name", &Sound::name);
    io.field("audio", &Sound::audio);
    io.field("gain", &Sound::gain);
    io.field("playbackRate", &Sound::playbackRate);
    io.field("loop", &Sound::loop);
    // Earlier drafts of the extension spell it with a capital.
    io.field(io.has("autoPlay", false) ? "autoPlay" : "autoplay", &Sound::autoplay);
}

void bindFields(FieldsOf<Emitter> auto& io) {
    io.field("name", &Emitter::name);
    io.word("type", &Emitter::type, {"global", "positional"}, true);
    io.field("gain", &Emitter::gain);
    io.field("sources", &Emitter::sounds);
    const auto positional = [&] {
        io.word("shapeType", &Emitter::shape, {"omnidirectional", "cone"});
        io.field("coneInnerAngle", &Emitter::coneInnerAngle);
        io.field("coneOuterAngle", &Emitter::coneOuterAngle);
        io.field("coneOuterGain", &Emitter::coneOuterGain);
        io.word("distanceModel", &Emitter::distanceModel, {"linear", "inverse", "exponential"});
        io.field("maxDistance", &Emitter::maxDistance);
        io.field("refDistance", &Emitter::refDistance);
        io.field("rolloffFactor", &Emitter::rolloffFactor);
    };
    if (io.row.type == EmitterType::positional)
        io.group("positional", positional, true);
}

} // namespace scene::gltf
