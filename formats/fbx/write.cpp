#include "formats/conventions/color.h"
#include "formats/fbx/encoder.h"
#include "formats/fbx/euler.h"
#include "formats/fbx/fbx.h"
#include "formats/fbx/phong.h"
#include "formats/snapshot/losses.h"
#include "libscene/mesh/normals.h"

#include <algorithm>
#include <utility>

namespace scene::fbx {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view creator = "scene-tools";

/// The values of one attribute over all surfaces of a model, and each corner's index in them.
struct Indexed {
    std::vector<double> values;
    std::vector<int32_t> indices;

    template <class T, class Convert = std::identity>
    void add(const std::vector<T>& more, std::span<const uint32_t> corners, const Convert& convert = {}) {
        const size_t first = values.size() / T::length();
        for (const T& value : more) {
            const auto converted = convert(value);
            values.insert(values.end(), &converted.x, &converted.x + T::length());
        }
        for (const uint32_t corner : corners)
            indices.push_back(static_cast<int32_t>(first + corner));
    }

    /// One `otherwise` serves a surface that has no values.
    template <class T, class Convert = std::identity>
    void add(const Surface& surface, const std::vector<T>& more, const T& otherwise, const Convert& convert = {}) {
        if (more.empty())
            add(std::vector{otherwise}, std::vector<uint32_t>(surface.indices.size()), convert);
        else
            add(more, surface.indices, convert);
    }
};

/// Without normals glTF shades flat, and Blender smooth.
void addNormals(Indexed& normals, const Surface& surface) {
    if (!surface.normals.empty())
        return normals.add(surface.normals, surface.indices);
    std::vector<Vec3f> flat;
    std::vector<uint32_t> corners;
    for (size_t first = 0; first < surface.indices.size(); first += 3) {
        const auto at = [&](size_t corner) { return Vec3(surface.positions[surface.indices[first + corner]]); };
        corners.insert(corners.end(), 3, static_cast<uint32_t>(flat.size()));
        flat.push_back(unitNormal(areaVector(std::array{at(0), at(1), at(2)})));
    }
    normals.add(flat, corners);
}

std::string texCoordName(size_t set) {
    return set == 0 ? "UVMap" : fmt::format("UVMap{}", set);
}

class Writer {
public:
    Writer(const Scene& scene, const Snapshot& snapshot) : snapshot_(snapshot), phongs_(scene) {}

    std::string run() && {
        std::vector<Phong> materials;
        for (const MaterialId material : snapshot_.materials)
            materials.push_back(phongs_.of(material));
        writeHeader();
        writeDefinitions(materials);
        out_.open("Objects");
        for (const Phong::File& file : phongs_.files)
            writeVideo(file);
        for (const Phong& material : materials)
            writeMaterial(material);
        for (const Snapshot::Model& model : snapshot_.models)
            writeGeometry(model);
        for (const Snapshot::Item& item : snapshot_.items)
            writeModel(item);
        out_.close();
        out_.open("Connections");
        for (const auto& [part, owner, property] : connections_)
            if (property.empty())
                out_.leaf("C", "OO", part, owner);
            else
                out_.leaf("C", "OP", part, owner, property);
        out_.close();
        return std::move(out_).finish();
    }

private:
    struct Connection {
        int64_t part;
        int64_t owner;
        std::string_view property = {};
    };

    /// An id of zero stands for a model without triangles.
    struct Geometry {
        int64_t id = 0;
        std::vector<MaterialId> slots;
    };

    /// Opens an object, and returns its id.
    int64_t open(std::string_view kind, std::string name, std::string_view subclass) {
        // A zero byte parts the name from the class.
        std::ranges::replace(name, '\0', '_');
        out_.open(kind, ++lastId_, name.append("\0\1"sv).append(kind), subclass);
        return lastId_;
    }

