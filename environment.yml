# The current libraries of conda-forge; docs/install.md says how to build with them.
name: scene-tools
channels:
  - conda-forge
dependencies:
  - cmake
  - ninja
  - assimp
  - cli11
  - doctest
  - draco
  - embree
  - fmt
  - geotiff
  - glm
  - libdeflate
  - libjpeg-turbo
  - libsndfile
  - libtiff
  - libwebp-base
  - meshoptimizer
  - minizip
  - openal-soft
  - pugixml
  - rapidcheck
  - simdjson
  - spdlog
  - tbb-devel
  - tomlplusplus
  - xxhash
  - zlib
