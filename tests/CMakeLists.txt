find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(test_harness STATIC)
lanewise_sources(test_harness harness)
target_link_libraries(test_harness PUBLIC lanewise_support doctest::doctest rapidcheck)
target_compile_definitions(test_harness PRIVATE LANEWISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend longer in the compiler than running, so they are built without optimisation.
target_compile_options(test_harness PUBLIC -O0)
target_compile_definitions(test_harness PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS LANEWISE_SANITIZE="${LANEWISE_SANITIZE}")

# Makes the folder `name` a test program. Further arguments are the libraries that it tests.
function(lanewise_tests name)
    add_executable(${name}_tests)
    # The first program precompiles the header for the others. SDL's flags make it unusable for the window's tests.
    if(name MATCHES "^(support|gui)$")
        lanewise_sources(${name}_tests ${name})
    else()
        lanewise_sources(${name}_tests ${name} support_tests)
    endif()
    target_link_libraries(${name}_tests PRIVATE test_harness ${ARGN})
    add_test(NAME ${name} COMMAND ${name}_tests)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT LANEWISE_CACHE=${PROJECT_BINARY_DIR}/cache)
endfunction()

# These use the same names as their neighbours, for one machine or the other, or for numbers of another width.
file(GLOB simulator_files CONFIGURE_DEPENDS simulator/*.cpp)
lanewise_apart(${simulator_files} shaders/widths_test.cpp)

lanewise_tests(support)
add_subdirectory(support/helper)
add_dependencies(support_tests faulty_helper)
lanewise_tests(frontend lanewise_compiler)
add_dependencies(frontend_tests lanewise-helper)
lanewise_tests(isa lanewise_isa)
lanewise_tests(simulator lanewise_simulator)
lanewise_tests(compiler lanewise_compiler)
add_dependencies(compiler_tests lanewise-helper)
lanewise_tests(random_programs lanewise_driver)
lanewise_tests(workloads lanewise_driver)
lanewise_tests(checks lanewise_driver)
lanewise_tests(hlsl lanewise_driver)
find_package(glm REQUIRED)
lanewise_tests(shaders lanewise_driver glm::glm)
lanewise_tests(driver lanewise_driver nlohmann_json::nlohmann_json)
add_dependencies(driver_tests lanewise)
target_compile_definitions(driver_tests PRIVATE LANEWISE_PROGRAM="$<TARGET_FILE:lanewise>")
lanewise_tests(timing lanewise_driver nlohmann_json::nlohmann_json)
add_dependencies(timing_tests lanewise)
target_compile_definitions(timing_tests PRIVATE LANEWISE_PROGRAM="$<TARGET_FILE:lanewise>")
lanewise_tests(debugger lanewise_debugger)

lanewise_tests(course lanewise_course nlohmann_json::nlohmann_json)
lanewise_tests(stored lanewise_course)
lanewise_tests(docs)
foreach(tests course_tests docs_tests)
    add_dependencies(${tests} lanewise)
    target_compile_definitions(${tests} PRIVATE LANEWISE_PROGRAM="$<TARGET_FILE:lanewise>")
endforeach()

if(LANEWISE_GUI)
    lanewise_tests(gui lanewise_gui)
    # Under the sanitizers, the OpenGL driver and D-Bus leak, and are unloaded before a suppression could name them.
    # ThreadSanitizer cannot see how the driver's own threads wait for each other, so it gets none.
    set_property(TEST gui APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0 LP_NUM_THREADS=0)
    add_dependencies(gui_tests lanewise lanewise-gui)
    target_compile_definitions(gui_tests PRIVATE LANEWISE_PROGRAM="$<TARGET_FILE:lanewise>")
endif()

# Each job below regressions/ checks its own results, on its own target. Those of the front end also run on R600.
set(regressions ${CMAKE_CURRENT_SOURCE_DIR}/regressions)
add_test(NAME regressions COMMAND lanewise test --quiet --threads 1 ${regressions})
add_test(NAME regressions-cypress COMMAND lanewise test --quiet --threads 1 --target cypress ${regressions}/frontend)
set_tests_properties(regressions regressions-cypress PROPERTIES
                     TIMEOUT 600 ENVIRONMENT LANEWISE_CACHE=${PROJECT_BINARY_DIR}/cache)

set(LANEWISE_PIGLIT ${PROJECT_SOURCE_DIR}/build/piglit CACHE PATH "piglit's test files, as `./dev piglit` unpacks them")

# Runs the piglit tests of conformance/`list`.txt on `target`. Exactly those of conformance/`name`.failures must fail.
function(lanewise_conformance name list target)
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/conformance)
    add_test(NAME ${name} COMMAND lanewise test --quiet --threads 1 --target ${target} --root ${LANEWISE_PIGLIT}
                                  --list ${folder}/${list}.txt --known-failures ${folder}/${name}.failures)
    set_tests_properties(${name} PROPERTIES TIMEOUT 1800 LABELS conformance
                                            ENVIRONMENT LANEWISE_CACHE=${PROJECT_BINARY_DIR}/cache)
endfunction()

lanewise_conformance(opencl-tahiti opencl-tahiti tahiti)
lanewise_conformance(opencl-cypress opencl-cypress cypress)

# This finds clang's objects in the cache.
lanewise_tests(conformance lanewise_driver)
target_compile_definitions(conformance_tests PRIVATE LANEWISE_PIGLIT="${LANEWISE_PIGLIT}")
set_tests_properties(conformance PROPERTIES DEPENDS opencl-tahiti LABELS conformance)

lanewise_conformance(glsl-tahiti glsl tahiti)
lanewise_conformance(glsl-cypress glsl cypress)
lanewise_conformance(glsl-64bit-tahiti glsl-64bit tahiti)
lanewise_conformance(glsl-64bit-cypress glsl-64bit cypress)

# The rest of the family takes every `step`th test here, and fails where cypress does. `./dev family` runs them all.
function(lanewise_sample list target step)
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/conformance)
    add_test(NAME ${list}-${target}
             COMMAND lanewise test --quiet --threads 1 --target ${target} --root ${LANEWISE_PIGLIT} --shard 1/${step}
                     --list ${folder}/${list}.txt --known-failures ${folder}/${list}-cypress.failures)
    set_tests_properties(${list}-${target} PROPERTIES TIMEOUT 600 LABELS conformance)
endfunction()

lanewise_sample(glsl r600 7)
lanewise_sample(glsl rv770 11)
lanewise_sample(glsl cayman 13)
lanewise_sample(glsl-64bit cayman 13)

lanewise_tests(graphics lanewise_llvmpipe)

add_subdirectory(fuzz)
lanewise_tests(bad_input fuzzers)
add_dependencies(bad_input_tests lanewise)
target_compile_definitions(bad_input_tests PRIVATE LANEWISE_PROGRAM="$<TARGET_FILE:lanewise>")

lanewise_tests(api lanewise::lanewise)

# The example is a project of its own, which this test builds. Here it is only compiled, for warnings and clang-tidy.
add_library(oracle_example OBJECT)
lanewise_sources(oracle_example ${PROJECT_SOURCE_DIR}/examples/oracle)
target_link_libraries(oracle_example PRIVATE lanewise::lanewise)
target_compile_options(oracle_example PRIVATE -O0)
if(LANEWISE_INSTALL)
    add_test(NAME installation COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installation.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
                                       -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
    set_tests_properties(installation PROPERTIES ENVIRONMENT LANEWISE_SANITIZE=${LANEWISE_SANITIZE})
endif()

# For `./dev races`.
add_custom_target(threaded_tests)
foreach(name support simulator workloads graphics driver debugger gui api)
    if(TARGET ${name}_tests)
        add_dependencies(threaded_tests ${name}_tests)
        set_property(TEST ${name} APPEND PROPERTY LABELS threads)
    endif()
endforeach()
