# A program outside the project. It takes the libraries from an installation, or with -DSCENE_TOOLS_GIT=URL from git.
cmake_minimum_required(VERSION 3.24)
project(lift LANGUAGES C CXX)

if(SCENE_TOOLS_GIT)
    include(FetchContent)
    FetchContent_Declare(scene-tools GIT_REPOSITORY ${SCENE_TOOLS_GIT} GIT_TAG main)
    FetchContent_MakeAvailable(scene-tools)
else()
    find_package(scene-tools 0.1 REQUIRED)
endif()

add_executable(lift lift.cpp)
target_link_libraries(lift PRIVATE scene-tools::formats)
