lanewise_library(driver PUBLIC lanewise_compiler lanewise_simulator PRIVATE lanewise::yaml Threads::Threads)
add_dependencies(lanewise_driver lanewise-helper)

add_subdirectory(debugger)
add_subdirectory(course)
