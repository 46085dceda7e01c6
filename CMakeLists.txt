cmake_minimum_required(VERSION 3.24)
project(scene-tools VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without this setting it caches nothing that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

# Without contraction, results do not depend on whether the processor can fuse a multiply and an add.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno)
# libstdc++ 12's own std::stable_sort uses a deprecated function, which Clang reports.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# So that the libraries can go into a plug-in.
add_compile_options(-fPIC -fno-semantic-interposition)
# The libraries are static, so each executable takes only the objects it calls, and loads only what those need.
add_link_options(LINKER:--as-needed)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

# Parsing the headers that every source needs would be half of the build's time.
function(reuse_precompiled_headers target)
    if(SCENE_SANITIZERS)
        # Clang takes them only with the same sanitizers, and those differ between targets.
        get_target_property(headers scene PRECOMPILE_HEADERS)
        target_precompile_headers(${target} PRIVATE ${headers})
        return()
    endif()
    target_precompile_headers(${target} REUSE_FROM scene)
    # GCC takes them only with the macros that they were compiled with.
    target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:scene,COMPILE_DEFINITIONS>)
endfunction()

add_subdirectory(libscene)
add_subdirectory(formats)
add_subdirectory(tools)
include(cmake/package.cmake)

if(PROJECT_IS_TOP_LEVEL)
    foreach(jobs IN ITEMS edits actions)
        add_executable(bench-${jobs} EXCLUDE_FROM_ALL scripts/benchmark/library/${jobs}.cpp)
        target_link_libraries(bench-${jobs} PRIVATE scene-formats)
    endforeach()

    include(CTest)
    if(BUILD_TESTING)
        add_subdirectory(tests)
    endif()
endif()
