/* Linked into a C or C++ script with --wrap=main. A pass is reported only when the script's own
 * main returns 0; the proof of it is read before any of the solution's code has run. */
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

#define VET_MARK "ASSAY_VET "

enum {
    PARCEL_FD = 3,
    RECORD_FD = 4,
    SECRET_LENGTH = 32,
    MOST_RECORD = 2048
};

static char key[SECRET_LENGTH + 1], proof[SECRET_LENGTH + 1];

/* Neither this nor the loops below go through a library function, since a solution could define
 * its own and be handed the secrets. */
static long call_kernel(long number, long first, const void *second, long third) {
#if defined(__x86_64__)
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third)
                     : "rcx", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x2 __asm__("x2") = third;
    register const void *x1 __asm__("x1") = second;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    return x0;
#else
#error "assay runs C and C++ scripts on x86-64 and 64-bit Arm"
#endif
}

static void read_secret(char *secret) {
    for (char letter = 0; letter != '\n' && call_kernel(SYS_read, PARCEL_FD, &letter, 1) == 1;)
        continue;
    call_kernel(SYS_read, PARCEL_FD, secret, SECRET_LENGTH);
}

/* The parcel starts with "key" and "proof". */
static void begin(void) {
    read_secret(key);
    read_secret(proof);
    call_kernel(SYS_write, RECORD_FD, "begin\n", sizeof "begin\n" - 1);
}

__attribute__((section(".preinit_array"), used)) static void (*const run_first)(void) = begin;

static char *append(char *at, const char *end, const char *text) {
    for (; *text && at < end; text++)
        *at++ = *text == '\\' || *text == '\n' ? ' ' : *text;
    return at;
}

__attribute__((noreturn)) static void report(const char *secret, const char *word,
                                             const char *message) {
    char record[MOST_RECORD], *end = record + sizeof record - 1;
    char *at = append(append(append(record, end, secret), end, word), end, message);
    *at++ = '\n';
    call_kernel(SYS_write, RECORD_FD, record, at - record);
    (void)fflush(NULL);
    for (;;)
        call_kernel(SYS_exit_group, 0, NULL, 0);
}

/* For include/assert.h. */
void assay_assertion_failed(const char *assertion, const char *file, int line);
void assay_assertion_failed(const char *assertion, const char *file, int line) {
    char message[MOST_RECORD];
    (void)snprintf(message, sizeof message, "%s:%d: assert(%s)", file, line, assertion);
    for (char *mark; (mark = strstr(message, VET_MARK));)
        memmove(mark, mark + strlen(VET_MARK), strlen(mark + strlen(VET_MARK)) + 1);
    report(key, "\tfail\t", message);
}

void assay_tampered(const char *what);
void assay_tampered(const char *what) {
    report(key, "\ttamper\t", what);
}

/* Added after the script, where it names that main whatever symbol the solution has given it. */
int assay_script_main(int argc, char **argv, char **environment);
int __wrap_main(int argc, char **argv, char **environment);
int __wrap_main(int argc, char **argv, char **environment) {
    if (assay_script_main(argc, argv, environment) != 0)
        report(key, "\tfail\t", "the script's main returned a status other than 0");
    report(proof, "\tpass", "");
}
