add_executable(lanewise-helper)
lanewise_sources(lanewise-helper ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lanewise-helper PRIVATE lanewise_compiler glslang::glslang nlohmann_json::nlohmann_json)
lanewise_link_static_runtime(lanewise-helper)
