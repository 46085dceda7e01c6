#include "libscene/core/gltf/header.h"
#include "libscene/query/fingerprint.h"
#include "libscene/query/select.h"
#include "tools/scene-validate/checks.h"

#include <regex.h>

#include <algorithm>
#include <bit>

namespace scene::validate {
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
std::string labelOf(const Scene& scene, gltf::Address object) {
    const std::string_view name = gltf::nameOf(scene, object);
    return name.empty() ? gltf::pointerOf(object) : fmt::format("'{}'", name);
}

template <class List, class IdOf>
void checkNames(const Check& check, Kind kind, const List& list, const IdOf& idOf) {
    const Pattern pattern(check.limit.texts[0]);
    for (const auto& item : list) {
        const gltf::Address object{kind, std::invoke(idOf, item).index};
        if (const std::string name(gltf::nameOf(check.asset.scene, object)); !pattern.matches(name))
            check.report(gltf::pointerOf(object),
                         name.empty() ? fmt::format("has no name, and needs one like {}", check.limit.texts[0])
                                      : fmt::format("the name '{}' does not match {}", name, check.limit.texts[0]),
                         0);
    }
}

void reportPicture(const Check& check, const Asset::Picture& picture, std::string_view fault, double excess) {
    const Image& image = check.asset.scene.images[picture.id];
    check.report(pointerTo(Kind::image, picture.id),
                 fmt::format("image '{}' is {}x{}, {}", image.name.empty() ? image.data.uri : image.name,
                             picture.size.width, picture.size.height, fault),
                 excess);
}

template <class Row>
void addMissing(const Scene& scene, const Table<Row>& table, Kind kind, Issues& issues) {
    for (const Id<Row> id : table.ids()) {
        try {
            table[id].view ? bytesOf(scene, table[id].view) : table[id].data.bytes.get();
        } catch (const Error& error) {
            issues.push_back({std::string(missingCode), Severity::error, pointerTo(kind, id), error.what()});
        }
    }
}

} // namespace

Issues missingResources(const Scene& scene, Notes& notes) {
    Issues issues;
    std::erase_if(notes, [&](const Diagnostic& note) {
        if (note.code() == Code::missingLibrary)
            issues.push_back({std::string(missingCode), Severity::error, "", note.line()});
        return note.code() == Code::missingLibrary;
    });
    gltf::forEachMediaTable(scene, [&](Kind kind, const auto& table) { addMissing(scene, table, kind, issues); });
    return issues;
}

void checkJoints(const Check& check) {
    for (const Used<SkinId>& skin : check.asset.objects().skins)
        if (const auto joints = static_cast<double>(check.asset.scene.skins[skin.id].joints.size());
            joints > check.limit.numbers[0])
            check.report(pointerTo(Kind::skin, skin.id),
                         fmt::format("{} joints, and the budget is {}", joints, check.limit.numbers[0]),
                         joints - check.limit.numbers[0]);
}

void checkTextureSizes(const Check& check) {
    const double limit = check.limit.numbers[0];
    for (const Asset::Picture& picture : check.asset.pictures())
        if (const double side = std::max(picture.size.width, picture.size.height); side > limit)
            reportPicture(check, picture, fmt::format("and the budget is {}", limit), side - limit);
}

void checkPowersOfTwo(const Check& check) {
    for (const Asset::Picture& picture : check.asset.pictures())
        if (!std::has_single_bit(picture.size.area()))
            reportPicture(check, picture, "which is not a power of two each way", 0);
}

void parsePattern(const std::string& text, Limit& limit) {
    const Pattern compiles(text);
    // The C library would take \d for a plain d.
    if (text.find("\\d") != std::string::npos)
        throw Error("POSIX expressions have no \\d; write [0-9]");
    limit.texts = {text};
}

void checkNodeNames(const Check& check) {
    checkNames(check, Kind::node, check.asset.nodes(), std::identity());
}

void checkMeshNames(const Check& check) {
    checkNames(check, Kind::mesh, check.asset.objects().meshes, &Used<MeshId>::id);
}

void checkMaterialNames(const Check& check) {
    checkNames(check, Kind::material, check.asset.objects().materials, &Used<MaterialId>::id);
}

void checkRequiredNodes(const Check& check) {
    for (const std::string& selector : matchNodes(check.asset.scene, check.limit.texts).unmatched)
        check.report("", fmt::format("no node matches '{}'", selector), 0);
}

void checkExtensions(const Check& check) {
    JsonParser parser;
    const std::vector<std::string> used = gltf::stringsOf(parser.parse(check.asset.scene.source)["extensionsUsed"]);
    for (size_t index = 0; index < used.size(); ++index)
        if (std::ranges::none_of(check.limit.texts, [&](const auto& glob) { return matchesName(glob, used[index]); }))
            check.report(fmt::format("/extensionsUsed/{}", index), fmt::format("{} is not allowed", used[index]), 0);
}

void checkUnused(const Check& check) {
    const Scene& scene = check.asset.scene;
    // Readers keep just what nothing refers to.
    for (const Kind kind : gltf::allKinds)
        if (kind != Kind::stage && kind != Kind::node && kind != Kind::animation && kind != Kind::variant)
            for (gltf::Address object{kind, 0}; object.index < gltf::countOf(scene, kind); ++object.index)
                if (gltf::infoOf(scene, object).kept)
                    check.report(gltf::pointerOf(object), fmt::format("nothing uses {}", labelOf(scene, object)), 0);
}

void checkDuplicates(const Check& check) {
    const Scene& scene = check.asset.scene;
    gltf::Fingerprints fingerprints(scene, gltf::Names::ignored);
    for (const Kind kind : {Kind::mesh, Kind::material, Kind::image}) {
        std::map<uint64_t, gltf::Address> firsts;
        for (gltf::Address object{kind, 0}; object.index < gltf::countOf(scene, kind); ++object.index)
            if (const auto [first, isFirst] = firsts.emplace(fingerprints.of(object), object); !isFirst)
                check.report(gltf::pointerOf(object),
                             fmt::format("{} equals {}", labelOf(scene, object), labelOf(scene, first->second)), 0);
    }
}

} // namespace scene::validate
