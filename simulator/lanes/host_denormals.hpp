#pragma once

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace lanewise::sim {

// An x86 host can read denormal operands as zeros at no cost, which is exactly what flushing them first would give.
// The AVX paths use that for their commonest operations. The portable path never does, so it checks them.
class HostDenormals {
public:
    // Gives the thread its usual arithmetic back at its end, unless told to keep what it has.
    struct Scope {
        HostDenormals& host;
        bool keeps = false;

        ~Scope() { host.read_as_zero(keeps && host.as_zero_); }
    };

    bool reads_as_zero() const { return as_zero_; }

    // A change takes as long as several instructions, so it is made only when needed.
    void read_as_zero(bool wanted) {
        if (wanted != as_zero_) [[unlikely]]
            change(wanted);
    }

private:
    void change(bool wanted) {
        as_zero_ = wanted;
#ifdef __SSE2__
        constexpr unsigned denormals_are_zero = 0x40;
        _mm_setcsr((_mm_getcsr() & ~denormals_are_zero) | (wanted ? denormals_are_zero : 0));
        // The compiler does not know that arithmetic depends on the control register. This keeps later loads, and so
        // whatever is computed from them, after the change.
        asm volatile("" ::: "memory");
#endif
    }

    bool as_zero_ = false;
};

}
