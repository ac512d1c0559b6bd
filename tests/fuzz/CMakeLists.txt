add_library(fuzzers STATIC ../harness/scratch_folder.cpp)
lanewise_sources(fuzzers ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fuzzers PUBLIC lanewise_driver)
target_compile_options(fuzzers PUBLIC -O0)

add_subdirectory(program)
