// ScalarType and the AT_DISPATCH macros, which instantiate a lambda for each element type they cover.
#pragma once

#include "scalars.h"

#define CUDALINT_EACH_SCALAR_TYPE(apply)                                                                               \
  apply(uint8_t, Byte) apply(int8_t, Char) apply(int16_t, Short) apply(int, Int) apply(int64_t, Long)                  \
      apply(c10::Half, Half) apply(float, Float) apply(double, Double) apply(c10::complex<c10::Half>, ComplexHalf)     \
          apply(c10::complex<float>, ComplexFloat) apply(c10::complex<double>, ComplexDouble) apply(bool, Bool)        \
              apply(c10::BFloat16, BFloat16) apply(c10::Float8_e5m2, Float8_e5m2)                                      \
                  apply(c10::Float8_e4m3fn, Float8_e4m3fn) apply(uint16_t, UInt16) apply(uint32_t, UInt32)             \
                      apply(uint64_t, UInt64) apply(c10::Float8_e8m0fnu, Float8_e8m0fnu)                               \
                          apply(c10::Float4_e2m1fn_x2, Float4_e2m1fn_x2)

namespace c10 {

#define CUDALINT_SCALAR_ENUMERATOR(Ty, Name) Name,
enum class ScalarType : int8_t { CUDALINT_EACH_SCALAR_TYPE(CUDALINT_SCALAR_ENUMERATOR) Undefined };

namespace impl {
template <ScalarType> struct ScalarTypeToCPPType;
template <ScalarType Type> using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<Type>::type;
} // namespace impl
template <class Ty> struct CppTypeToScalarType;

#define CUDALINT_SCALAR_TYPE(Ty, Name)                                                                                 \
  constexpr ScalarType k##Name = ScalarType::Name;                                                                     \
  template <> struct impl::ScalarTypeToCPPType<k##Name> {                                                              \
    typedef Ty type;                                                                                                   \
  };                                                                                                                   \
  template <> struct CppTypeToScalarType<Ty> : std::integral_constant<ScalarType, k##Name> {};
CUDALINT_EACH_SCALAR_TYPE(CUDALINT_SCALAR_TYPE)

constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong, kFloat16 = kHalf,
                     kFloat32 = kFloat, kFloat64 = kDouble;

const char *toString(ScalarType);
size_t elementSize(ScalarType);

} // namespace c10

#define AT_DISPATCH_SWITCH(type, name, ...)                                                                            \
  [&] {                                                                                                                \
    switch (c10::ScalarType(type)) { __VA_ARGS__ default : __builtin_unreachable(); }                                  \
  }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(type, alias, ...)                                                              \
  case type: {                                                                                                         \
    using alias = c10::impl::ScalarTypeToCPPTypeT<type>;                                                               \
    return __VA_ARGS__();                                                                                              \
  }
#define AT_DISPATCH_CASE(type, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(type, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                                                                       \
  AT_DISPATCH_SWITCH(type, name,                                                                                       \
                     AT_PRIVATE_CASE_TYPE_USING_HINT(c10::kInt, index_t, __VA_ARGS__)                                  \
                         AT_PRIVATE_CASE_TYPE_USING_HINT(c10::kLong, index_t, __VA_ARGS__))

#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                                                           \
  AT_DISPATCH_CASE(c10::kDouble, __VA_ARGS__) AT_DISPATCH_CASE(c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES(type, name, ...)                                                                    \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__))
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(...)                                                                  \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE(c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(type, name, ...)                                                           \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(__VA_ARGS__))
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...)                                                                   \
  AT_DISPATCH_CASE(c10::kHalf, __VA_ARGS__) AT_DISPATCH_CASE(c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(type, name, ...)                                                            \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(__VA_ARGS__))
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...)                                                                            \
  AT_DISPATCH_CASE(c10::kComplexDouble, __VA_ARGS__) AT_DISPATCH_CASE(c10::kComplexFloat, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(type, name, ...)                                                                     \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__))
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                                                           \
  AT_DISPATCH_CASE(c10::kByte, __VA_ARGS__)                                                                            \
  AT_DISPATCH_CASE(c10::kChar, __VA_ARGS__)                                                                            \
  AT_DISPATCH_CASE(c10::kInt, __VA_ARGS__)                                                                             \
  AT_DISPATCH_CASE(c10::kLong, __VA_ARGS__) AT_DISPATCH_CASE(c10::kShort, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(type, name, ...)                                                                    \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__))
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...)                                                               \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(type, name, ...)                                                        \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(__VA_ARGS__))
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                                                                \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__))
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...)                                                                    \
  AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(type, name, ...)                                                             \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(__VA_ARGS__))

// The _AND macros name further types before the usual arguments.
#define CUDALINT_AND1(family, a, type, name, ...)                                                                      \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__))
#define CUDALINT_AND2(family, a, b, type, name, ...)                                                                   \
  AT_DISPATCH_SWITCH(type, name,                                                                                       \
                     AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__)                           \
                         AT_DISPATCH_CASE(b, __VA_ARGS__))
#define CUDALINT_AND3(family, a, b, c, type, name, ...)                                                                \
  AT_DISPATCH_SWITCH(type, name,                                                                                       \
                     AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__)                           \
                         AT_DISPATCH_CASE(b, __VA_ARGS__) AT_DISPATCH_CASE(c, __VA_ARGS__))
#define CUDALINT_AND4(family, a, b, c, d, type, name, ...)                                                             \
  AT_DISPATCH_SWITCH(type, name,                                                                                       \
                     AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__)                           \
                         AT_DISPATCH_CASE(b, __VA_ARGS__) AT_DISPATCH_CASE(c, __VA_ARGS__)                             \
                             AT_DISPATCH_CASE(d, __VA_ARGS__))
#define AT_DISPATCH_FLOATING_TYPES_AND(...) CUDALINT_AND1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) CUDALINT_AND2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) CUDALINT_AND3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND4(...) CUDALINT_AND4(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES_AND(...) CUDALINT_AND1(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) CUDALINT_AND1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...) CUDALINT_AND1(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...) CUDALINT_AND2(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3(...) CUDALINT_AND3(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND4(...) CUDALINT_AND4(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) CUDALINT_AND1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) CUDALINT_AND2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) CUDALINT_AND3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...) CUDALINT_AND1(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...) CUDALINT_AND2(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...) CUDALINT_AND3(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND4(...) CUDALINT_AND4(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
