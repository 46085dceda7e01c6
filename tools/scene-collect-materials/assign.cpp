#include "libscene/edit/graft.h"
#include "libscene/edit/inherit.h"
#include "libscene/query/fingerprint.h"
#include "libscene/query/select.h"
#include "tools/scene-collect-materials/commands.h"

#include <algorithm>

namespace scene::materials {
namespace {

uint64_t fingerprintOf(gltf::Fingerprints& fingerprints, MaterialId material) {
    return fingerprints.of({gltf::Kind::material, material.index});
}

/// By name or `#index`. Several of one name will do if they are equal.
MaterialId findMaterial(const Scene& scene, const std::string& wanted) {
    gltf::Fingerprints fingerprints(scene);
    MaterialId found;
    std::vector<std::string_view> names;
    for (const MaterialId id : scene.materials.ids()) {
        names.emplace_back(scene.materials[id].name);
        if (names.back() != wanted && fmt::format("#{}", id.index) != wanted)
            continue;
        if (found && fingerprintOf(fingerprints, found) != fingerprintOf(fingerprints, id))
            throw Error("materials #{} and #{} are both named '{}'; name one by its index", found.index, id.index,
                        wanted);
        found = found ? found : id;
    }
    if (!found)
        throw Error("no material is named '{}'{}", wanted, suggestion(wanted, names));
    return found;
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

void declareAssign(cli::Tool& tool) {
    cli::Command& assign = tool.command(
        "assign", "Gives the selected branches a material",
        {"scene-collect-materials assign town.glb --select house_1 --material grass --from hills.glb -o green.glb",
         "scene-collect-materials assign town.glb --select house_1 --material '#0' --inherit -o painted.glb"});
    struct State {
        std::string name;
        std::string from;
        std::string replace;
        bool inherit = false;
        Scene library;
        MaterialId inLibrary;
    };
    const auto state = std::make_shared<State>();
    assign.text("--material", "NAME", state->name, "The material, by name or #index").required();
    assign.text("--from", "LIBRARY", state->from, "Take it from this scene, with its textures");
    assign.text("--replace", "NAME", state->replace, "Change only what has this material, by glob or #index");
    assign.flag("--inherit", state->inherit, "Put it on the nodes, for the geometry below that has none of its own");
    assign.prepares([state](cli::Run& run) {
        if (state->inherit && !state->replace.empty())
            throw Error("--inherit and --replace exclude each other");
        if (state->from.empty())
            return;
        state->library = run.load(state->from);
        try {
            state->inLibrary = findMaterial(state->library, state->name);
        } catch (const Error& error) {
            throw error.within(state->from);
        }
    });
    assign.edits([state](cli::Job& job) {
        const std::vector<NodeId> branches = job.branches();
        const MaterialId material = state->inLibrary ? borrow(job.scene, state->library, state->inLibrary)
                                                     : findMaterial(job.scene, state->name);
        if (state->replace.empty())
            assignMaterial(job.scene, branches, material, state->inherit);
        else
            replaceMaterials(job.scene, branches, findUsed(job.scene, branches, state->replace), material);
        if (state->inherit && !isHandedDown(job.scene, branches, material))
            job.notes.add(Code::noEffect,
                          "no geometry takes the material yet, since --inherit leaves alone what has its own");
        else if (!state->inherit && collectMaterials(job.scene, branches).empty())
            job.notes.add(Code::noEffect, "nothing took the material, since the selection has no geometry");
        job.json.member("material", job.scene.materials[material].name).member("branches", branches.size());
    });
}

} // namespace scene::materials
