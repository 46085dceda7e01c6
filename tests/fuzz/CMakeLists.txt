# Only the parsers guide the fuzzers: coverage would make the tests of rays and pictures several times slower.
file(GLOB parsers ../../libscene/base/json*.cpp ../../libscene/core/gltf/*.cpp ../../libscene/query/select.cpp)
set_source_files_properties(${parsers} TARGET_DIRECTORY scene PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link
    SKIP_PRECOMPILE_HEADERS ON)
foreach(target scene-formats scene-common scene-phong scene-ifc scene-assimp scene-dae scene-fbx scene-obj scene-3mf)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

add_custom_target(fuzzers)
foreach(name gltf imports data)
    add_executable(fuzz-${name} ${name}.cpp fuzzer.cpp)
    target_compile_options(fuzz-${name} PRIVATE -fsanitize=fuzzer-no-link)
    reuse_precompiled_headers(fuzz-${name})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${name} PRIVATE scene-formats)
    set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_dependencies(fuzzers fuzz-${name})
    add_test(NAME fuzz/${name} COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${name} --seconds 0
        --programs ${CMAKE_CURRENT_BINARY_DIR})
    set_tests_properties(fuzz/${name} PROPERTIES ENVIRONMENT SCENE_TOOLS_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()

# These parsers are parts of executables, so they are compiled once more.
file(GLOB parts CONFIGURE_DEPENDS ../../formats/dae/*.cpp
    ../../formats/fbx/*.cpp ../../formats/ifc/*.cpp ../../formats/obj/*.cpp ../../formats/threemf/*.cpp)
list(FILTER parts EXCLUDE REGEX "/(main|write[a-z_]*)\\.cpp$")
target_sources(fuzz-imports PRIVATE ${parts})
find_package(pugixml REQUIRED)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
target_link_libraries(fuzz-imports PRIVATE scene-phong pugixml::pugixml PkgConfig::images PkgConfig::minizip)
