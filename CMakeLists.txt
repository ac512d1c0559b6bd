cmake_minimum_required(VERSION 4.4)
project(lanewise VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "GPU instruction-set simulator, shader compiler and debugger")

if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16) AND
   NOT (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
    message(FATAL_ERROR "Lanewise requires GCC 16 or clang 22, or newer, but ${CMAKE_CXX_COMPILER} is "
                        "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Delete the build directory and set CC "
                        "and CXX to a newer compiler; docs/install.md says where to get one.")
endif()
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("#include <cstddef>\nstatic_assert(_GLIBCXX_RELEASE >= 16);\nint main() {}" LANEWISE_HAS_LIBSTDCXX_16)
if(NOT LANEWISE_HAS_LIBSTDCXX_16)
    message(FATAL_ERROR "Lanewise requires the libstdc++ of GCC 16 or newer, but ${CMAKE_CXX_COMPILER} uses another C++ "
                        "library. Delete the build directory and add --gcc-install-dir=DIRECTORY to CXXFLAGS.")
endif()

option(LANEWISE_GUI "Build the debugger's window, which needs SDL2 and Dear ImGui" ${PROJECT_IS_TOP_LEVEL})
option(LANEWISE_TESTS "Build the tests" OFF)
option(LANEWISE_BENCH "Build the benchmark, which needs OpenCL" OFF)
option(LANEWISE_INSTALL "Have `cmake --install` and CPack take Lanewise" ${PROJECT_IS_TOP_LEVEL})
option(LANEWISE_UNITY "Compile the files of each directory together, which shortens a clean build" ON)
# A warning that another compiler adds must not stop a user's build.
if(PROJECT_IS_TOP_LEVEL AND "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^GNU 16\\.")
    set(is_usual_compiler ON)
endif()
option(LANEWISE_WERROR "Treat warnings as errors" ${is_usual_compiler})
set(LANEWISE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Targets.cmake)

# These directories are installed whole, and support/installation.hpp finds them.
set(data_directories samples docs chips examples)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lanewise-data)
foreach(directory IN LISTS data_directories)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${directory} ${PROJECT_BINARY_DIR}/lanewise-data/${directory} SYMBOLIC)
endforeach()

include(cmake/Dependencies.cmake)

add_subdirectory(support)
add_subdirectory(isa)
add_subdirectory(compiler)
add_subdirectory(simulator)
add_subdirectory(driver)
add_subdirectory(api)
add_subdirectory(cli)

if(LANEWISE_GUI)
    add_subdirectory(gui)
endif()

if(LANEWISE_BENCH OR LANEWISE_TESTS)
    add_subdirectory(bench/llvmpipe)
endif()

if(LANEWISE_BENCH)
    add_subdirectory(bench)
endif()

if(LANEWISE_INSTALL)
    add_subdirectory(packaging)
endif()

if(LANEWISE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
