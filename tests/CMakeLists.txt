find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/fuzz/[^/]*$")
add_executable(unit-tests ${sources})
target_link_libraries(unit-tests PRIVATE scene-common doctest::doctest rapidcheck)
target_compile_definitions(unit-tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Tests only call the optimised libraries, and compile several times faster this way.
target_compile_options(unit-tests PRIVATE -O0)
target_precompile_headers(unit-tests PRIVATE <doctest/doctest.h> ../libscene/core/scene.h)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(test IN LISTS tests)
    add_test(NAME ${test} COMMAND unit-tests --source-file=*/${test})
    set_tests_properties(${test} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()

# The distribution's Python is the one that sees its pytest and numpy packages.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/test_*.py)
foreach(test IN LISTS tests)
    add_test(NAME ${test} COMMAND ${PYTHON} -m pytest ${test} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${test} PROPERTIES ENVIRONMENT SCENE_TOOLS_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()

if(SCENE_SANITIZERS)
    add_subdirectory(fuzz)
else()
    # Never built. It tells clang-tidy how to compile what only other builds use.
    file(GLOB sources CONFIGURE_DEPENDS fuzz/*.cpp ../examples/*/*.cpp)
    add_library(linted OBJECT EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(linted PRIVATE scene-common)
endif()
