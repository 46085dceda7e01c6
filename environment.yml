# The current libraries of conda-forge; docs/install.md says how to build with them.
name: scene-tools
channels:
  - conda-forge
dependencies:
  - cmake
  - ninja
  - assimp >=6
  - cli11
  - doctest
  - draco
  - embree >=4
  - fmt
  - glm
  - libdeflate
  - libgdal-core
  - libjpeg-turbo
  - libsndfile
  - libwebp-base
  - meshoptimizer >=1
  - minizip
  - openal-soft
  - pugixml
  - rapidcheck
  - simdjson >=4
  - spdlog >=1.15
  - tbb-devel
  - tomlplusplus
  - xxhash
  - zlib
