#include "formats/dae/dae.h"

int main(int argc, char** argv) {
    return scene::process::serve(argc, argv, scene::dae::read, scene::dae::write);
}
