# glslang is built without the type information that UBSan's check of virtual calls needs.
set(glslang_users frontend/source/glsl.cpp frontend/source/glslang.cpp)
set_source_files_properties(${glslang_users} PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
lanewise_apart(${glslang_users})

lanewise_library(compiler PUBLIC lanewise_isa absl::inlined_vector PRIVATE glslang::glslang glslang::SPIRV
                 glslang::glslang-default-resource-limits SPIRV-Headers::SPIRV-Headers lanewise::spirv_tools nlohmann_json::nlohmann_json)

add_subdirectory(helper/program)
