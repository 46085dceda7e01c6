#include "tools/scene-branches/commands.h"

int main(int argc, char** argv) {
    using namespace scene::cli;
    Tool tool("scene-branches", "Look at, cut and rearrange a scene's hierarchy, and keep everything else intact.");
    declareTree(tool);
    declareLook(tool);
    declareDiff(tool);
    declareCut(tool);
    declareRearrange(tool);
    declareAdd(tool);
    declareSet(tool);
    return tool.run(argc, argv);
}
