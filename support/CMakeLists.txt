lanewise_apart(installation.cpp)
lanewise_library(support PRIVATE PNG::PNG Threads::Threads ${CMAKE_DL_LIBS})

file(RELATIVE_PATH prefix_from_bindir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_PREFIX})
set_property(SOURCE installation.cpp PROPERTY COMPILE_DEFINITIONS
             LANEWISE_VERSION="${PROJECT_VERSION}"
             LANEWISE_PREFIX_FROM_BINDIR="${prefix_from_bindir}"
             LANEWISE_PREFIX_FROM_LIBDIR="${prefix_from_libdir}"
             LANEWISE_DATADIR="${CMAKE_INSTALL_DATADIR}/lanewise"
             LANEWISE_HELPERDIR="${CMAKE_INSTALL_LIBEXECDIR}/lanewise")
