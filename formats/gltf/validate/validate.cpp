#include "formats/gltf/validate/validate.h"

#include "formats/gltf/validate/checks.h"
#include "libscene/base/json_place.h"

namespace scene::gltf {
namespace {

using namespace rules;

bool isChecked(Kind kind) {
    const std::vector<std::string_view> path = pathOf(kind);
    return schemaOf(kind) != nullptr && (path.size() == 1 || isCheckedExtension(path[1]));
}

void checkSchemas(const Document& document) {
    checkSchema(document, document.root(), rootSchema);
    for (const Kind kind : allKinds)
        if (isChecked(kind) && kind != Kind::node)
            document.forEachInParallel(kind,
                                       [&](const Cursor& object) { checkSchema(document, object, *schemaOf(kind)); });
}

void reportUnused(const Document& document) {
    for (const Kind kind : allKinds)
        if (kind != Kind::stage && kind != Kind::animation && isChecked(kind))
            for (uint32_t index = 0; index < document.count(kind); ++index)
                if (!document.isUsed(kind, index))
                    Reporter(document.issues(), pointerOf({kind, index})).report("UNUSED_OBJECT");
}

void checkDocument(const Document& document, const Files& files) {
    if (!checkIsObject(document.root()) || !checkHeader(document))
        return;
    checkSchemas(document);
    Storage storage(document, files);
    const NodeTable nodes = checkNodes(storage);
    checkHierarchy(document, nodes);
    checkImages(storage, files);
    checkAppearance(document);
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
