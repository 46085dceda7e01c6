find_package(assimp REQUIRED)
find_package(pugixml REQUIRED)
find_package(GDAL CONFIG REQUIRED)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/formats/(assimp|dae|fbx|ifc|map/gdal|obj|phong|threemf)/[^/]*$")
add_library(scene-formats STATIC ${sources})
reuse_precompiled_headers(scene-formats)
target_link_libraries(scene-formats PUBLIC scene PRIVATE meshoptimizer::meshoptimizer PkgConfig::images PkgConfig::audio)
# Loading Draco's shared library takes a sixth of a run on a small file.
target_link_libraries(scene-formats PRIVATE $<IF:$<TARGET_EXISTS:draco::draco_static>,draco::draco_static,draco::draco>)
# Only one source needs toml++'s definitions.
target_link_libraries(scene-formats PRIVATE $<LINK_ONLY:PkgConfig::toml>)
set_source_files_properties(ops/inspect/rule_file.cpp PROPERTIES COMPILE_OPTIONS "${toml_CFLAGS}")

file(GLOB sources CONFIGURE_DEPENDS phong/*.cpp)
add_library(scene-phong STATIC ${sources})
reuse_precompiled_headers(scene-phong)
target_link_libraries(scene-phong PUBLIC scene-formats PRIVATE PkgConfig::stb)

# A helper is a program that the tools run for one folder's formats, and the only one that loads their libraries.
# Whatever calls readScene or writeScene depends on scene-helpers.
add_custom_target(scene-helpers)
function(add_helper name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${name} ${sources})
    reuse_precompiled_headers(${name})
    target_link_libraries(${name} PRIVATE scene-formats ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
    add_dependencies(scene-helpers ${name})
    install(TARGETS ${name} DESTINATION libexec COMPONENT tools)
endfunction()

add_helper(scene-3mf threemf pugixml::pugixml PkgConfig::minizip)
add_helper(scene-assimp assimp scene-phong assimp::assimp)
add_helper(scene-dae dae scene-phong pugixml::pugixml)
add_helper(scene-fbx fbx scene-phong PkgConfig::images)
add_helper(scene-gdal map/gdal GDAL::GDAL)
add_helper(scene-ifc ifc)
add_helper(scene-obj obj scene-phong)

# What other programs link. It also tells them where the helpers are.
add_library(scene-formats-with-helpers INTERFACE)
add_library(scene-tools::formats ALIAS scene-formats-with-helpers)
set_target_properties(scene-formats-with-helpers PROPERTIES EXPORT_NAME formats)
add_dependencies(scene-formats-with-helpers scene-helpers)
target_link_libraries(scene-formats-with-helpers INTERFACE scene-formats)
target_compile_definitions(scene-formats-with-helpers INTERFACE
    $<BUILD_INTERFACE:SCENE_TOOLS_HELPERS="${PROJECT_BINARY_DIR}/libexec">
    $<INSTALL_INTERFACE:SCENE_TOOLS_HELPERS="$<INSTALL_PREFIX>/libexec">)
