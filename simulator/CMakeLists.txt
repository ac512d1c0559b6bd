# Highway includes a file again for each vector path, and what GCC inlines depends on what else is in the unit.
set(LANEWISE_UNITY OFF)
lanewise_library(simulator PUBLIC lanewise_isa PRIVATE hwy::hwy Threads::Threads)

set(lane_loops
    graphics/filter.cpp graphics/output_merger.cpp graphics/pixel_inputs.cpp graphics/primitive_assembly.cpp
    graphics/rasteriser.cpp graphics/stage_io.cpp graphics/texture_unit.cpp graphics/triangle_set_up.cpp
    graphics/vertex_stage.cpp
    check/buffer_watch.cpp check/shared_watch.cpp formats.cpp engine/buffer.cpp engine/buffer_shortcuts.cpp
    engine/shared_memory.cpp engine/staging.cpp r600/handlers.cpp r600/relative.cpp
    si/arithmetic_handlers.cpp si/compare_handlers.cpp si/moves.cpp timing/spread.cpp)

# Lane loops are only vectorised and unrolled at -O3, and AVX-512 is only used at its full width when asked.
if(NOT LANEWISE_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
    set_source_files_properties(${lane_loops} PROPERTIES COMPILE_OPTIONS -O3)
endif()
# GCC would pack the two pointers that each handler passes to the next into one vector, by way of the stack.
target_compile_options(lanewise_simulator PRIVATE -fno-tree-slp-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(lanewise_simulator PRIVATE -mprefer-vector-width=512)
endif()

# The lane loops include these without the precompiled header, which gives them their warnings and clang-tidy.
target_precompile_headers(lanewise_simulator PRIVATE engine/ops.hpp <atomic>)
# After a header precompiled at -O2, GCC 16 does not unroll the lane loops, and the handlers take twice as long.
set_source_files_properties(${lane_loops} engine/control.cpp lanes/vector_path.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
# Without inlining, GCC cannot see that a handler's locals do not escape, or that an operand it does not set is not read.
set(is_gcc_debug $<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Debug>>)
target_compile_options(lanewise_simulator PRIVATE $<${is_gcc_debug}:-Wno-maybe-musttail-local-addr>
                                                  $<${is_gcc_debug}:-Wno-maybe-uninitialized>)
