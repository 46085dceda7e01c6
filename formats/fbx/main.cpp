#include "formats/fbx/fbx.h"

int main(int argc, char** argv) {
    return scene::helper::serve(argc, argv, scene::fbx::read, scene::fbx::write);
}
