// Warp matrix fragments: loads and stores are opaque calls, and products are unknown values.
#pragma once

#include "cuda_bf16.h"

CUDALINT_OPAQUE unsigned __cudalint_load_matrix(const void *matrix, unsigned stride);
CUDALINT_OPAQUE void __cudalint_store_matrix(void *matrix, unsigned stride, unsigned fragment);

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

template <class Ty, int Packed = 1> struct __stored_as {
  typedef Ty type;
  static constexpr int packed = Packed;
};
template <class Ty> struct __element : __stored_as<Ty> {};
template <> struct __element<precision::tf32> : __stored_as<float> {};
template <> struct __element<experimental::precision::u4> : __stored_as<unsigned, 8> {};
template <> struct __element<experimental::precision::s4> : __stored_as<int, 8> {};
template <> struct __element<experimental::precision::b1> : __stored_as<unsigned, 32> {};

template <class Use, int Rows, int Columns, int Depth, class Ty, class Layout = void> struct fragment {
  typedef typename __element<Ty>::type element_type, storage_element_type;
  // A lane holds its share of the matrix, except that half operands always take 16 elements.
  static constexpr int num_elements = __is_same(Use, accumulator) ? Rows * Columns / 32
                                      : __is_same(Ty, __half)
                                          ? 16
                                          : (__is_same(Use, matrix_a) ? Rows : Columns) * Depth / 32;
  static constexpr int num_storage_elements = num_elements / __element<Ty>::packed;
  alignas(8) element_type x[num_storage_elements];
};

template <class Fragment, class Value> CUDALINT_DEVICE void fill_fragment(Fragment &to, const Value &value) {
  for (auto &element : to.x)
    element = value;
}

template <class Fragment>
CUDALINT_DEVICE void load_matrix_sync(Fragment &to, const void *from, unsigned stride, layout_t = mem_row_major) {
  to = __cudalint::unknownFrom<Fragment>(__cudalint_load_matrix(from, stride));
}

template <class Fragment>
CUDALINT_DEVICE void store_matrix_sync(void *to, const Fragment &from, unsigned stride, layout_t) {
  __cudalint_store_matrix(to, stride, __cudalint::hashOf(from));
}

template <class Sum, class Left, class Right, class Addend, class... Options>
CUDALINT_DEVICE void mma_sync(Sum &sum, const Left &a, const Right &b, const Addend &c, Options...) {
  sum = __cudalint::unknownFrom<Sum>(__cudalint::hashOf(a, b, c));
}

template <class Sum, class... Args> CUDALINT_DEVICE void bmma_sync(Sum &sum, const Args &...args) {
  mma_sync(sum, args...);
}

CUDALINT_UNKNOWN float __float_to_tf32(float);

} // namespace wmma
} // namespace nvcuda
