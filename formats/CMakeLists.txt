file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(scene-formats STATIC ${sources})
target_link_libraries(scene-formats PUBLIC scene)

find_package(simdjson REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
target_link_libraries(scene-formats PRIVATE simdjson::simdjson draco::draco meshoptimizer::meshoptimizer)

pkg_check_modules(images REQUIRED IMPORTED_TARGET GLOBAL spng libdeflate libturbojpeg libwebp libwebpmux)
target_link_libraries(scene-formats PRIVATE PkgConfig::images)
