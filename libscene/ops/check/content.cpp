#include "libscene/core/gltf/header.h"
#include "libscene/ops/check/checker.h"
#include "libscene/query/fingerprint.h"
#include "libscene/query/select.h"

#include <regex.h>

#include <algorithm>
#include <bit>

namespace scene {
namespace {

using gltf::Kind;

/// A POSIX extended regular expression, for whole names. The C library's does not recurse on a long name.
class Pattern {
public:
    explicit Pattern(const std::string& text) {
        if (const int failure = regcomp(&compiled_, ("^(" + text + ")$").c_str(), REG_EXTENDED | REG_NOSUB)) {
            std::array<char, 100> cause{};
            regerror(failure, &compiled_, cause.data(), cause.size());
            throw Error("'{}' is no regular expression: {}", text, cause.data());
        }
        // The C library would take \d for a plain d.
        if (text.find("\\d") != std::string::npos) {
            regfree(&compiled_);
            throw Error("POSIX expressions have no \\d; write [0-9]");
        }
    }
    Pattern(const Pattern&) = delete;
    Pattern& operator=(const Pattern&) = delete;
    ~Pattern() { regfree(&compiled_); }

    bool matches(const std::string& name) const {
        return name.find('\0') == std::string::npos && regexec(&compiled_, name.c_str(), 0, nullptr, 0) == 0;
    }

private:
    regex_t compiled_{};
};

/// `'oak'`, or the pointer for an object without a name.
std::string quotedName(const Scene& scene, gltf::Address object) {
    const std::string_view name = gltf::nameOf(scene, object);
    return name.empty() ? gltf::pointerOf(object) : fmt::format("'{}'", name);
}

} // namespace

void checkNamePattern(const std::string& pattern) {
    const Pattern compiles(pattern);
}

Issues missingResources(const Scene& scene) {
    Issues issues;
    gltf::forEachMediaTable(scene, [&](Kind kind, const auto& table) {
        for (const auto id : table.ids()) {
            try {
                table[id].view ? bytesOf(scene, table[id].view) : table[id].data.bytes.get();
            } catch (const Error& error) {
                issues.push_back({std::string(missingResourceCode), Severity::error, gltf::pointerOf({kind, id.index}),
                                  error.what()});
            }
        }
    });
    return issues;
}

namespace check {

void Checker::joints(uint64_t limit) {
    for (const Used<SkinId>& skin : objects().skins)
        if (const size_t count = scene_.skins[skin.id].joints.size(); count > limit)
            report(gltf::pointerOf({Kind::skin, skin.id.index}),
                   fmt::format("{} joints, and the budget is {}", count, limit), static_cast<double>(count - limit));
}

void Checker::reportImage(const SizedImage& image, std::string_view fault, double excess) {
    const Image& row = scene_.images[image.id];
    report(gltf::pointerOf({Kind::image, image.id.index}),
           fmt::format("image '{}' is {}x{}, {}", row.name.empty() ? row.data.uri : row.name, image.size.width,
                       image.size.height, fault),
           excess);
}

void Checker::textureSizes(uint64_t limit) {
    for (const SizedImage& image : images())
        if (const uint64_t side = std::max(image.size.width, image.size.height); side > limit)
            reportImage(image, fmt::format("and the budget is {}", limit), static_cast<double>(side - limit));
}

void Checker::powersOfTwo() {
    for (const SizedImage& image : images())
        if (!std::has_single_bit(image.size.area()))
            reportImage(image, "which is not a power of two each way");
}

void Checker::names(Kind kind, const std::string& pattern) {
    const Pattern compiled(pattern);
    const auto test = [&](uint32_t index) {
        if (const std::string name(gltf::nameOf(scene_, {kind, index})); !compiled.matches(name))
            report(gltf::pointerOf({kind, index}), name.empty()
                                                       ? fmt::format("has no name, and needs one like {}", pattern)
                                                       : fmt::format("the name '{}' does not match {}", name, pattern));
    };
    if (kind == Kind::node)
        std::ranges::for_each(nodes(), test, &NodeId::index);
    else if (kind == Kind::mesh)
        std::ranges::for_each(objects().meshes, test, [](const auto& used) { return used.id.index; });
    else
        std::ranges::for_each(objects().materials, test, [](const auto& used) { return used.id.index; });
}

void Checker::requiredNodes(std::span<const std::string> selectors) {
    for (const std::string& selector : matchNodes(scene_, selectors).unmatched)
        report("", fmt::format("no node matches '{}'", selector));
}

void Checker::extensions(std::span<const std::string> allowed) {
    JsonParser parser;
    const std::vector<std::string> used = gltf::stringsOf(parser.parse(scene_.source)["extensionsUsed"]);
    for (size_t index = 0; index < used.size(); ++index)
        if (std::ranges::none_of(allowed, [&](const auto& glob) { return matchesName(glob, used[index]); }))
            report(fmt::format("/extensionsUsed/{}", index), fmt::format("{} is not allowed", used[index]));
}

void Checker::unused() {
    // Readers keep just what nothing refers to.
    for (const Kind kind : gltf::allKinds)
        if (kind != Kind::stage && kind != Kind::node && kind != Kind::animation && kind != Kind::variant)
            for (gltf::Address object{kind, 0}; object.index < gltf::countOf(scene_, kind); ++object.index)
                if (gltf::infoOf(scene_, object).kept)
                    report(gltf::pointerOf(object), fmt::format("nothing uses {}", quotedName(scene_, object)));
}

void Checker::duplicates() {
    gltf::Fingerprints fingerprints(scene_, gltf::Names::ignored);
    for (const Kind kind : {Kind::mesh, Kind::material, Kind::image}) {
        std::map<uint64_t, gltf::Address> firsts;
        for (gltf::Address object{kind, 0}; object.index < gltf::countOf(scene_, kind); ++object.index)
            if (const auto [first, isFirst] = firsts.emplace(fingerprints.of(object), object); !isFirst)
                report(gltf::pointerOf(object),
                       fmt::format("{} equals {}", quotedName(scene_, object), quotedName(scene_, first->second)));
    }
}

} // namespace check
} // namespace scene
