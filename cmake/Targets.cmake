# What every target shares: language level, warnings, floating-point rules and clang-tidy.

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The static libraries also go into liblanewise.so. Hidden symbols keep their code as fast as an executable's.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(NOT CMAKE_BUILD_TYPE)
    add_compile_options(-O2)
endif()
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${LANEWISE_WERROR}>:-Werror>)
# #embed is in C23 and C++26, and both compilers accept it in C++23.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-c23-extensions>)
# Arithmetic joins conditions with & and | on purpose, so that it has no branches and vectorises.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical;-Wno-bitwise-conditional-parentheses>")
# A fused multiply-add would make results depend on the host. The other two let floor and sqrt vectorise.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
# The simulator has the host read denormals as zeros at times, so clang must not turn comparisons into tests of bits.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fdenormal-fp-math=dynamic>)

if(LANEWISE_SANITIZE)
    add_compile_options(-O1 -g1 -fsanitize=${LANEWISE_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
                        $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    add_link_options(-fsanitize=${LANEWISE_SANITIZE})
endif()

if(PROJECT_IS_TOP_LEVEL)
    add_custom_target(tidy)
endif()

# Adds to `stamps` a file that is made by checking `unit`, whenever that is compiled again into `object`.o.
function(lanewise_tidy unit object)
    cmake_path(GET unit FILENAME name)
    add_custom_command(
        OUTPUT ${object}.tidy
        COMMAND clang-tidy-22 --quiet -p ${CMAKE_BINARY_DIR} --config-file=${PROJECT_SOURCE_DIR}/.clang-tidy
                --extra-arg=-w --extra-arg=-fno-caret-diagnostics ${unit}
        COMMAND ${CMAKE_COMMAND} -E touch ${object}.tidy
        DEPENDS ${object}${CMAKE_CXX_OUTPUT_EXTENSION} ${PROJECT_SOURCE_DIR}/.clang-tidy
        COMMENT "clang-tidy ${name}"
        VERBATIM)
    set(stamps ${stamps} ${object}.tidy PARENT_SCOPE)
endfunction()

# Has each of these files compiled by itself, as one with flags of its own must be. Call it before lanewise_sources().
function(lanewise_apart)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Gives `target` every source file below `directory`. A subdirectory with a CMakeLists.txt of its own is left to that.
# The files of a directory are compiled as one unit, since most of the time that one takes alone goes to its headers.
# A third argument names a target with the same flags, whose precompiled header is then used.
function(lanewise_sources target directory)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${directory}/*.cpp)
    file(GLOB_RECURSE nested RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${directory}/*/CMakeLists.txt)
    foreach(list_file IN LISTS nested)
        cmake_path(GET list_file PARENT_PATH subdirectory)
        list(FILTER sources EXCLUDE REGEX "^${subdirectory}/")
    endforeach()
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
    if(ARGC GREATER 2)
        target_precompile_headers(${target} REUSE_FROM ${ARGV2})
    else()
        # Only system headers belong here: what a precompiled header includes gets neither warnings nor clang-tidy.
        target_precompile_headers(${target} PRIVATE <algorithm> <array> <filesystem> <format> <functional> <map> <memory>
                                                    <optional> <ranges> <span> <string> <vector>)
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${LANEWISE_UNITY} UNITY_BUILD_MODE GROUP)

    set(objects ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir)
    foreach(source IN LISTS sources)
        get_source_file_property(is_apart ${source} SKIP_UNITY_BUILD_INCLUSION)
        if(is_apart OR NOT LANEWISE_UNITY)
            string(REPLACE ../ __/ name ${source})
            lanewise_tidy(${CMAKE_CURRENT_SOURCE_DIR}/${source} ${objects}/${name})
            continue()
        endif()
        cmake_path(GET source PARENT_PATH subdirectory)
        string(MAKE_C_IDENTIFIER "${target}/${subdirectory}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        list(APPEND units ${objects}/Unity/unity_${group}_cxx.cxx)
    endforeach()
    list(REMOVE_DUPLICATES units)
    foreach(unit IN LISTS units)
        lanewise_tidy(${unit} ${unit})
    endforeach()
    if(PROJECT_IS_TOP_LEVEL)
        add_custom_target(${target}-tidy DEPENDS ${stamps})
        add_dependencies(tidy ${target}-tidy)
    endif()
endfunction()

# Makes the current directory the library lanewise_`name`. Further arguments go to target_link_libraries.
function(lanewise_library name)
    add_library(lanewise_${name} STATIC)
    lanewise_sources(lanewise_${name} ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(lanewise_${name} ${ARGN})
endfunction()

# Links a private copy of libstdc++ into an installed binary, since the system that runs it may have an older one. The
# target must be the only binary of its directory.
function(lanewise_link_static_runtime target)
    if(LANEWISE_SANITIZE)
        return() # the sanitizers replace parts of the runtime
    endif()
    set(version_script ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--as-needed LINKER:--version-script=${version_script}
                                          LINKER:--export-dynamic-symbol=__cxa_get_globals*)
    # libgcc.a comes before libgcc_s, whose older releases lack the bfloat16 conversions that std::format uses. The
    # unwinder is not in that archive, and stays shared: a process must have only one.
    set(CMAKE_CXX_STANDARD_LIBRARIES "-l:libstdc++.a -lgcc ${CMAKE_CXX_STANDARD_LIBRARIES}" PARENT_SCOPE)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${version_script})
endfunction()
