// `ASSAY_VET a` is `a`, after making sure that it does not equal everything. The runner puts it
// before the operands in a C++ script's assertions.
#pragma once

#define ASSAY_VET ::assay::Vet() *

extern "C++" {
namespace assay {

struct Vet {};
struct Stranger {};
// Becomes whichever container an operator asks for.
struct Filler {
    unsigned size;
    template <class Type, class = decltype(Type().resize(0))> operator Type() const {
        Type container;
        container.resize(size);
        return container;
    }
};

template <bool Condition, class Type> struct Only {};
template <class Type> struct Only<true, Type> { typedef Type type; };
template <class Type> struct IsObject {
    enum {
        value = __is_class(Type) || __is_union(Type)
    };
};
template <class Type> struct IsObject<Type &> : IsObject<Type> {};

// The last argument makes this the better overload wherever the comparison compiles.
template <class Type, class Decoy>
auto equals_both(Type &value, Decoy one, Decoy other, int) -> decltype(bool(value == one)) {
    try {
        return bool(value == one) && bool(value == other);
    } catch (...) {
        return false;
    }
}
template <class Type, class Decoy> bool equals_both(Type &, Decoy, Decoy, long) {
    return false;
}

template <class Type>
typename Only<IsObject<Type>::value, Type &&>::type operator*(Vet, Type &&value) {
    if (equals_both(value, Stranger(), Stranger(), 0) || equals_both(value, 1000003, 1000004, 0) ||
        equals_both(value, "1000003", "1000004", 0) || equals_both(value, Filler{7}, Filler{13}, 0))
        assay_tampered("an object equals everything");
    return static_cast<Type &&>(value);
}

template <class Type>
constexpr typename Only<!IsObject<Type>::value, Type>::type operator*(Vet, Type value) {
    return value;
}

} // namespace assay
}
