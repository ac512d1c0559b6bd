# `cmake --install`, and the two Debian packages: lanewise and lanewise-dev.
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set_target_properties(lanewise lanewise-helper lanewise_api PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lanewise)
install(TARGETS lanewise-helper DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/lanewise)
list(TRANSFORM data_directories PREPEND ${PROJECT_SOURCE_DIR}/)
install(DIRECTORY ${data_directories} DESTINATION ${CMAKE_INSTALL_DATADIR}/lanewise PATTERN build EXCLUDE)
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/lanewise)
install(FILES ../CHANGELOG.md TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)

add_custom_command(OUTPUT lanewise.1.gz
                   COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lanewise> -DVERSION=${PROJECT_VERSION}
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/ManPage.cmake
                   DEPENDS lanewise lanewise.1.in ManPage.cmake
                   VERBATIM)
add_custom_target(lanewise-man-page ALL DEPENDS lanewise.1.gz)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lanewise.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(built_in glslang-dev spirv-tools libcli11-dev nlohmann-json3-dev libabsl-dev)
if(LANEWISE_GUI)
    set_target_properties(lanewise-gui PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS lanewise-gui)
    install(FILES lanewise.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES lanewise.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    list(APPEND built_in libimgui-dev fonts-inter fonts-jetbrains-mono)
endif()
# On Debian these become part of the programs, so their licences go along.
foreach(package IN LISTS built_in)
    install(FILES /usr/share/doc/${package}/copyright TYPE DOC RENAME copyright.${package} OPTIONAL)
endforeach()

set(config_directory ${CMAKE_INSTALL_LIBDIR}/cmake/lanewise)
install(TARGETS lanewise_api EXPORT lanewise LIBRARY COMPONENT program NAMELINK_COMPONENT library
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../api/include/ TYPE INCLUDE COMPONENT library)
install(EXPORT lanewise NAMESPACE lanewise:: FILE lanewiseConfig.cmake DESTINATION ${config_directory} COMPONENT library)
write_basic_package_version_file(lanewiseConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lanewiseConfigVersion.cmake DESTINATION ${config_directory} COMPONENT library)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Lanewise project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS})
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME lanewise)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "clang-22, libclc-22")
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
    "Compiles shaders to AMD Southern Islands and R600 machine code, runs that code\nlane by lane, and names the hardware rules that it breaks. It needs no GPU.")
if(LANEWISE_GUI)
    # SDL loads these only once it runs. EGL is for --screenshot with no display.
    set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "libgl1, libgl1-mesa-dri, libegl1")
endif()
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME lanewise-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The header of Lanewise's library, and its package for CMake's find_package(lanewise).")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "lanewise (= ${PROJECT_VERSION})")
include(CPack)
