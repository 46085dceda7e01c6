#include "tools/scene-collect-materials/sharing.h"

#include "libscene/base/parallel.h"
#include "tools/common/batch.h"
#include "tools/common/text.h"
#include "tools/scene-collect-materials/commands.h"

namespace scene::materials {
namespace {

/// Naming every holder on every holder's row would grow with the square of a folder's size.
constexpr size_t mostNamed = 10;

struct Held {
    uint64_t fingerprint;
    gltf::Kind kind;
    std::string name;
};

std::vector<Held> heldBy(const cli::Job& job) {
    gltf::Fingerprints fingerprints(job.scene, gltf::Names::ignored);
    std::vector<Held> held;
    for (const MaterialUse& use : selectedMaterials(job)) {
        held.push_back({fingerprints.of({gltf::Kind::material, use.id.index}), gltf::Kind::material,
                        labelOf(job.scene.materials, use.id)});
        for (const ImageId image : imagesOf(job.scene, use.id))
            held.push_back(
                {fingerprints.of({gltf::Kind::image, image.index}), gltf::Kind::image, imageLabel(job.scene, image)});
    }
    return held;
}

} // namespace

void Sharing::survey(const cli::Run& run) {
    if (run.inputs.size() < 2)
        return;
    std::vector<std::vector<Held>> held(run.inputs.size());
    parallelFor(held.size(), 1, [&](size_t input) {
        // A pipe can be read only once.
        if (std::error_code ignored; std::filesystem::is_regular_file(run.inputs[input].path, ignored))
            cli::attempt([&] { held[input] = heldBy(cli::Job(run, input)); });
    });
    for (size_t input = 0; input < held.size(); ++input) {
        files_.push_back(run.inputs[input].path);
        for (Held& item : held[input]) {
            const auto [place, isNew] = placeOf_.emplace(item.fingerprint, items_.size());
            if (isNew)
                items_.push_back({item.kind, std::move(item.name)});
            if (std::vector<size_t>& inputs = items_[place->second].inputs; inputs.empty() || inputs.back() != input)
                inputs.push_back(input);
        }
    }
}

size_t Sharing::holders(uint64_t fingerprint) const {
    const auto found = placeOf_.find(fingerprint);
    return found == placeOf_.end() ? 1 : items_[found->second].inputs.size();
}

std::vector<std::string> Sharing::others(uint64_t fingerprint, size_t input) const {
    std::vector<std::string> names;
    if (const auto found = placeOf_.find(fingerprint); found != placeOf_.end())
        for (const size_t holder :
             std::span(items_[found->second].inputs).first(std::min(holders(fingerprint), mostNamed + 1)))
            if (holder != input && names.size() < mostNamed)
                names.push_back(files_[holder]);
    return names;
}

std::string Sharing::summary() const {
    if (files_.empty())
        return {};
    std::vector<std::vector<std::string>> rows{{"SHARED", "NAME", "FILES", "AMONG THEM"}};
    for (const gltf::Kind kind : {gltf::Kind::material, gltf::Kind::image}) {
        for (const Shared& item : items_) {
            if (item.kind != kind || item.inputs.size() < 2)
                continue;
            std::vector<std::string> names;
            for (size_t i = 0; i < std::min<size_t>(3, item.inputs.size()); ++i)
                names.push_back(files_[item.inputs[i]]);
            rows.push_back({kind == gltf::Kind::material ? "material" : "texture", item.name,
                            grouped(item.inputs.size()), joinedWithCommas(names)});
        }
    }
    return rows.size() == 1 ? "\nThe files share no materials or textures.\n" : '\n' + cli::alignedTable(rows);
}

} // namespace scene::materials