    void writeHeader() {
        out_.open("FBXHeaderExtension");
        out_.leaf("FBXHeaderVersion", 1003);
        out_.leaf("FBXVersion", Encoder::version);
        out_.leaf("EncryptionType", 0);
        out_.leaf("Creator", creator);
        out_.close();
        out_.putFixedTime();
        out_.leaf("Creator", creator);
        out_.open("GlobalSettings");
        out_.leaf("Version", 1000);
        out_.open("Properties70");
        int32_t axis = 0;
        for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
            out_.property(name, "int", axis++);
            out_.property(name + "Sign", "int", 1);
        }
        // FBX counts the centimetres in a unit.
        out_.property("UnitScaleFactor", "double", 100.0);
        out_.property("OriginalUnitScaleFactor", "double", 100.0);
        out_.close();
        out_.close();
        out_.open("Documents");
        out_.leaf("Count", 1);
        out_.open("Document", ++lastId_, "Scene", "Scene");
        out_.leaf("RootNode", int64_t{0});
        out_.close();
        out_.close();
    }

    void writeDefinitions(const std::vector<Phong>& materials) {
        size_t textures = 0;
        for (const Phong& material : materials)
            textures += material.maps.size();
        const std::array<std::pair<std::string_view, size_t>, 6> counts{{{"GlobalSettings", 1},
                                                                         {"Model", snapshot_.items.size()},
                                                                         {"Geometry", snapshot_.models.size()},
                                                                         {"Material", materials.size()},
                                                                         {"Texture", textures},
                                                                         {"Video", phongs_.files.size()}}};
        out_.open("Definitions");
        out_.leaf("Version", 100);
        size_t total = 0;
        for (const auto& entry : counts)
            total += entry.second;
        out_.leaf("Count", static_cast<int32_t>(total));
        for (const auto& [kind, count] : counts) {
            out_.open("ObjectType", kind);
            out_.leaf("Count", static_cast<int32_t>(count));
            out_.close();
        }
        out_.close();
    }

    void writeVideo(const Phong::File& file) {
        videos_.push_back(open("Video", file.name, "Clip"));
        out_.leaf("Type", "Clip");
        out_.leaf("Filename", file.name);
        out_.leaf("RelativeFilename", file.name);
        out_.leaf("Content", Encoder::Raw{asText(file.content)});
        out_.close();
    }

    void writeTexture(const Phong::Map& map, int64_t material) {
        const std::string& name = phongs_.files[map.file].name;
        const int64_t id = open("Texture", name, "");
        out_.leaf("Type", "TextureVideoClip");
        out_.leaf("Version", 202);
        out_.open("Properties70");
        out_.property("UVSet", "KString", texCoordName(map.texCoord));
        out_.property("UseMaterial", "bool", 1);
        for (const auto& [mode, wrap] : {std::pair("WrapModeU", map.wrapU), std::pair("WrapModeV", map.wrapV)}) {
            out_.property(mode, "enum", int32_t{wrap == Wrap::clamp});
            if (wrap == Wrap::mirror)
                out_.property(fmt::format("{}Mirrors", mode), "bool", 1);
        }
        if (map.nearest)
            out_.property("NearestFilter", "bool", 1);
        out_.property("Translation", "Vector3D", Vec3(map.translation, 0));
        out_.property("Rotation", "Vector3D", Vec3(0, 0, map.radians));
        out_.property("Scaling", "Vector3D", Vec3(map.scaling, 1));
        out_.close();
        out_.leaf("FileName", name);
        out_.leaf("RelativeFilename", name);
        out_.close();
        connections_.insert(connections_.end(), {{id, material, map.property}, {videos_[map.file], id}});
    }

