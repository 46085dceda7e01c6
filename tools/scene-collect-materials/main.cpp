#include "tools/scene-collect-materials/commands.h"

using namespace scene;

int main(int argc, char** argv) {
    cli::Tool tool("scene-collect-materials", "Lists, merges, assigns and gathers materials and their textures.");
    materials::addList(tool);
    materials::addDedupe(tool);
    materials::addAssign(tool);
    materials::addLibrary(tool);
    materials::addTextures(tool);
    return tool.run(argc, argv);
}
