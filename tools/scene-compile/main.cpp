#include "formats/ops/compile.h"
#include "libscene/base/parallel.h"
#include "libscene/base/text.h"
#include "tools/common/tool.h"

using namespace scene;
using namespace scene::cli;

namespace {

using Size = std::optional<uint64_t>;

void writeCost(JsonWriter& json, std::string_view key, const DrawCost& cost, Size bytes) {
    json.key(key).beginObject().member("drawCalls", cost.drawCalls).member("triangles", cost.triangles).key("bytes");
    (bytes ? json.value(*bytes) : json.null()).endObject();
}

void report(Job& job, const CompileReport& costs, Size before, Size after) {
    writeCost(job.json, "before", costs.before, before);
    writeCost(job.json, "after", costs.after, after);
    job.text =
        fmt::format("draw calls {} -> {}, triangles {} -> {}, bytes {} -> {}\n", grouped(costs.before.drawCalls),
                    grouped(costs.after.drawCalls), grouped(costs.before.triangles), grouped(costs.after.triangles),
                    before ? grouped(*before) : "unknown", after ? grouped(*after) : "unknown");
}

void compile(Job& job, CompileSceneOptions options) {
    options.selection = {job.run.select, job.run.exclude};
    const Size before = glbSize(job.scene, job.file);
    const CompileReport costs = compileScene(job.scene, options);
    job.notes.append(costs.notes);
    constexpr size_t manyAccessors = 500;
    Size after;
    sideBySide(job.scene.accessors.size() > manyAccessors, [&] { job.write(); }, [&] { after = glbSize(job.scene); });
    report(job, costs, before, after);
}

} // namespace

int main(int argc, char** argv) {
    CompileSceneOptions options;
    Tool tool("scene-compile", "Prepares a scene for drawing: the same picture in fewer draw calls.");
    Command& command = tool.command("", "",
                                    {"scene-compile town.glb -o town-fast.glb",
                                     "scene-compile town.glb --keep door --no-instancing -o town-doors.glb",
                                     "scene-compile town.glb --quantize --compress meshopt -o town-web.glb"});
    command.flag("--marked", options.marked, "Compile only the branches that have the optimise flag");
    command.texts("--keep", "SELECTOR", options.keep, "Keep these nodes too; may be repeated");
    command.option("--no-instancing", "", "Bake repeated meshes, rather than instance them",
                   [&](const std::string& /*text*/) { options.instancing = false; });
    command.flag("--quantize", options.quantize, "Store vertices in 8 and 16 bits");
    command.pick("--compress", {"meshopt", "draco"}, "Compress the geometry with this codec",
                 [&](size_t codec) { options.codec = static_cast<GeometryCodec>(codec); });
    command.edits([&](Job& job) { compile(job, options); });
    return tool.run(argc, argv);
}