    void writeMaterial(const Phong& phong) {
        const Material& from = phong.material;
        const int64_t id = materials_.emplace_back(open("Material", from.name, ""));
        const double exponent = std::pow(10 * (1 - from.roughness), 2);
        out_.leaf("Version", 102);
        out_.leaf("ShadingModel", "phong");
        out_.open("Properties70");
        out_.property("DiffuseColor", "Color", Vec3(from.baseColor));
        out_.property("AmbientColor", "Color", Vec3(0));
        out_.property("EmissiveColor", "Color", from.emissive);
        out_.property("EmissiveFactor", "Number", from.emissiveStrength);
        out_.property("TransparentColor", "Color", Vec3(from.baseColor.a < 1 ? 1 : 0));
        out_.property("TransparencyFactor", "Number", 1 - from.baseColor.a);
        out_.property("Opacity", "double", from.baseColor.a);
        out_.property("SpecularColor", "Color", Vec3(1));
        out_.property("SpecularFactor", "Number", from.specular / 4);
        out_.property("Shininess", "double", exponent);
        out_.property("ShininessExponent", "Number", exponent);
        out_.property("ReflectionColor", "Color", Vec3(from.baseColor));
        out_.property("ReflectionFactor", "Number", from.metallic);
        out_.property("BumpFactor", "double", from.normalTexture.amount);
        // FBX has no place for these, and other programs pass over them.
        out_.leaf("P", "glTF", "Compound", "", "");
        out_.property("glTF|doubleSided", "bool", int32_t{from.doubleSided});
        out_.property("glTF|unlit", "bool", int32_t{from.unlit});
        out_.property("glTF|occlusion", "double", from.occlusionTexture.amount);
        out_.property("glTF|blend", "bool", int32_t{from.alphaMode == AlphaMode::blend});
        if (from.alphaMode == AlphaMode::mask)
            out_.property("glTF|alphaCutoff", "double", from.alphaCutoff);
        out_.close();
        out_.close();
        for (const Phong::Map& map : phong.maps)
            writeTexture(map, id);
    }

    /// Opens a layer element, and lists it for its layer.
    void openElement(std::string_view kind, size_t layer, std::string_view name, std::string_view mapping,
                     std::string_view reference = "IndexToDirect") {
        layers_[layer].push_back(kind);
        out_.open(kind, static_cast<int32_t>(layer));
        out_.leaf("Version", 101);
        out_.leaf("Name", name);
        out_.leaf("MappingInformationType", mapping);
        out_.leaf("ReferenceInformationType", reference);
    }

    void writeElement(std::string_view kind, size_t layer, std::string_view name, std::string_view values,
                      std::string_view indices, const Indexed& data) {
        openElement(kind, layer, name, "ByPolygonVertex");
        out_.leaf(values, data.values);
        out_.leaf(indices, data.indices);
        out_.close();
    }

    void writeAttributes(const std::vector<const Surface*>& surfaces) {
        const auto any = [&](const auto& has) { return std::ranges::any_of(surfaces, has); };
        const auto gather = [&](const auto& add) {
            Indexed all;
            for (const Surface* surface : surfaces)
                add(all, *surface);
            return all;
        };
        const Indexed normals = gather(addNormals);
        if (any([](const Surface* surface) { return surface->normals.empty(); })) {
            writeElement("LayerElementNormal", 0, "", "Normals", "NormalsIndex", normals);
        } else {
            openElement("LayerElementNormal", 0, "", "ByVertice", "Direct");
            out_.leaf("Normals", normals.values);
            out_.close();
        }
        if (any([](const Surface* surface) { return !surface->colors.empty(); }))
            writeElement("LayerElementColor", 0, "Color", "Colors", "ColorIndex",
                         gather([](Indexed& all, const Surface& surface) {
                             all.add(surface, surface.colors, Vec4f(1), srgbColor);
                         }));
        const bool second = any([](const Surface* surface) { return !surface->otherTexCoords.empty(); });
        const size_t sets =
            second ? 2 : size_t{any([](const Surface* surface) { return !surface->texCoords.empty(); })};
        for (size_t set = 0; set < sets; ++set)
            writeElement("LayerElementUV", set, texCoordName(set), "UV", "UVIndex",
                         gather([&](Indexed& all, const Surface& surface) {
                             all.add(surface, set == 0 ? surface.texCoords : surface.otherTexCoords, Vec2f(0));
                         }));
    }

