# The command line of `lanewise`, with a `debug` that opens the window.
add_executable(lanewise-gui)
lanewise_sources(lanewise-gui ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lanewise-gui PRIVATE lanewise_cli lanewise_gui)
target_compile_options(lanewise-gui PRIVATE -Og)
lanewise_link_static_runtime(lanewise-gui)
