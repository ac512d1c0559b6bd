# Every build compiles this. Only clang has the libFuzzer to link it with.
add_library(fuzz_program OBJECT)
lanewise_sources(fuzz_program ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fuzz_program PUBLIC fuzzers)
target_compile_options(fuzz_program PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=fuzzer-no-link>)

if(LANEWISE_SANITIZE MATCHES fuzzer)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
                    OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
    add_executable(lanewise-fuzz)
    target_link_libraries(lanewise-fuzz PRIVATE fuzz_program ${libfuzzer})
endif()
