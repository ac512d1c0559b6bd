find_package(OpenCL REQUIRED)

add_executable(lanewise-bench)
lanewise_sources(lanewise-bench ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lanewise-bench PRIVATE lanewise_driver OpenCL::OpenCL CLI11::CLI11)
target_compile_definitions(lanewise-bench PRIVATE LANEWISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
