// Warp matrix fragments: loads and stores are calls that the simulator knows, and products are unknown values.
#pragma once

#include "cuda_bf16.h"

extern "C" __device__ unsigned __cudalint_fragment_load(const void *matrix, unsigned stride, int use, int isRowMajor,
                                                        int rows, int columns, int elementBits);
extern "C" __device__ void __cudalint_fragment_store(void *matrix, unsigned stride, int use, int isRowMajor, int rows,
                                                     int columns, int elementBits, unsigned hashOfValues);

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

  static constexpr int __use = __is_same(Use, matrix_a) ? 'a' : __is_same(Use, matrix_b) ? 'b' : 'c';
  static constexpr bool __isColumnMajor = __is_same(Layout, col_major);
  static constexpr int __rows = __is_same(Use, matrix_b) ? Depth : Rows;
  static constexpr int __columns = __is_same(Use, matrix_a) ? Depth : Columns;
  static constexpr int __bits = 8 * sizeof(element_type) / __element<Ty>::packed;
};

template <class Fragment, class Value> CUDALINT_DEVICE void fill_fragment(Fragment &to, const Value &value) {
  for (auto &element : to.x)
    element = value;
}

#define CUDALINT_FRAGMENT_FORM(isRowMajor)                                                                             \
  Fragment::__use, isRowMajor, Fragment::__rows, Fragment::__columns, Fragment::__bits

template <class Fragment>
CUDALINT_DEVICE void load_matrix_sync(Fragment &to, const void *from, unsigned stride,
                                      layout_t layout = Fragment::__isColumnMajor ? mem_col_major : mem_row_major) {
  to = __cudalint::unknownFrom<Fragment>(layout == mem_row_major
                                             ? __cudalint_fragment_load(from, stride, CUDALINT_FRAGMENT_FORM(true))
                                             : __cudalint_fragment_load(from, stride, CUDALINT_FRAGMENT_FORM(false)));
}

template <class Fragment>
CUDALINT_DEVICE void store_matrix_sync(void *to, const Fragment &from, unsigned stride, layout_t layout) {
  if (layout == mem_row_major)
    __cudalint_fragment_store(to, stride, CUDALINT_FRAGMENT_FORM(true), __cudalint::hashOf(from));
  else
    __cudalint_fragment_store(to, stride, CUDALINT_FRAGMENT_FORM(false), __cudalint::hashOf(from));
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
