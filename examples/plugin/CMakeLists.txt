# A shared plug-in outside the project, as an editor or an engine would load one.
cmake_minimum_required(VERSION 3.24)
project(prepare LANGUAGES C CXX)

find_package(scene-tools 0.1 REQUIRED)

add_library(prepare MODULE prepare.cpp)
target_link_libraries(prepare PRIVATE scene-tools::formats)
set_target_properties(prepare PROPERTIES CXX_VISIBILITY_PRESET hidden)
