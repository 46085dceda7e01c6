#include "formats/gltf/validate/checks.h"
#include "formats/gltf/validate/values.h"

#include <map>

namespace scene::gltf::rules {
namespace {

constexpr std::array outputFormats = std::to_array<std::pair<std::string_view, Formats>>({
    {"translation", {"VEC3", "f32"}},
    {"rotation", {"VEC4", anyFractions}},
    {"scale", {"VEC3", "f32"}},
    {"weights", {"SCALAR", anyFractions}},
});

bool isCubic(const Json& sampler) {
    return sampler["interpolation"].string() == "CUBICSPLINE";
}

bool isJsonPointer(std::string_view text) {
    for (size_t tilde = text.find('~'); tilde != std::string_view::npos; tilde = text.find('~', tilde + 1))
        if (!isAmong(text.substr(tilde, 2), "~0 ~1"))
            return false;
    return text.empty() || text.front() == '/';
}

/// An accessor that is read by the processor, and so is packed tightly.
AccessorId usePacked(Storage& storage, const Cursor& reference, Usage usage, IssueCode strided) {
    const AccessorId id = storage.accessor(*reference);
    if (id)
        storage.use(reference, id, usage);
    if (id && storage.strideOf(id) != 0)
        reference.report(strided);
    return id;
}

void checkSampler(Storage& storage, const Cursor& sampler) {
    const Cursor input = sampler["input"];
    const AccessorId times = usePacked(storage, input, Usage::times, "ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE");
    usePacked(storage, sampler["output"], Usage::keys, "ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE");
    if (!times)
        return;
    if (storage.checkFormat(input, times, {"SCALAR", "f32"}, "ANIMATION_SAMPLER_INPUT_ACCESSOR_INVALID_FORMAT"))
        storage.defer("times", input, times, checkTimes);
    if (!storage.hasBounds(times))
        input.report("ANIMATION_SAMPLER_INPUT_ACCESSOR_WITHOUT_BOUNDS");
    if (isCubic(*sampler) && storage[times].count < 2)
        input.report("ANIMATION_SAMPLER_INPUT_ACCESSOR_TOO_FEW_ELEMENTS");
}

void checkPointer(const Cursor& target, const Cursor& extension) {
    extension.report("INCOMPLETE_EXTENSION_SUPPORT");
    if (target["node"])
        extension.report("KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_NODE");
    if (target["path"]->string() != "pointer")
        extension.report("KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_PATH", target["path"].excerpt());
    if (const Cursor pointer = extension["pointer"]; !isJsonPointer(pointer->string()))
        pointer.report("PATTERN_MISMATCH", pointer.excerpt(), "a JSON pointer");
}

/// Returns the number of output elements for each key, or zero if nothing tells.
size_t checkTarget(const Document& document, const Cursor& target, const NodeTable& nodes) {
    const Cursor path = target["path"];
    const bool pointers = document.declares("KHR_animation_pointer");
    const std::string_view paths =
        pointers ? "translation rotation scale weights pointer" : "translation rotation scale weights";
    if (path->isString() && !isAmong(path->string(), paths))
        path.report("VALUE_NOT_IN_LIST", path.excerpt(), paths);
    if (pointers && target["extensions"]["KHR_animation_pointer"]->isObject())
        checkPointer(target, target["extensions"]["KHR_animation_pointer"]);

    const auto index = document.resolve(Kind::node, *target["node"]);
    const NodeFacts node = index ? nodes.facts[*index] : NodeFacts();
    if (path->string() == "weights") {
        const size_t targets = node.mesh ? nodes.targetCounts[node.mesh.index] : 0;
        if (index && targets == 0)
            target.report("ANIMATION_CHANNEL_TARGET_NODE_WEIGHTS_NO_MORPHS");
        return targets;
    }
    if (!isAmong(path->string(), "translation rotation scale"))
        return 0;
    if (node.hasMatrix)
        target.report("ANIMATION_CHANNEL_TARGET_NODE_MATRIX");
    if (node.skin)
        path.report("ANIMATION_CHANNEL_TARGET_NODE_SKIN");
    return 1;
}

/// `at` is the channel's reference to the sampler.
void checkOutput(Storage& storage, const Cursor& at, const Json& sampler, std::string_view path, size_t perKey) {
    const AccessorId times = storage.accessor(sampler["input"]);
    const AccessorId output = storage.accessor(sampler["output"]);
    const auto* formats = std::ranges::find(outputFormats, path, &std::pair<std::string_view, Formats>::first);
    if (!output || formats == outputFormats.end())
        return;
    const bool cubic = isCubic(sampler);
    if (storage.checkFormat(at, output, formats->second, "ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_FORMAT") &&
        path == "rotation")
        storage.defer(cubic ? "spline of rotations" : "rotations", at, output,
                      [cubic](const Scene& scene, AccessorId id, const Reporter& reporter) {
                          checkRotations(scene, id, cubic, reporter);
                      });
    const size_t needed = times ? storage[times].count * perKey * (cubic ? 3 : 1) : 0;
    if (needed != 0 && needed != storage[output].count)
        at.report("ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_COUNT", storage[output].count, needed);
}

/// Empty unless the channel drives a node.
std::string drivenBy(const Json& target) {
    if (target["node"].isNumber() && target["path"].isString())
        return fmt::format("/nodes/{}/{}", target["node"].number(), target["path"].string());
    return {};
}

void checkAnimation(Storage& storage, const Cursor& animation, const NodeTable& nodes) {
    std::vector<const Json*> samplers;
    animation["samplers"].forEachElement([&](const Cursor& sampler) {
        checkSampler(storage, sampler);
        samplers.push_back(&*sampler);
    });
    std::map<std::string, uint32_t> drivers;
    animation["channels"].forEachElement([&](const Cursor& channel) {
        const Cursor target = channel["target"];
        const Cursor sampler = channel["sampler"];
        const size_t perKey = checkTarget(storage.document(), target, nodes);
        if (const auto index = wholeNumber(*sampler); index && *index < samplers.size())
            checkOutput(storage, sampler, *samplers[*index], target["path"]->string(), perKey);
        else if (index)
            sampler.report("UNRESOLVED_REFERENCE", *index);
        const auto [first, isFirst] = drivers.emplace(drivenBy(*target), channel.index());
        if (!isFirst && !first->first.empty())
            Reporter(storage.document().issues(),
                     fmt::format("{}/channels/{}/target", animation.pointer(), first->second))
                .report("ANIMATION_DUPLICATE_TARGETS", channel.index());
    });
}

} // namespace

void checkAnimations(Storage& storage, const NodeTable& nodes) {
    storage.document().forEach(Kind::animation, [&](const Cursor& at) { checkAnimation(storage, at, nodes); });
}

void checkBindMatrices(Storage& storage) {
    storage.document().forEach(Kind::skin, [&](const Cursor& skin) {
        const Cursor matrices = skin["inverseBindMatrices"];
        const AccessorId id = usePacked(storage, matrices, Usage::bindMatrices, "SKIN_IBM_ACCESSOR_WITH_BYTESTRIDE");
        if (!id)
            return;
        if (storage.checkFormat(matrices, id, {"MAT4", "f32"}, "SKIN_IBM_INVALID_FORMAT"))
            storage.defer("affine", matrices, id, checkAffine);
        if (const size_t joints = lengthOf(*skin["joints"]); storage[id].count < joints)
            matrices.report("INVALID_IBM_ACCESSOR_COUNT", storage[id].count, joints);
    });
}

} // namespace scene::gltf::rules
