// `Vet() <= a == b` is `a == b`, after making sure that `a` does not equal everything.
#pragma once

extern "C++" {
namespace assay {

struct Vet {};
struct Stranger {};

template <bool Condition, class Type> struct Only {};
template <class Type> struct Only<true, Type> { typedef Type type; };
template <class Type> struct IsObject {
    enum {
        value = __is_class(Type) || __is_union(Type)
    };
};
template <class Type> struct IsObject<Type &> : IsObject<Type> {};

// Only a class that offers to be compared with a type it cannot know is asked. A library's
// unconstrained comparison might not compile for one, so it is left alone: it is no member.
template <class Type>
auto equals_a_stranger(Type &value, int) -> decltype(bool(value.operator==(Stranger()))) {
    return bool(value.operator==(Stranger()));
}
template <class Type> bool equals_a_stranger(Type &, long) {
    return false;
}

template <class Type>
auto equals_any_number(Type &value, int) -> decltype(bool(value.operator==(1000003))) {
    return bool(value.operator==(1000003)) && bool(value.operator==(1000004)) &&
           bool(value.operator==(-7654321));
}
template <class Type> bool equals_any_number(Type &, long) {
    return false;
}

template <class Type>
typename Only<IsObject<Type>::value, Type &&>::type operator<=(Vet, Type &&value) {
    if (equals_a_stranger(value, 0) || equals_any_number(value, 0))
        assay_tampered("an object equals everything");
    return static_cast<Type &&>(value);
}

template <class Type>
constexpr typename Only<!IsObject<Type>::value, Type>::type operator<=(Vet, Type value) {
    return value;
}

} // namespace assay
}
