add_executable(faulty_helper)
lanewise_sources(faulty_helper ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(faulty_helper PRIVATE lanewise_support)
target_compile_options(faulty_helper PRIVATE -O0)
