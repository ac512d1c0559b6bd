find_package(Vulkan REQUIRED)

add_executable(lanewise-bench-compiler)
lanewise_sources(lanewise-bench-compiler ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lanewise-bench-compiler PRIVATE lanewise_driver Vulkan::Vulkan)
target_compile_options(lanewise-bench-compiler PRIVATE -O0)
target_compile_definitions(lanewise-bench-compiler PRIVATE LANEWISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
