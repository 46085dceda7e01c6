file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/formats/((assimp|classic|dae|fbx|gdal|ifc|obj|threemf)/[^/]*|[^/]*/main\\.cpp)$")
add_library(scene-formats STATIC ${sources})
add_library(scene-tools::formats ALIAS scene-formats)
set_target_properties(scene-formats PROPERTIES EXPORT_NAME formats)
target_link_libraries(scene-formats PUBLIC scene)

target_link_libraries(scene-formats PRIVATE simdjson::simdjson meshoptimizer::meshoptimizer)
# Loading Draco's shared library takes a sixth of a run on a small file.
target_link_libraries(scene-formats PRIVATE $<IF:$<TARGET_EXISTS:draco::draco_static>,draco::draco_static,draco::draco>)

target_link_libraries(scene-formats PRIVATE PkgConfig::images)

target_link_libraries(scene-formats PRIVATE PkgConfig::audio)

# A helper is a program that the tools run for some formats, and the only one that loads those formats' libraries.
# Whatever calls readScene or writeScene depends on scene-helpers.
add_custom_target(scene-helpers)
function(add_helper name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE scene-formats)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
    add_dependencies(scene-helpers ${name})
    install(TARGETS ${name} DESTINATION libexec COMPONENT tools)
endfunction()

pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
file(GLOB sources CONFIGURE_DEPENDS classic/*.cpp)
add_library(scene-phong STATIC ${sources})
target_link_libraries(scene-phong PUBLIC scene-formats PRIVATE PkgConfig::stb)

file(GLOB sources CONFIGURE_DEPENDS obj/*.cpp)
add_helper(scene-obj ${sources})
target_link_libraries(scene-obj PRIVATE scene-phong)

file(GLOB sources CONFIGURE_DEPENDS fbx/*.cpp)
add_helper(scene-fbx ${sources})
target_link_libraries(scene-fbx PRIVATE scene-phong PkgConfig::images)

find_package(assimp REQUIRED)
find_package(pugixml REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS assimp/*.cpp)
add_helper(scene-assimp ${sources})
target_link_libraries(scene-assimp PRIVATE scene-phong assimp::assimp)

file(GLOB sources CONFIGURE_DEPENDS dae/*.cpp)
add_helper(scene-dae ${sources})
target_link_libraries(scene-dae PRIVATE scene-phong pugixml::pugixml)

file(GLOB sources CONFIGURE_DEPENDS ifc/*.cpp)
add_helper(scene-ifc ${sources})

pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
file(GLOB sources CONFIGURE_DEPENDS threemf/*.cpp)
add_helper(scene-3mf ${sources})
target_link_libraries(scene-3mf PRIVATE pugixml::pugixml PkgConfig::minizip)

find_package(GDAL CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS gdal/*.cpp)
add_helper(scene-gdal ${sources})
target_link_libraries(scene-gdal PRIVATE GDAL::GDAL)
