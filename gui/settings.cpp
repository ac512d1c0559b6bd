#include "gui/settings.hpp"

#include "driver/data/numbers.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::gui {
namespace {

float read_within(const driver::Node& node, float least, float most) {
    const double value = read_real(node);
    return std::isnan(value) ? least : float(std::clamp<double>(value, least, most));
}

void read_setting(const driver::Node::Entry& entry, Settings& settings) {
    const driver::Node& value = entry.value;
    if (entry.name() == "theme")
        settings.is_light = value.scalar == "light";
    if (entry.name() == "zoom")
        settings.zoom = read_within(value, Settings::least_zoom, Settings::most_zoom);
    if (entry.name() == "size" && value.list.size() == 2)
        settings.size = {int(read_count(value.list[0], smallest_window.width, max_picture_side)),
                         int(read_count(value.list[1], smallest_window.height, max_picture_side))};
    if (entry.name() == "dividers") {
        for (const driver::Node::Entry& divider : value.entries("shares"))
            settings.shares[divider.name()] =
                read_within(divider.value, Settings::least_share, 1 - Settings::least_share);
    }
}

}

Settings load_settings(const std::string& path) {
    try {
        Settings settings;
        const driver::Node document = driver::read_document(path);
        for (const driver::Node::Entry& entry : document.entries("settings"))
            read_setting(entry, settings);
        return settings;
    } catch (const InputError&) {
        return {};
    }
}

void save_settings(const std::string& path, const Settings& settings) {
    std::string text = std::format("theme: {}\nzoom: {}\n", settings.is_light ? "light" : "dark", settings.zoom);
    if (settings.size)
        text += std::format("size: [{}, {}]\n", settings.size->width, settings.size->height);
    text += "dividers:\n";
    for (const auto& [name, share] : settings.shares)
        text += std::format("  {}: {:.4f}\n", name, share);
    try {
        write_file(path, text);
    } catch (const InputError&) {
        return; // as when the home folder is read-only
    }
}

}
