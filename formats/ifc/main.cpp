#include "formats/ifc/ifc.h"
#include "formats/process/serve.h"

int main(int argc, char** argv) {
    return scene::process::serve(argc, argv, scene::ifc::read);
}
