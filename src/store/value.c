#include "store/value.h"

Value value_of_text(const char *text) {
    return (Value){VALUE_TEXT, .text = text};
}

Value value_of_integer(int64_t integer) {
    return (Value){VALUE_INTEGER, .integer = integer};
}

Value value_of_real(double real) {
    return (Value){VALUE_REAL, .real = real};
}

Value value_of_bytes(GBytes *bytes) {
    return (Value){bytes ? VALUE_BYTES : VALUE_NULL, .bytes = bytes};
}

Value value_of_json(const json_t *json) {
    switch (json ? json_typeof(json) : JSON_NULL) {
    case JSON_NULL:
        return (Value){VALUE_NULL};
    case JSON_STRING:
        return value_of_text(json_string_value(json));
    case JSON_INTEGER:
        return value_of_integer(json_integer_value(json));
    case JSON_REAL:
        return value_of_real(json_real_value(json));
    case JSON_TRUE:
    case JSON_FALSE:
        return value_of_integer(json_is_true(json));
    default:
        return (Value){VALUE_JSON, .json = json};
    }
}

bool value_is_null(Value value) {
    return value.type == VALUE_NULL || (value.type == VALUE_TEXT && !value.text);
}
