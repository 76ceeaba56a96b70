// Tests of a pointer's address space, and conversions between generic pointers and addresses within one space.
#pragma once

#define CUDALINT_ADDRESS_SPACE(Name, name, builtin, number)                                                            \
  CUDALINT_DEVICE unsigned __is##Name(const void *pointer) { return __nvvm_isspacep_##builtin(pointer); }              \
  CUDALINT_DEVICE size_t __cvta_generic_to_##name(const void *pointer) {                                               \
    return (size_t)(const void __attribute__((address_space(number))) *)pointer;                                       \
  }                                                                                                                    \
  CUDALINT_DEVICE void *__cvta_##name##_to_generic(size_t address) {                                                   \
    return (void *)(void __attribute__((address_space(number))) *)address;                                             \
  }

CUDALINT_ADDRESS_SPACE(Global, global, global, 1)
CUDALINT_ADDRESS_SPACE(Shared, shared, shared, 3)
CUDALINT_ADDRESS_SPACE(Constant, constant, const, 4)
CUDALINT_ADDRESS_SPACE(Local, local, local, 5)

// The dialect drops __grid_constant__, so nothing is one.
CUDALINT_DEVICE unsigned __isGridConstant(const void *) { return 0; }
