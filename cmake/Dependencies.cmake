# The libraries that a headless build needs.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(absl REQUIRED)
find_package(glslang CONFIG REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(SPIRV-Headers REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(lanewise_elfutils REQUIRED IMPORTED_TARGET libelf libdw)

# Gives one name to a library whose target is called differently from one release or distribution to another.
function(lanewise_first_of name)
    foreach(candidate IN LISTS ARGN)
        if(TARGET ${candidate} AND NOT TARGET ${name})
            add_library(${name} INTERFACE IMPORTED)
            target_link_libraries(${name} INTERFACE ${candidate})
        endif()
    endforeach()
endfunction()

lanewise_first_of(lanewise::spirv_tools SPIRV-Tools-static SPIRV-Tools)
lanewise_first_of(lanewise::yaml yaml-cpp::yaml-cpp yaml-cpp)
