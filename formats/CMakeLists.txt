file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/formats/((assimp|threemf)/[^/]*|[^/]*/main\\.cpp)$")
add_library(scene-formats STATIC ${sources})
target_link_libraries(scene-formats PUBLIC scene)

find_package(simdjson REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
target_link_libraries(scene-formats PRIVATE simdjson::simdjson meshoptimizer::meshoptimizer)
# Loading Draco's shared library takes a sixth of a run on a small file.
target_link_libraries(scene-formats PRIVATE $<IF:$<TARGET_EXISTS:draco::draco_static>,draco::draco_static,draco::draco>)

pkg_check_modules(images REQUIRED IMPORTED_TARGET GLOBAL spng libdeflate libturbojpeg libwebp libwebpmux)
target_link_libraries(scene-formats PRIVATE PkgConfig::images)

pkg_check_modules(audio REQUIRED IMPORTED_TARGET GLOBAL sndfile openal)
target_link_libraries(scene-formats PRIVATE PkgConfig::audio)

# A helper is a program that the tools run for some formats, and the only one that loads those formats' libraries.
# Whatever calls readScene or writeScene depends on scene-helpers.
add_custom_target(scene-helpers)
function(add_helper name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE scene-formats)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
    add_dependencies(scene-helpers ${name})
endfunction()

find_package(assimp REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
file(GLOB sources CONFIGURE_DEPENDS assimp/*.cpp)
add_helper(scene-assimp ${sources})
target_link_libraries(scene-assimp PRIVATE assimp::assimp pugixml::pugixml PkgConfig::stb)

pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
file(GLOB sources CONFIGURE_DEPENDS threemf/*.cpp)
add_helper(scene-3mf ${sources})
target_link_libraries(scene-3mf PRIVATE pugixml::pugixml PkgConfig::minizip)

find_package(TIFF 4.5 REQUIRED)
find_path(GEOTIFF_INCLUDE_DIR geotiff.h PATH_SUFFIXES geotiff REQUIRED)
find_library(GEOTIFF_LIBRARY geotiff REQUIRED)
target_include_directories(scene-formats SYSTEM PRIVATE ${GEOTIFF_INCLUDE_DIR})
target_link_libraries(scene-formats PRIVATE ${GEOTIFF_LIBRARY} TIFF::TIFF)
add_helper(scene-heightmap heightmap/main.cpp)
