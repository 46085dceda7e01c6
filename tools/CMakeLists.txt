find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp)
add_library(scene-common STATIC ${sources})
reuse_precompiled_headers(scene-common)
target_link_libraries(scene-common PUBLIC scene-formats PRIVATE CLI11::CLI11 spdlog::spdlog_header_only)
set_source_files_properties(common/command_line.cpp PROPERTIES COMPILE_DEFINITIONS SCENE_VERSION="${PROJECT_VERSION}")

# Installs what `TOOL --generate KIND` prints.
function(install_manual tool kind folder name)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/${tool}.${kind})
    install(CODE "execute_process(COMMAND [[$<TARGET_FILE:${tool}>]] --generate ${kind} OUTPUT_FILE [[${file}]]
                                  COMMAND_ERROR_IS_FATAL ANY)" COMPONENT tools)
    install(FILES ${file} DESTINATION ${folder} RENAME ${name} COMPONENT tools)
endfunction()

# Each folder scene-NAME is one executable.
file(GLOB tools CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} scene-*)
foreach(tool IN LISTS tools)
    file(GLOB sources CONFIGURE_DEPENDS ${tool}/*.cpp)
    add_executable(${tool} ${sources})
    reuse_precompiled_headers(${tool})
    target_link_libraries(${tool} PRIVATE scene-common)
    add_dependencies(${tool} scene-helpers)
    install(TARGETS ${tool} DESTINATION bin COMPONENT tools)
    install_manual(${tool} man ${CMAKE_INSTALL_MANDIR}/man1 ${tool}.1)
    install_manual(${tool} bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions ${tool})
    install_manual(${tool} zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _${tool})
endforeach()
