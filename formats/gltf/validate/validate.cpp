#include "formats/gltf/validate/validate.h"

#include "formats/gltf/validate/checks.h"
#include "libscene/base/json_place.h"

namespace scene::gltf {
namespace {

using namespace rules;

void checkShapes(const Document& document) {
    checkShape(document, document.root(), *shapeOf(Kind::root));
    for (const Kind kind : allKinds)
        if (const Shape* shape = shapeOf(kind); shape != nullptr && kind != Kind::node)
            document.forEachInParallel(kind, [&](const Cursor& object) { checkShape(document, object, *shape); });
}

void reportUnused(const Document& document) {
    for (const Kind kind : allKinds)
        if (kind != Kind::stage && kind != Kind::animation && shapeOf(kind) != nullptr)
            for (uint32_t index = 0; index < document.count(kind); ++index)
                if (!document.isUsed(kind, index))
                    Reporter(document.issues(), pointerOf({kind, index})).report("UNUSED_OBJECT");
}

void checkDocument(const Document& document, const Files& files) {
    if (!checkIsObject(document.root()) || !checkHeader(document))
        return;
    checkShapes(document);
    Storage storage(document, files);
    const NodeTable nodes = checkNodes(storage);
    checkHierarchy(document, nodes);
    checkImages(storage, files);
    checkLooks(document);
    checkMeshes(storage, nodes);
    checkBindMatrices(storage);
    checkAnimations(storage, nodes);
    storage.checkData();
    reportUnused(document);
}

} // namespace

Issues validate(const Bytes& bytes, const Path& path, const Access& access) {
    Issues issues;
    const Files files{checkContainer(bytes, path, issues), path, access};
    if (!files.container.json)
        return issues;
    const size_t ofContainer = issues.size();
    try {
        const Document document(*files.container.json, issues);
        checkDocument(document, files);
    } catch (const JsonError& failure) {
        issues.resize(ofContainer);
        Reporter(issues, "").report("INVALID_JSON", located(failure, *files.container.json).what());
    }
    // The Khronos validator spells the top-level object so.
    for (Issue& issue : issues)
        if (issue.code == "UNDEFINED_PROPERTY" && issue.pointer.empty())
            issue.pointer += '/';
    return issues;
}

std::vector<std::string_view> issueCodes() {
    std::vector<std::string_view> names(codes.size());
    std::ranges::transform(codes, names.begin(), &CodeRow::name);
    return names;
}

} // namespace scene::gltf
