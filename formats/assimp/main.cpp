#include "formats/assimp/import.h"
#include "formats/helper/serve.h"

int main(int argc, char** argv) {
    return scene::helper::serve(argc, argv, scene::assimp::importScene);
}
