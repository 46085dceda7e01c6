#include "formats/gltf/validate/checks.h"
#include "formats/gltf/validate/values.h"

#include <charconv>
#include <map>

namespace scene::gltf::rules {
namespace {

struct Semantic {
    std::string_view name;
    /// Whether it comes in sets: TEXCOORD_0, TEXCOORD_1.
    bool numbered;
    Formats formats;
    /// The encodings under KHR_mesh_quantization.
    std::string_view quantized;
};

constexpr std::string_view fractions = "f32 u8n u16n";
constexpr std::string_view signedFractions = "f32 i8n i16n";
constexpr std::string_view anyShort = "f32 i8 i8n u8 u8n i16 i16n u16 u16n";

constexpr std::array vertexSemantics = std::to_array<Semantic>({
    {"POSITION", false, {"VEC3", "f32"}, anyShort},
    {"NORMAL", false, {"VEC3", "f32"}, signedFractions},
    {"TANGENT", false, {"VEC4", "f32"}, signedFractions},
    {"TEXCOORD", true, {"VEC2", fractions}, anyShort},
    {"COLOR", true, {"VEC3 VEC4", fractions}, fractions},
    {"JOINTS", true, {"VEC4", "u8 u16"}, "u8 u16"},
    {"WEIGHTS", true, {"VEC4", fractions}, fractions},
});

constexpr std::array morphSemantics = std::to_array<Semantic>({
    {"POSITION", false, {"VEC3", "f32"}, "f32 i8 i8n i16 i16n"},
    {"NORMAL", false, {"VEC3", "f32"}, signedFractions},
    {"TANGENT", false, {"VEC3", "f32"}, signedFractions},
    {"TEXCOORD", true, {"VEC2", anyFractions}, "f32 i8 i8n u8n i16 i16n u16n"},
    {"COLOR", true, {"VEC3 VEC4", anyFractions}, anyFractions},
});

/// The number in a name such as COLOR_1, if it is a set of `semantic`.
std::optional<uint32_t> setNumber(std::string_view name, std::string_view semantic) {
    if (!name.starts_with(semantic) || !name.substr(semantic.size()).starts_with('_'))
        return std::nullopt;
    const std::string_view digits = name.substr(semantic.size() + 1);
    uint32_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return digits == std::to_string(number) ? std::optional(number) : std::nullopt;
}

/// How many sets of a semantic there are.
size_t checkSets(const Cursor& attributes, std::string_view semantic) {
    size_t count = 0;
    size_t end = 0;
    for (const Json& attribute : *attributes) {
        if (const auto number = setNumber(attribute.key(), semantic)) {
            ++count;
            end = std::max(end, size_t{*number} + 1);
        }
    }
    if (end > count)
        attributes.report("MESH_PRIMITIVE_INDEXED_SEMANTIC_CONTINUITY", semantic);
    return count;
}

bool makesWholeShapes(size_t count, PrimitiveMode mode) {
    switch (mode) {
        case PrimitiveMode::points: return true;
        case PrimitiveMode::lines: return count % 2 == 0;
        case PrimitiveMode::triangles: return count % 3 == 0;
        default: return count >= (mode < PrimitiveMode::triangles ? 2 : 3);
    }
}

class MeshRules {
public:
    MeshRules(Storage& storage, const NodeTable& nodes)
        : storage_(storage), document_(storage.document()), firstInView_(document_.count(Kind::view)),
          fewestJoints_(document_.count(Kind::mesh), SIZE_MAX) {
        document_.forEach(Kind::material, [&](const Cursor& at) { needs_.push_back(needsOf(document_, *at)); });
        for (const NodeFacts& node : nodes.facts)
            if (node.mesh && node.skin)
                if (const size_t joints = lengthOf(*document_.at(Kind::skin, node.skin.index)["joints"]); joints > 0)
                    fewestJoints_[node.mesh.index] = std::min(fewestJoints_[node.mesh.index], joints);
    }

