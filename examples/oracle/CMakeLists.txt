# A tiny compiler of its own, whose tests run its output on Lanewise. Copy this folder to start from.
# An installed Lanewise also works with Debian 12's own CMake and GCC, so this asks for no more than those.
cmake_minimum_required(VERSION 3.25)
project(oracle_example LANGUAGES C CXX)

set(LANEWISE_SOURCE "" CACHE PATH "A checkout of Lanewise to build along, in place of an installed one")
set(LANEWISE_GIT_URL "" CACHE STRING "A git repository of Lanewise to fetch and build along")
set(LANEWISE_GIT_TAG main CACHE STRING "The commit, tag or branch to fetch")
if(LANEWISE_SOURCE)
    add_subdirectory(${LANEWISE_SOURCE} lanewise EXCLUDE_FROM_ALL)
elseif(LANEWISE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(lanewise GIT_REPOSITORY ${LANEWISE_GIT_URL} GIT_TAG ${LANEWISE_GIT_TAG} EXCLUDE_FROM_ALL)
    FetchContent_MakeAvailable(lanewise)
else()
    find_package(lanewise 0.1 REQUIRED)
endif()

add_executable(formula_test formula.cpp formula_test.cpp)
target_link_libraries(formula_test PRIVATE lanewise::lanewise)

enable_testing()
add_test(NAME formula COMMAND formula_test)
