# What the debugger's window needs: the target lanewise_imgui, and three fonts.

find_package(OpenGL REQUIRED)
pkg_check_modules(sdl2 REQUIRED IMPORTED_TARGET sdl2)
pkg_check_modules(x11 IMPORTED_TARGET x11)
add_library(lanewise_imgui INTERFACE)

# Debian's Dear ImGui is known to pkg-config. conda-forge's has a CMake package, but that asks for Vulkan and GLFW.
pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui)
if(imgui_FOUND)
    find_package(Freetype REQUIRED)
    target_link_libraries(lanewise_imgui INTERFACE PkgConfig::imgui Freetype::Freetype)
else()
    find_library(LANEWISE_IMGUI_LIBRARY imgui REQUIRED)
    find_path(LANEWISE_IMGUI_HEADERS imgui.h REQUIRED)
    target_link_libraries(lanewise_imgui INTERFACE ${LANEWISE_IMGUI_LIBRARY})
    target_include_directories(lanewise_imgui SYSTEM INTERFACE ${LANEWISE_IMGUI_HEADERS})
endif()
target_link_libraries(lanewise_imgui INTERFACE PkgConfig::sdl2 $<TARGET_NAME_IF_EXISTS:PkgConfig::x11>)

# The second of each pair is conda-forge's, which lacks the first.
set(font_folders fonts share/fonts/opentype/inter share/fonts/truetype/jetbrains-mono)
function(lanewise_find_font variable)
    find_file(${variable} NAMES ${ARGN} PATHS ${CMAKE_PREFIX_PATH} /usr PATH_SUFFIXES ${font_folders} REQUIRED)
endfunction()
lanewise_find_font(LANEWISE_TEXT_FONT Inter-Regular.otf OpenSans-Regular.ttf)
lanewise_find_font(LANEWISE_BOLD_FONT Inter-SemiBold.otf OpenSans-SemiBold.ttf)
lanewise_find_font(LANEWISE_MONO_FONT JetBrainsMono-Regular.ttf SourceCodePro-Regular.ttf)
