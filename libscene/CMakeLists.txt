file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(scene STATIC ${sources})
add_library(scene-tools::scene ALIAS scene)
target_include_directories(scene PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(scene PUBLIC cxx_std_20)
target_precompile_headers(scene PRIVATE <algorithm> <filesystem> <map> <set> <unordered_map> core/scene.h)

target_link_libraries(scene PUBLIC glm::glm fmt::fmt)

target_link_libraries(scene PRIVATE TBB::tbb simdjson::simdjson meshoptimizer::meshoptimizer embree PkgConfig::xxhash)
set_source_files_properties(ray/bvh.cpp PROPERTIES COMPILE_DEFINITIONS SCENE_EMBREE_VERSION=${embree_VERSION_MAJOR})
