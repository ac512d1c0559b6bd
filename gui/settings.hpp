#pragma once

#include "gui/window.hpp"

#include <map>

namespace lanewise::gui {

// What the window remembers from one time to the next.
struct Settings {
    static constexpr float least_zoom = 0.75F, most_zoom = 3;
    static constexpr float least_share = 0.08F;

    bool is_light = false;
    float zoom = 1; // on top of the display's own scale
    std::optional<Size> size;
    std::map<std::string, float> shares; // of each divider that has been moved

    bool operator==(const Settings&) const = default;
};

// Neither fails: the window works as well without its settings.
Settings load_settings(const std::string& path);
void save_settings(const std::string& path, const Settings& settings);

}
