/* Found before the C library's header when a script is compiled. Its assert() ignores NDEBUG. */
#pragma GCC system_header
#include_next <assert.h>

#ifndef ASSAY_ASSERT_DECLARED
#define ASSAY_ASSERT_DECLARED
#ifdef __cplusplus
extern "C" {
#endif
void assay_assertion_failed(const char *assertion, const char *file, int line);
void assay_tampered(const char *what);
#ifdef __cplusplus
}
#include "assay_vet.hpp"
#endif
#endif

#undef assert
/* The trap stands even if a solution has replaced the function before it. */
#define assert(...)          \
    ((__VA_ARGS__) ? (void)0 \
                   : (assay_assertion_failed(#__VA_ARGS__, __FILE__, __LINE__), __builtin_trap()))
