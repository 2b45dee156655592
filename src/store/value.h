/* The parameters of a statement. VALUE() picks the SQL type from the C type, and borrows. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    VALUE_END,
    VALUE_NULL,
    VALUE_TEXT, /* NULL is SQL's NULL */
    VALUE_INTEGER,
    VALUE_REAL,
    VALUE_BYTES,
    VALUE_JSON, /* an object or an array, stored as text */
} ValueType;

typedef struct {
    ValueType type;
    union {
        const char *text;
        int64_t integer;
        double real;
        GBytes *bytes;
        const json_t *json;
    };
} Value;

Value value_of_text(const char *text);
Value value_of_integer(int64_t integer);
Value value_of_real(double real);
Value value_of_bytes(GBytes *bytes);
/* A string, number or boolean is itself; NULL and null are SQL's NULL. */
Value value_of_json(const json_t *json);
bool value_is_null(Value value);

// clang-format off
#define VALUE(x) _Generic((x), \
    char *: value_of_text, const char *: value_of_text, \
    json_t *: value_of_json, const json_t *: value_of_json, void *: value_of_json, \
    GBytes *: value_of_bytes, double: value_of_real, default: value_of_integer)(x)

/* Up to 20 values, as an array that ends with VALUE_END. */
#define VALUES(...) ((const Value[]){VALUES_COUNT(__VA_ARGS__, 20, 19, 18, 17, 16, 15, 14, 13, 12, \
    11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)(__VA_ARGS__), {VALUE_END}})
#define VALUES_COUNT(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, N, ...) VALUES_##N
#define VALUES_1(x) VALUE(x)
#define VALUES_2(x, ...) VALUE(x), VALUES_1(__VA_ARGS__)
#define VALUES_3(x, ...) VALUE(x), VALUES_2(__VA_ARGS__)
#define VALUES_4(x, ...) VALUE(x), VALUES_3(__VA_ARGS__)
#define VALUES_5(x, ...) VALUE(x), VALUES_4(__VA_ARGS__)
#define VALUES_6(x, ...) VALUE(x), VALUES_5(__VA_ARGS__)
#define VALUES_7(x, ...) VALUE(x), VALUES_6(__VA_ARGS__)
#define VALUES_8(x, ...) VALUE(x), VALUES_7(__VA_ARGS__)
#define VALUES_9(x, ...) VALUE(x), VALUES_8(__VA_ARGS__)
#define VALUES_10(x, ...) VALUE(x), VALUES_9(__VA_ARGS__)
#define VALUES_11(x, ...) VALUE(x), VALUES_10(__VA_ARGS__)
#define VALUES_12(x, ...) VALUE(x), VALUES_11(__VA_ARGS__)
#define VALUES_13(x, ...) VALUE(x), VALUES_12(__VA_ARGS__)
#define VALUES_14(x, ...) VALUE(x), VALUES_13(__VA_ARGS__)
#define VALUES_15(x, ...) VALUE(x), VALUES_14(__VA_ARGS__)
#define VALUES_16(x, ...) VALUE(x), VALUES_15(__VA_ARGS__)
#define VALUES_17(x, ...) VALUE(x), VALUES_16(__VA_ARGS__)
#define VALUES_18(x, ...) VALUE(x), VALUES_17(__VA_ARGS__)
#define VALUES_19(x, ...) VALUE(x), VALUES_18(__VA_ARGS__)
#define VALUES_20(x, ...) VALUE(x), VALUES_19(__VA_ARGS__)
// clang-format on