    void check(const Cursor& mesh, size_t targets) {
        if (const Cursor weights = mesh["weights"]; lengthOf(*weights) > 0 && weights->size() != targets)
            weights.report("MESH_INVALID_WEIGHTS_COUNT", weights->size(), targets);
        mesh["primitives"].forEachElement([&](const Cursor& primitive) {
            if (const size_t own = lengthOf(*primitive["targets"]); own != targets)
                (own > 0 ? primitive["targets"] : primitive)
                    .report("MESH_PRIMITIVES_UNEQUAL_TARGETS_COUNT", own, targets);
            checkPrimitive(primitive, fewestJoints_[mesh.index()]);
        });
    }

private:
    void checkPrimitive(const Cursor& primitive, size_t jointCount) {
        const Cursor attributes = primitive["attributes"];
        if (attributes->isObject() && !attributes["POSITION"])
            attributes.report("MESH_PRIMITIVE_NO_POSITION");
        if (attributes["TANGENT"] && !attributes["NORMAL"])
            attributes["TANGENT"].report("MESH_PRIMITIVE_TANGENT_WITHOUT_NORMAL");
        checkSets(attributes, "COLOR");
        const size_t texCoords = checkSets(attributes, "TEXCOORD");
        const size_t joints = checkSets(attributes, "JOINTS");
        const size_t weights = checkSets(attributes, "WEIGHTS");
        if (joints != weights)
            attributes.report("MESH_PRIMITIVE_JOINTS_WEIGHTS_MISMATCH", joints, weights);

        ValidAttributes valid;
        const size_t vertexCount = checkVertices(attributes, valid);
        if (jointCount != SIZE_MAX && joints > 0)
            deferInfluences(attributes, valid, joints, jointCount);
        checkElements(primitive, vertexCount);
        primitive["targets"].forEachElement([&](const Cursor& target) { checkTarget(target, *attributes); });
        checkMaterials(primitive, texCoords);
    }

    /// The attributes that have the right format and count.
    using ValidAttributes = std::map<std::string_view, AccessorId>;

    /// Returns the number of vertices, or zero if nothing tells.
    size_t checkVertices(const Cursor& attributes, ValidAttributes& valid) {
        size_t count = 0;
        attributes.forEachMember([&](const Cursor& attribute) {
            const bool wellFormed = checkAttribute(attribute, vertexSemantics);
            const AccessorId id = storage_.accessor(*attribute);
            if (!id)
                return;
            count = count == 0 ? storage_[id].count : count;
            if (storage_[id].count != count)
                attribute.report("MESH_PRIMITIVE_UNEQUAL_ACCESSOR_COUNT", storage_[id].count, count);
            else if (wellFormed)
                valid[attribute.key()] = id;
            if (wellFormed && isAmong(attribute.key(), "NORMAL TANGENT"))
                storage_.defer("directions", attribute, id, checkDirections);
            if (wellFormed && attribute.key() == "COLOR_0")
                storage_.defer("colors", attribute, id, checkColors);
        });
        return count;
    }

    /// Returns whether it is a known attribute in one of its formats.
    bool checkAttribute(const Cursor& attribute, std::span<const Semantic> semantics) {
        const std::string_view name = attribute.key();
        const auto semantic = std::ranges::find(semantics, name.substr(0, name.find('_')), &Semantic::name);
        const bool wellNamed =
            semantic != semantics.end() &&
            (semantic->numbered ? setNumber(name, semantic->name).has_value() : name == semantic->name);
        const bool ofExtension =
            name.starts_with("KHR_gaussian_splatting:") && document_.declares("KHR_gaussian_splatting");
        if (!wellNamed && !name.starts_with('_') && !ofExtension)
            attribute.report("MESH_PRIMITIVE_INVALID_ATTRIBUTE");
        const AccessorId id = storage_.accessor(*attribute);
        if (!id)
            return false;
        checkVertexLayout(attribute, id);
        if (name == "POSITION" && !storage_.hasBounds(id))
            attribute.report("MESH_PRIMITIVE_POSITION_ACCESSOR_WITHOUT_BOUNDS");
        if (semantic == semantics.end()) {
            if (storage_[id].component == Component::u32)
                attribute.report("MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_UNSIGNED_INT");
            return false;
        }
        const Formats formats = document_.declares("KHR_mesh_quantization")
                                    ? Formats{semantic->formats.types, semantic->quantized}
                                    : semantic->formats;
        return storage_.checkFormat(attribute, id, formats, "MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_INVALID_FORMAT");
    }

    void checkVertexLayout(const Cursor& attribute, AccessorId id) {
        const Accessor& accessor = storage_[id];
        storage_.use(attribute, id, Usage::vertices);
        const bool packed = accessor.view && storage_.strideOf(id) == 0;
        if (accessor.offset % 4 != 0 || (packed && elementSize(accessor) % 4 != 0))
            attribute.report("MESH_PRIMITIVE_ACCESSOR_UNALIGNED");
        if (!packed)
            return;
        AccessorId& first = firstInView_[accessor.view.index];
        if (first && first != id)
            attribute.report("MESH_PRIMITIVE_ACCESSOR_WITHOUT_BYTESTRIDE");
        first = first ? first : id;
    }

    void deferInfluences(const Cursor& attributes, ValidAttributes& valid, size_t setCount, size_t jointCount) {
        std::vector<AccessorId> sets;
        for (size_t set = 0; set < setCount; ++set)
            for (const std::string_view semantic : {"JOINTS", "WEIGHTS"}) {
                const auto found = valid.find(fmt::format("{}_{}", semantic, set));
                sets.push_back(found == valid.end() ? AccessorId() : found->second);
            }
        storage_.defer(fmt::format("influences of {}", jointCount), sets,
                       [&scene = storage_.scene(), sets, jointCount, pointer = attributes.pointer()](Issues& issues) {
                           checkInfluences(scene, sets, jointCount, pointer, issues);
                       });
    }

