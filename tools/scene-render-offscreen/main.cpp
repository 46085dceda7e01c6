#include "tools/common/log.h"
#include "tools/scene-render-offscreen/output.h"
#include "tools/scene-render-offscreen/sheet_run.h"

using namespace scene;
using namespace scene::cli;

namespace {

void renderInput(Job& job, const RenderSettings& settings) {
    Output output(job.run, settings, job.output, job.files);
    output.spare(readInput(job));
    drawFrames(
        job, settings, [&](const std::string& side) { return output.keptFraming(0, side); },
        [&](const Frame& frame) { output.add(frame); });
    output.finish(settings.frameCount() > 0 ? secondsPerFrame(job.scene, settings) : 0);
    output.write(job.json);
    job.notes.append(output.notes());
    for (const std::string& difference : output.differences())
        logError(fmt::format("{}: {}", job.file, difference));
    job.status = output.differences().empty() ? done : checkFailed;
}

} // namespace

int main(int argc, char** argv) {
    Tool tool("scene-render-offscreen", "Draw a scene into a picture, without a display or a GPU");
    Command& command = tool.command("", "Draw a scene",
                                    {"scene-render-offscreen town.glb -o town.png",
                                     "scene-render-offscreen town.glb -o house.png --select house_1 --shadows --ground",
                                     "scene-render-offscreen town.glb -o turn.webp --turntable 24 --size 320x320",
                                     "scene-render-offscreen town.glb --compare reference.png --update"});
    RenderSettings settings;
    settings.addTo(command);
    command.option("--sheet", "", "Put all inputs, views or frames on one labelled sheet; --size is each one's",
                   [&](const std::string&) {
                       settings.sheet = true;
                       command.runs([&](const Run& run) { return runSheet(run, settings); });
                   });
    command.prepares([&](Run& run) { settings.prepare(run); });
    command.produces(".png", [&](Job& job) { renderInput(job, settings); });
    return tool.run(argc, argv);
}
