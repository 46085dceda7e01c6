// The jobs that load Embree or OpenAL. The ARGUMENT is a terrain, a list of rays or a sound file.

#include "formats/audio/device.h"
#include "formats/audio/soundtrack.h"
#include "formats/image/image.h"
#include "libscene/ops/pick.h"
#include "libscene/ops/terrain.h"
#include "libscene/render/sequence.h"
#include "libscene/sound/attach.h"
#include "scripts/benchmark/library/task.h"

#include <charconv>

using namespace scene;
using namespace scene::bench;

namespace {

constexpr Vec3 down{0, -1, 0};

std::unique_ptr<Terrain> terrainOf(Task& task) {
    return meshTerrain(task.read(task.argument));
}

/// The first three columns of one of the benchmark's own lists.
std::vector<Vec3> pointsIn(const Path& list) {
    const Bytes bytes = readFile(list);
    const std::string_view text = asText(bytes);
    std::vector<Vec3> points;
    for (size_t end = text.find('\n'); end + 1 < text.size(); end = text.find('\n', end + 1)) {
        Vec3& point = points.emplace_back();
        const char* at = &text[end];
        for (int axis = 0; axis < 3; ++axis)
            at = std::from_chars(at + 1, text.data() + text.size(), point[axis]).ptr;
    }
    return points;
}

void dropPoints(Task& task) {
    task.report(placePoints(*terrainOf(task), pointsIn(task.input), {.onMiss = OnMiss::keep}, task.notes).size());
}

void castRays(Task& task) {
    std::vector<Ray> rays;
    for (const Vec3& origin : pointsIn(task.argument))
        rays.push_back({origin, down});
    task.report(pick(task.scene, rays, {}).hits.size());
}

void render(Task& task) {
    drawSequence(task.scene, {.decodeImage = decodeImage},
                 [&](const SequenceFrame& frame) { task.product = encodeImage(frame.picture, ImageFormat::png); });
}

void mix(Task& task) {
    audio::ignoreSoundCards();
    task.product = audio::encodeWav(audio::renderSoundtrack(task.scene, {}, 1, {}, task.notes));
}

} // namespace

int main(int argc, char** argv) {
    constexpr OnMiss keep = OnMiss::keep;
    const Jobs jobs{
        {"place", [](Task& task) { placeOnTerrain(task.scene, *terrainOf(task), {task.parts()}, {.onMiss = keep}); }},
        {"project",
         [](Task& task) { projectOnTerrain(task.scene, *terrainOf(task), {{firstPart[0]}}, {.onMiss = keep}); }},
        {"drape", [](Task& task) { drapeOnTerrain(task.scene, *terrainOf(task), {{firstPart[0]}}, {.onMiss = keep}); }},
        {"shadow",
         [](Task& task) {
             addShadows(task.scene, *terrainOf(task), {{firstPart[0]}}, {.direction = Vec3(1, -2, 1), .onMiss = keep});
         }},
        {"points", dropPoints},
        {"pick", castRays},
        {"render", render},
        {"sounds", [](Task& task) { task.report(audio::playingSounds(task.scene, {}, {}, task.notes).size()); }},
        {"attach",
         [](Task& task) { attachSound(task.scene, firstGroup, {"chime", readFile(task.argument), "audio/wav"}); }},
        {"mix", mix},
    };
    return run(jobs, {argv, static_cast<size_t>(argc)});
}
