include(../cmake/Window.cmake)

lanewise_library(gui PUBLIC lanewise_course lanewise_imgui PRIVATE OpenGL::GL)

# Drawing code is far from its time limit without further optimisation, and compiles much sooner.
target_compile_options(lanewise_gui PRIVATE -Og)

# The fonts are built into the program.
target_compile_definitions(lanewise_gui PRIVATE LANEWISE_TEXT_FONT="${LANEWISE_TEXT_FONT}"
                           LANEWISE_BOLD_FONT="${LANEWISE_BOLD_FONT}" LANEWISE_MONO_FONT="${LANEWISE_MONO_FONT}")

add_subdirectory(program)
