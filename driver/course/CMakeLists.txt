# Its pkg-config file also names a library of extensions, which is not needed and which Debian packages apart.
find_path(CMARK_GFM_INCLUDE_DIR cmark-gfm.h REQUIRED)
find_library(CMARK_GFM_LIBRARY cmark-gfm REQUIRED)

lanewise_library(course PUBLIC lanewise_debugger PRIVATE ${CMARK_GFM_LIBRARY})
target_include_directories(lanewise_course SYSTEM PRIVATE ${CMARK_GFM_INCLUDE_DIR})
