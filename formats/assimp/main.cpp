#include "formats/assimp/export.h"
#include "formats/assimp/import.h"

int main(int argc, char** argv) {
    return scene::helper::serve(argc, argv, scene::assimp::importScene, scene::assimp::exportScene);
}
