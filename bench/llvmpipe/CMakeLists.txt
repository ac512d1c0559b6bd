find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

lanewise_library(llvmpipe PUBLIC lanewise_driver PRIVATE OpenGL::OpenGL OpenGL::EGL)
target_compile_options(lanewise_llvmpipe PRIVATE -O0)
