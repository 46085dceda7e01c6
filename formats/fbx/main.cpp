#include "formats/fbx/fbx.h"

int main(int argc, char** argv) {
    return scene::process::serve(argc, argv, scene::fbx::read, scene::fbx::write);
}
