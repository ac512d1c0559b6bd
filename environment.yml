# All that building and testing Lanewise takes, from conda-forge. docs/install.md says how to use it.
name: lanewise
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - cmake >=4.4
  - gcc 16.*
  - gxx 16.*
  - ninja
  - pkg-config
  - sysroot_linux-64 >=2.34

  # Formatting, clang-tidy, the sanitizers and the fuzzers.
  - clang-tools 22.*
  - clangxx 22.*
  - compiler-rt 22.*

  - cli11
  - cmark-gfm
  - elfutils
  - glslang
  - libabseil
  - libhwy
  - liblzma-devel
  - libpng
  - nlohmann_json
  - spirv-headers
  - spirv-tools
  - yaml-cpp
  - zlib

  # The debugger's window.
  - font-ttf-opensans
  - font-ttf-source-code-pro
  - freetype
  - imgui
  - libgl-devel
  - sdl2
  - xorg-libx11
  - xorg-xorgproto

  # The tests.
  - doctest
  - glm
  - libegl-devel
  - libopengl-devel
  - rapidcheck