    void writeLayers() {
        for (const auto& [layer, kinds] : std::exchange(layers_, {})) {
            out_.open("Layer", static_cast<int32_t>(layer));
            out_.leaf("Version", 100);
            for (const std::string_view kind : kinds) {
                out_.open("LayerElement");
                out_.leaf("Type", kind);
                out_.leaf("TypedIndex", static_cast<int32_t>(layer));
                out_.close();
            }
            out_.close();
        }
    }

    void writeGeometry(const Snapshot::Model& model) {
        Geometry& geometry = geometries_.emplace_back();
        std::vector<const Surface*> surfaces;
        Indexed points;
        std::vector<int32_t> slots;
        for (const Surface& surface : model.surfaces) {
            if (surface.topology != Topology::triangles)
                continue;
            surfaces.push_back(&surface);
            points.add(surface.positions, surface.indices);
            const auto slot =
                static_cast<int32_t>(std::ranges::find(geometry.slots, surface.material) - geometry.slots.begin());
            if (slot == std::ssize(geometry.slots))
                geometry.slots.push_back(surface.material);
            slots.resize(points.indices.size() / 3, slot);
        }
        if (surfaces.empty())
            return;
        for (size_t last = 2; last < points.indices.size(); last += 3)
            points.indices[last] = ~points.indices[last];
        geometry.id = open("Geometry", model.name, "Mesh");
        out_.leaf("GeometryVersion", 124);
        out_.leaf("Vertices", points.values);
        out_.leaf("PolygonVertexIndex", points.indices);
        writeAttributes(surfaces);
        const bool one = geometry.slots.size() == 1;
        openElement("LayerElementMaterial", 0, "", one ? "AllSame" : "ByPolygon");
        out_.leaf("Materials", one ? std::vector<int32_t>{0} : slots);
        out_.close();
        writeLayers();
        out_.close();
    }

    void writeModel(const Snapshot::Item& item) {
        const Geometry* geometry = item.model && geometries_[*item.model].id != 0 ? &geometries_[*item.model] : nullptr;
        const int64_t id = open("Model", item.name, geometry ? "Mesh" : "Null");
        const Trs trs = Transform(item.local).trs();
        out_.leaf("Version", 232);
        out_.open("Properties70");
        out_.property("Lcl Translation", "Lcl Translation", trs.translation);
        out_.property("Lcl Rotation", "Lcl Rotation", toDegrees(trs.rotation));
        out_.property("Lcl Scaling", "Lcl Scaling", trs.scale);
        out_.property("InheritType", "enum", 1);
        out_.property("DefaultAttributeIndex", "int", geometry ? 0 : -1);
        out_.close();
        out_.leaf("Shading", true);
        out_.leaf("Culling", "CullingOff");
        out_.close();
        connections_.push_back({id, item.parent ? models_[*item.parent] : 0});
        models_.push_back(id);
        if (!geometry)
            return;
        connections_.push_back({geometry->id, id});
        for (const MaterialId material : geometry->slots)
            connections_.push_back({materials_[snapshot_.positionOf(material)], id});
    }

    const Snapshot& snapshot_;
    PhongMaterials phongs_;
    Encoder out_;
    int64_t lastId_ = 1'000'000;
    std::vector<int64_t> videos_, materials_, models_;
    std::vector<Geometry> geometries_;
    std::vector<Connection> connections_;
    /// The elements of the open geometry.
    std::map<size_t, std::vector<std::string_view>> layers_;
};

} // namespace

process::Exported write(const Scene& scene, const Path& /*path*/, const WriteOptions& /*options*/, Notes& notes) {
    const Snapshot snapshot(scene);
    noteLosses(scene, snapshot, "FBX",
               {.hierarchy = true,
                .nearestFilters = true,
                .vertexColors = true,
                .materials = true,
                .maps = Maps::all,
                .sidesAndCutoffs = true},
               notes);
    return {Bytes::owning(Writer(scene, snapshot).run())};
}

} // namespace scene::fbx
