# Installs the libraries for find_package, and describes the Debian package. The tools install themselves.
include(CMakePackageConfigHelpers)

set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/scene-tools)
install(TARGETS scene scene-formats scene-formats-with-helpers EXPORT targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/scene-tools
        ARCHIVE COMPONENT dev)

# The public headers are those that the umbrella header leads to.
set(pending scene_tools.h)
set(public)
while(pending)
    list(POP_FRONT pending header)
    if(NOT header IN_LIST public)
        list(APPEND public ${header})
        cmake_path(GET header PARENT_PATH folder)
        install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/scene-tools/${folder} COMPONENT dev)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
        file(STRINGS ${header} includes REGEX "^#include \"")
        list(TRANSFORM includes REPLACE "#include \"(.*)\"" "\\1")
        list(APPEND pending ${includes})
    endif()
endwhile()

install(EXPORT targets NAMESPACE scene-tools:: DESTINATION ${destination} COMPONENT dev)
write_basic_package_version_file(scene-tools-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/scene-tools-config.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/scene-tools-config-version.cmake
        DESTINATION ${destination} COMPONENT dev)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT tools)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT tools PATTERN __pycache__ EXCLUDE)

# The package holds the tools. The libraries need the development packages of all that they link, so programs take them
# from `cmake --install` or FetchContent.
set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} tools /)
set(CPACK_PACKAGE_CONTACT "scene-tools maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Small tools that read, transform and write 3D scenes in a pipe")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(PROJECT_IS_TOP_LEVEL)
    include(CPack)
endif()
