// The jobs that load Embree or OpenAL. The ARGUMENT is a terrain, a list of rays or a sound file.

#include "formats/audio/device.h"
#include "formats/audio/soundtrack.h"
#include "formats/image/image.h"
#include "libscene/base/parallel.h"
#include "libscene/ops/terrain/drape.h"
#include "libscene/ops/terrain/mesh_terrain.h"
#include "libscene/ops/terrain/place.h"
#include "libscene/ops/terrain/project.h"
#include "libscene/ops/terrain/shadow.h"
#include "libscene/render/renderer.h"
#include "libscene/sound/attach.h"
#include "scripts/benchmark/library/task.h"

#include <algorithm>
#include <charconv>

using namespace scene;
using namespace scene::bench;

namespace {

constexpr Vec3 down{0, -1, 0};

MeshTerrain terrainOf(Task& task) {
    Scene ground = task.read(task.argument);
    const std::vector<NodeId> roots = ground.nodes.roots().toVector();
    return {std::move(ground), roots};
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
    std::vector<Vec3> points = pointsIn(task.input);
    task.report(projectPoints(terrainOf(task), points, down, down, points).size());
}

void pick(Task& task) {
    const std::vector<Vec3> origins = pointsIn(task.argument);
    const Pose pose(task.scene);
    const Geometry geometry(pose);
    const RayScene rays(geometry, task.roots());
    std::vector<std::optional<Hit>> hits(origins.size());
    parallelFor(origins.size(), 1024, [&](size_t ray) { hits[ray] = rays.nearest({origins[ray], down}); });
    task.report(std::ranges::count_if(hits, &std::optional<Hit>::has_value));
}

void render(Task& task) {
    const std::vector<NodeId> roots = task.roots();
    const Pose pose(task.scene);
    const Geometry geometry(pose, Detail::shading);
    const View view = aimedView({.size = {1024, 1024}}, subjectOf(geometry, roots, {}));
    const Picture picture = Renderer(task.scene, decodeImage).draw({geometry, roots, {}, view}).picture;
    task.product = encodeImage(picture, ImageFormat::png);
}

void mix(Task& task) {
    audio::ignoreSoundCards();
    task.product = audio::encodeWav(audio::renderSoundtrack(task.scene, {}, 1, {}, task.notes));
}

} // namespace

int main(int argc, char** argv) {
    constexpr OnMiss keep = OnMiss::keep;
    const Jobs jobs{
        {"place", [](Task& task) { placeOnTerrain(task.scene, terrainOf(task), {task.parts()}, {.onMiss = keep}); }},
        {"project", [](Task& task) { projectOnTerrain(task.scene, terrainOf(task), firstPart, {.onMiss = keep}); }},
        {"drape", [](Task& task) { drapeOnTerrain(task.scene, terrainOf(task), firstPart, {.onMiss = keep}); }},
        {"shadow",
         [](Task& task) {
             addShadows(task.scene, terrainOf(task), {{firstPart[0]}}, {.direction = Vec3(1, -2, 1), .onMiss = keep});
         }},
        {"points", dropPoints},
        {"pick", pick},
        {"render", render},
        {"sounds", [](Task& task) { task.report(audio::playingSounds(task.scene, {}, {}).size()); }},
        {"attach",
         [](Task& task) { attachSound(task.scene, firstGroup, {"chime", readFile(task.argument), "audio/wav"}); }},
        {"mix", mix},
    };
    return run(jobs, {argv, static_cast<size_t>(argc)});
}
