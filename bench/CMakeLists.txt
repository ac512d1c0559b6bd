find_package(CLI11 REQUIRED)

add_subdirectory(command_line)
add_subdirectory(compiler)
add_subdirectory(compute)
add_subdirectory(pixels)
if(LANEWISE_GUI)
    add_subdirectory(debugger)
endif()
