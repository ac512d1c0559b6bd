add_executable(lanewise)
lanewise_sources(lanewise ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lanewise PRIVATE lanewise_cli)
lanewise_link_static_runtime(lanewise)
