add_executable(lanewise-bench-command-line)
lanewise_sources(lanewise-bench-command-line ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lanewise-bench-command-line PRIVATE lanewise_support CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(lanewise-bench-command-line PRIVATE -O0)
target_compile_definitions(lanewise-bench-command-line PRIVATE LANEWISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                               LANEWISE_PROGRAM="$<TARGET_FILE:lanewise>")
add_dependencies(lanewise-bench-command-line lanewise)
