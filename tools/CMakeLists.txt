find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp)
add_library(scene-common STATIC ${sources})
target_link_libraries(scene-common PUBLIC scene-formats PRIVATE CLI11::CLI11 spdlog::spdlog_header_only)
set_source_files_properties(common/command_line.cpp PROPERTIES COMPILE_DEFINITIONS SCENE_VERSION="${PROJECT_VERSION}")

# Each folder scene-NAME is one executable.
file(GLOB tools CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} scene-*)
foreach(tool IN LISTS tools)
    file(GLOB sources CONFIGURE_DEPENDS ${tool}/*.cpp)
    add_executable(${tool} ${sources})
    target_link_libraries(${tool} PRIVATE scene-common)
    add_dependencies(${tool} scene-helpers)
endforeach()
