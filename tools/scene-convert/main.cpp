#include "formats/gltf/compress.h"
#include "tools/common/tool.h"

using namespace scene;

int main(int argc, char** argv) {
    cli::Tool tool("scene-convert", "Converts scenes between formats. Between glTF and GLB, nothing is lost.");
    cli::Command& convert = tool.command("", "",
                                         {"scene-convert town.glb -o town.gltf", "scene-convert town.glb -o town.obj",
                                          "scene-convert town.glb hills.glb --out-dir converted --format gltf"});
    bool decompress = false;
    convert.flag("--decompress", decompress, "Store Draco and meshopt geometry plainly");
    convert.edits([&](cli::Job& job) {
        if (job.hasSelection())
            throw Error("scene-convert takes whole files; cut out a selection with scene-branches extract");
        const std::string extension = lowerExtension(job.file);
        if ((job.run.read.units || job.run.read.up) && (extension == ".glb" || extension == ".gltf"))
            job.notes.add(Code::noEffect,
                          "glTF is always in metres and Y-up, so --input-units and --input-up are ignored; "
                          "scene-branches transform scales and turns it");
        if (!job.run.stage.empty())
            job.scene.defaultStage = job.scene.stage;
        if (decompress)
            gltf::decompress(job.scene);
    });
    return tool.run(argc, argv);
}