    void checkElements(const Cursor& primitive, size_t vertexCount) {
        const size_t modeNumber = std::min<size_t>(wholeNumber(*primitive["mode"]).value_or(4), 6);
        const auto mode = static_cast<PrimitiveMode>(modeNumber);
        const Cursor indices = primitive["indices"];
        const AccessorId id = storage_.accessor(*indices);
        const size_t count = id ? storage_[id].count : vertexCount;
        if (count > 0 && !makesWholeShapes(count, mode))
            primitive.report("MESH_PRIMITIVE_INCOMPATIBLE_MODE", count, modeNumber);
        if (!id)
            return;
        storage_.use(indices, id, Usage::indices);
        if (storage_.strideOf(id) != 0)
            indices.report("MESH_PRIMITIVE_INDICES_ACCESSOR_WITH_BYTESTRIDE");
        if (!storage_.checkFormat(indices, id, {"SCALAR", "u8 u16 u32"},
                                  "MESH_PRIMITIVE_INDICES_ACCESSOR_INVALID_FORMAT"))
            return;
        const size_t limit = vertexCount > 0 ? vertexCount : SIZE_MAX;
        storage_.defer(fmt::format("indices below {}", limit), indices, id,
                       [limit, mode](const Scene& scene, AccessorId accessor, const Reporter& at) {
                           checkIndices(scene, accessor, limit, mode == PrimitiveMode::triangles, at);
                       });
    }

    void checkTarget(const Cursor& target, const Json& attributes) {
        target.forEachMember([&](const Cursor& attribute) {
            checkAttribute(attribute, morphSemantics);
            const AccessorId id = storage_.accessor(*attribute);
            const AccessorId base = storage_.accessor(attributes[attribute.key()]);
            if (id && !base)
                attribute.report("MESH_PRIMITIVE_MORPH_TARGET_NO_BASE_ACCESSOR");
            else if (id && storage_[id].count != storage_[base].count)
                attribute.report("MESH_PRIMITIVE_MORPH_TARGET_INVALID_ATTRIBUTE_COUNT", storage_[id].count,
                                 storage_[base].count);
        });
    }

    void checkMaterials(const Cursor& primitive, size_t texCoords) const {
        const Cursor attributes = primitive["attributes"];
        bool usesTangents = checkMaterial(primitive["material"], *attributes, texCoords);
        std::set<double> variants;
        if (document_.declares("KHR_materials_variants"))
            primitive["extensions"]["KHR_materials_variants"]["mappings"].forEachElement([&](const Cursor& mapping) {
                usesTangents = checkMaterial(mapping["material"], *attributes, texCoords) || usesTangents;
                mapping["variants"].forEachElement([&](const Cursor& variant) {
                    if (variant->isNumber() && !variants.insert(variant->number()).second)
                        variant.report("KHR_MATERIALS_VARIANTS_NON_UNIQUE_VARIANT", variant->number());
                });
            });
        if (attributes["TANGENT"] && !usesTangents)
            attributes["TANGENT"].report("UNUSED_MESH_TANGENT");
    }

    /// Returns whether the material uses tangents.
    bool checkMaterial(const Cursor& material, const Json& attributes, size_t texCoords) const {
        const auto index = document_.resolve(Kind::material, *material);
        if (!index)
            return false;
        const MaterialNeeds& needs = needs_[*index];
        for (const auto& [texture, set] : needs.texCoords)
            if (set >= texCoords)
                material.report("MESH_PRIMITIVE_TOO_FEW_TEXCOORDS", texture, set);
        if (needs.tangents && !(attributes["NORMAL"] && attributes["TANGENT"]))
            material.report(needs.hasNormalTexture ? IssueCode("MESH_PRIMITIVE_GENERATED_TANGENT_SPACE")
                                                   : IssueCode("MESH_PRIMITIVE_NO_TANGENT_SPACE"));
        return needs.tangents;
    }

    Storage& storage_;
    const Document& document_;
    std::vector<MaterialNeeds> needs_;
    /// By view, the first attribute in it.
    std::vector<AccessorId> firstInView_;
    /// By mesh, the joints of the smallest skin that moves it.
    std::vector<size_t> fewestJoints_;
};

} // namespace

void checkMeshes(Storage& storage, const NodeTable& nodes) {
    MeshRules meshRules(storage, nodes);
    storage.document().forEach(Kind::mesh,
                               [&](const Cursor& mesh) { meshRules.check(mesh, nodes.targetCounts[mesh.index()]); });
}

} // namespace scene::gltf::rules
