#pragma once

#include <functional>
#include <string>

namespace lanewise::driver {

// What `make` gave for this key before, or else what it gives now. Entries are files in the folder that LANEWISE_CACHE
// names, by default ~/.cache/lanewise. A cache that cannot be read or written only costs time.
std::string cached(const std::string& key, const std::function<std::string()>& make);

}
