# A shared library, so that a program built with an older compiler can use it. Its header needs only C++20.
add_library(lanewise_api SHARED)
lanewise_sources(lanewise_api ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lanewise_api PRIVATE lanewise_driver)
lanewise_link_static_runtime(lanewise_api)
add_library(lanewise::lanewise ALIAS lanewise_api)
set_target_properties(lanewise_api PROPERTIES
                      OUTPUT_NAME lanewise EXPORT_NAME lanewise INTERFACE_INCLUDE_DIRECTORIES ""
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      CXX_VISIBILITY_PRESET default)
target_include_directories(lanewise_api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(lanewise_api PUBLIC cxx_std_20)
if(LANEWISE_SANITIZE)
    target_link_options(lanewise_api INTERFACE -fsanitize=${LANEWISE_SANITIZE})
endif()
