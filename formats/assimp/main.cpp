#include "formats/assimp/import.h"
#include "formats/process/serve.h"

int main(int argc, char** argv) {
    return scene::process::serve(argc, argv, scene::assimp::importScene);
}
