# Compiles each scene under assets/ into a GLB, and again only when the scene or a file that it refers to changes.
cmake_minimum_required(VERSION 3.24)
project(assets NONE)

find_program(SCENE_COMPILE scene-compile REQUIRED)

file(GLOB_RECURSE scenes CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} assets/*)
list(FILTER scenes INCLUDE REGEX "\\.([gG][lL][bB]|[gG][lL][tT][fF]|[fF][bB][xX]|[oO][bB][jJ])$")
foreach(scene IN LISTS scenes)
    cmake_path(REPLACE_EXTENSION scene LAST_ONLY glb OUTPUT_VARIABLE output)
    cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY ${PROJECT_BINARY_DIR})
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${SCENE_COMPILE} -q ${PROJECT_SOURCE_DIR}/${scene} -o ${output} --depfile ${output}.d
        DEPENDS ${PROJECT_SOURCE_DIR}/${scene}
        DEPFILE ${output}.d
        VERBATIM)
    list(APPEND outputs ${output})
endforeach()
add_custom_target(scenes ALL DEPENDS ${outputs})
