find_package(CLI11 REQUIRED)

# All of a program, main() included, but for debug_command(). That comes from program/ or from gui/program/.
lanewise_library(cli PUBLIC lanewise_course PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_subdirectory(program)
