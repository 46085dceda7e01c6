#include "tools/scene-collect-materials/commands.h"

using namespace scene;

int main(int argc, char** argv) {
    cli::Tool tool("scene-collect-materials", "Lists, merges, assigns and gathers materials and their textures.");
    materials::declareList(tool);
    materials::declareDedupe(tool);
    materials::declareAssign(tool);
    materials::declareLibrary(tool);
    materials::declareTextures(tool);
    return tool.run(argc, argv);
}
