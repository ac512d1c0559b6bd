lanewise_library(isa PUBLIC lanewise_support PRIVATE PkgConfig::lanewise_elfutils nlohmann_json::nlohmann_json lanewise::yaml)
