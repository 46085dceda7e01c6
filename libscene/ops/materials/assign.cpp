#include "libscene/edit/graft.h"
#include "libscene/edit/inherit.h"
#include "libscene/ops/materials.h"
#include "libscene/query/fingerprint.h"
#include "libscene/query/select.h"

#include <algorithm>

namespace scene {
namespace {

uint64_t fingerprintOf(gltf::Fingerprints& fingerprints, MaterialId material) {
    return fingerprints.of({gltf::Kind::material, material.index});
}

/// A library's material in `scene`: the one that an earlier run brought, or a new copy.
MaterialId borrow(Scene& scene, const Scene& library, MaterialId material) {
    gltf::Identities identities;
    gltf::Fingerprints theirs(library, gltf::Names::counted, &identities);
    gltf::Fingerprints ours(scene, gltf::Names::counted, &identities);
    for (const MaterialId id : scene.materials.ids())
        if (scene.materials[id].name == library.materials[material].name &&
            fingerprintOf(ours, id) == fingerprintOf(theirs, material))
            return id;
    return Grafter(library).copyMaterials(scene, std::span(&material, 1)).front();
}

/// Those of the branches' materials that a glob or `#index` names.
std::set<MaterialId> findUsed(const Scene& scene, std::span<const NodeId> branches, const std::string& pattern) {
    std::set<MaterialId> found;
    std::vector<std::string_view> names;
    for (const MaterialUse& use : collectMaterials(scene, branches)) {
        names.emplace_back(scene.materials[use.id].name);
        if (matchesName(pattern, scene.materials[use.id].name) || pattern == fmt::format("#{}", use.id.index))
            found.insert(use.id);
    }
    if (found.empty())
        throw Error(At("--replace"), "the selection uses no material like '{}'{}", pattern, suggestion(pattern, names));
    return found;
}

bool isHandedDown(const Scene& scene, std::span<const NodeId> branches, MaterialId material) {
    return std::ranges::any_of(collectMaterials(scene, branches), [&](const MaterialUse& use) {
        return use.id == material && !use.inheritedFrom.empty();
    });
}

} // namespace

MaterialId findMaterial(const Scene& scene, const std::string& name) {
    gltf::Fingerprints fingerprints(scene);
    MaterialId found;
    std::vector<std::string_view> names;
    for (const MaterialId id : scene.materials.ids()) {
        names.emplace_back(scene.materials[id].name);
        if (names.back() != name && fmt::format("#{}", id.index) != name)
            continue;
        if (found && fingerprintOf(fingerprints, found) != fingerprintOf(fingerprints, id))
            throw Error("materials #{} and #{} are both named '{}'; name one by its index", found.index, id.index,
                        name);
        found = found ? found : id;
    }
    if (!found)
        throw Error("no material is named '{}'{}", name, suggestion(name, names));
    return found;
}

void AssignOptions::check() const {
    if (inherit && !replace.empty())
        throw Error("--inherit and --replace exclude each other");
}

AssignReport assignMaterial(Scene& scene, std::span<const NodeId> branches, const AssignOptions& options) {
    options.check();
    const Scene* library = options.library;
    const MaterialId material = library != nullptr ? borrow(scene, *library, findMaterial(*library, options.material))
                                                   : findMaterial(scene, options.material);
    if (options.replace.empty())
        assignMaterial(scene, branches, material, options.inherit);
    else
        replaceMaterials(scene, branches, findUsed(scene, branches, options.replace), material);
    AssignReport report{material};
    if (options.inherit && !isHandedDown(scene, branches, material))
        report.notes.add(Code::noEffect,
                         "no geometry takes the material yet, since --inherit leaves alone what has its own");
    else if (!options.inherit && collectMaterials(scene, branches).empty())
        report.notes.add(Code::noEffect, "nothing took the material, since the selection has no geometry");
    return report;
}

} // namespace scene
