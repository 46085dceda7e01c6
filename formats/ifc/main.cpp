#include "formats/helper/serve.h"
#include "formats/ifc/ifc.h"

int main(int argc, char** argv) {
    return scene::helper::serve(argc, argv, scene::ifc::read);
}
