#include "formats/threemf/threemf.h"

int main(int argc, char** argv) {
    return scene::process::serve(argc, argv, scene::threemf::read, scene::threemf::write);
}
