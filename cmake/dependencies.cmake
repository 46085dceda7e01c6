# What the two libraries link. The installed package includes this too, since static libraries pass their needs on.
find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(embree REQUIRED)
find_package(simdjson REQUIRED)
find_package(draco REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)
# spng comes last: it may be the only one from the system, whose folder would then be searched first for all.
pkg_check_modules(images REQUIRED IMPORTED_TARGET GLOBAL libdeflate libturbojpeg libwebp libwebpmux zlib spng)
pkg_check_modules(audio REQUIRED IMPORTED_TARGET GLOBAL sndfile openal)
