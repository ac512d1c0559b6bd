#include "driver/debugger/control.hpp"

namespace lanewise::debugger {

std::string complaint_of(const std::function<void()>& work) {
    try {
        work();
        return "";
    } catch (const Interrupted&) {
        return "";
    } catch (const InputError& error) {
        return error.what();
    } catch (const std::bad_alloc&) {
        return "there is not enough memory";
    } catch (const std::exception& error) {
        return std::format("internal error: {}", error.what());
    }
}

}
