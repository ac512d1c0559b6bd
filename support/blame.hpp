#pragma once

#include "support/error.hpp"

namespace lanewise {

// Gives a place to the errors of work that does not know where its input came from.
template <class Work>
auto blaming(const Location& where, Work work) {
    try {
        return work();
    } catch (const InputError& error) {
        if (!error.where().file.empty())
            throw;
        throw InputError(where, "{}", error.what());
    }
}

}
