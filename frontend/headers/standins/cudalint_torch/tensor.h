// at::Tensor and its factories, declared so that host code around launches stays valid.
#pragma once

#include "accessors.h"
#include "dispatch.h"

#include <algorithm>
#include <array>
#include <iostream>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>
#if __cplusplus >= 201703L
#include <optional>
#endif

namespace c10 {

#if __cplusplus >= 201703L
using std::nullopt;
using std::optional;
#endif

template <class Ty> struct ArrayRef {
  ArrayRef();
  ArrayRef(const Ty &);
  ArrayRef(const Ty *, size_t);
  ArrayRef(std::initializer_list<Ty>);
  ArrayRef(const std::vector<Ty> &);
  template <size_t Size> ArrayRef(const std::array<Ty, Size> &);
  const Ty &operator[](size_t) const, &front() const, &back() const, *begin() const, *end() const, *data() const;
  size_t size() const;
  bool empty() const, equals(ArrayRef) const, operator==(ArrayRef) const, operator!=(ArrayRef) const;
  ArrayRef slice(size_t, size_t = 0) const;
  std::vector<Ty> vec() const;
};
typedef ArrayRef<int64_t> IntArrayRef, IntList;

enum class DeviceType : int8_t { CPU, CUDA };
enum class Layout : int8_t { Strided, Sparse };
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
constexpr Layout kStrided = Layout::Strided, kSparse = Layout::Sparse;
typedef int8_t DeviceIndex;

struct Device {
  Device(DeviceType, DeviceIndex = -1);
  Device(const std::string &);
  DeviceType type() const;
  DeviceIndex index() const;
  bool is_cuda() const, is_cpu() const, operator==(const Device &) const, operator!=(const Device &) const;
};

// Stands for what both dtype() and the older type() return.
struct TypeMeta {
  operator ScalarType() const;
  ScalarType toScalarType() const, scalarType() const;
  size_t itemsize() const;
  bool is_cuda() const;
};

struct Scalar {
  template <class Ty> Scalar(Ty);
  template <class Ty> Ty to() const;
  float toFloat() const;
  double toDouble() const;
  int toInt() const;
  int64_t toLong() const;
  bool toBool() const;
};

#define CUDALINT_TENSOR_OPTION(Ty, name)                                                                               \
  Ty name() const;                                                                                                     \
  template <class First, class... Rest> TensorOptions name(First, Rest...) const;

struct TensorOptions {
  template <class... Args> TensorOptions(Args...);
  CUDALINT_TENSOR_OPTION(TypeMeta, dtype)
  CUDALINT_TENSOR_OPTION(Device, device)
  CUDALINT_TENSOR_OPTION(Layout, layout)
  CUDALINT_TENSOR_OPTION(bool, requires_grad)
  CUDALINT_TENSOR_OPTION(bool, pinned_memory)
  CUDALINT_TENSOR_OPTION(MemoryFormat, memory_format)
};
template <class... Args> TensorOptions dtype(Args...);
template <class... Args> TensorOptions device(Args...);

template <class Ty> std::ostream &operator<<(std::ostream &, ArrayRef<Ty>);
std::ostream &operator<<(std::ostream &, ScalarType), &operator<<(std::ostream &, Device),
    &operator<<(std::ostream &, const TensorOptions &);

} // namespace c10

namespace at {

#define CUDALINT_EACH_TENSOR_OPERATION(apply)                                                                          \
  apply(abs) apply(add) apply(addmm) apply(all) apply(any) apply(argmax) apply(argsort) apply(bmm) apply(ceil)         \
      apply(clamp) apply(clamp_max) apply(clamp_min) apply(clone) apply(cos) apply(cumsum) apply(div) apply(eq)        \
          apply(exp) apply(flatten) apply(floor) apply(gather) apply(ge) apply(gt) apply(index_select) apply(le)       \
              apply(log) apply(lt) apply(masked_fill) apply(masked_select) apply(matmul) apply(max) apply(mean)        \
                  apply(min) apply(mm) apply(mul) apply(narrow) apply(ne) apply(neg) apply(nonzero) apply(norm)        \
                      apply(pow) apply(prod) apply(relu) apply(round) apply(rsqrt) apply(select) apply(sigmoid)        \
                          apply(sin) apply(slice) apply(softmax) apply(sqrt) apply(squeeze) apply(sub) apply(sum)      \
                              apply(t) apply(tanh) apply(transpose) apply(unsqueeze) apply(where)
#define CUDALINT_TENSOR_METHOD(name)                                                                                   \
  template <class... Args> Tensor name(Args...) const;                                                                 \
  template <class... Args> Tensor &name##_(Args...) const;
#define CUDALINT_TENSOR_OPERATOR(op)                                                                                   \
  template <class Other> Tensor operator op(const Other &) const;                                                      \
  friend Tensor operator op(double, const Tensor &);

class Tensor {
public:
  int64_t size(int64_t) const, stride(int64_t) const, dim() const, ndimension() const, numel() const,
      element_size() const, itemsize() const, nbytes() const, storage_offset() const, get_device() const;
  IntArrayRef sizes() const, strides() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_sparse() const, is_complex() const,
      is_floating_point() const, requires_grad() const, is_same_size(const Tensor &) const,
      is_contiguous(MemoryFormat = {}) const;
  ScalarType scalar_type() const;
  TypeMeta dtype() const, type() const;
  Device device() const;
  Layout layout() const;
  TensorOptions options() const;
  MemoryFormat suggest_memory_format() const;

  void reset();
  void *data_ptr() const, *mutable_data_ptr() const;
  const void *const_data_ptr() const;
  template <class Ty> Ty *data_ptr() const;
  template <class Ty> Ty *mutable_data_ptr() const;
  template <class Ty> const Ty *const_data_ptr() const;
  template <class Ty> Ty *data() const;
  template <class Ty> Ty item() const;
  Scalar item() const;
  template <class Ty, size_t Rank> TensorAccessor<Ty, Rank> accessor() const;
  template <class Ty, size_t Rank, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<Ty, Rank, Traits> packed_accessor32() const;
  template <class Ty, size_t Rank, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<Ty, Rank, Traits> packed_accessor64() const;
  template <class Ty, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
  PackedTensorAccessor<Ty, Rank, Traits, Index> packed_accessor() const;
  template <class Ty, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
  PackedTensorAccessor<Ty, Rank, Traits, Index> generic_packed_accessor() const;

  Tensor view(IntArrayRef) const, view(ScalarType) const, reshape(IntArrayRef) const, permute(IntArrayRef) const,
      expand(IntArrayRef) const, repeat(IntArrayRef) const, resize_(IntArrayRef) const,
      sum(IntArrayRef, bool = false) const, new_empty(IntArrayRef, TensorOptions = {}) const,
      new_zeros(IntArrayRef, TensorOptions = {}) const, new_ones(IntArrayRef, TensorOptions = {}) const,
      new_full(IntArrayRef, Scalar, TensorOptions = {}) const, operator-() const;
  CUDALINT_EACH_TENSOR_OPERATION(CUDALINT_TENSOR_METHOD)
  CUDALINT_TENSOR_METHOD(contiguous)
  CUDALINT_TENSOR_METHOD(copy)
  CUDALINT_TENSOR_METHOD(cpu)
  CUDALINT_TENSOR_METHOD(cuda)
  CUDALINT_TENSOR_METHOD(detach)
  CUDALINT_TENSOR_METHOD(expand_as)
  CUDALINT_TENSOR_METHOD(fill)
  CUDALINT_TENSOR_METHOD(resize_as)
  CUDALINT_TENSOR_METHOD(to)
  CUDALINT_TENSOR_METHOD(toType)
  CUDALINT_TENSOR_METHOD(type_as)
  CUDALINT_TENSOR_METHOD(view_as)
  CUDALINT_TENSOR_METHOD(zero)
  template <class... Args> std::tuple<Tensor, Tensor> sort(Args...) const;
  template <class... Args> std::tuple<Tensor, Tensor> topk(Args...) const;
  template <class Index> Tensor operator[](Index) const;
  CUDALINT_TENSOR_OPERATOR(+)
  CUDALINT_TENSOR_OPERATOR(-)
  CUDALINT_TENSOR_OPERATOR(*)
  CUDALINT_TENSOR_OPERATOR(/)
  CUDALINT_TENSOR_OPERATOR(<)
  CUDALINT_TENSOR_OPERATOR(>)
  CUDALINT_TENSOR_OPERATOR(==)
  CUDALINT_TENSOR_OPERATOR(!=)
  template <class Other> Tensor &operator+=(const Other &);
  template <class Other> Tensor &operator-=(const Other &);
  template <class Other> Tensor &operator*=(const Other &);
  template <class Other> Tensor &operator/=(const Other &);
};
typedef Tensor TensorBase;
typedef ArrayRef<Tensor> TensorList;

#define CUDALINT_TENSOR_FUNCTION(name) template <class... Args> Tensor name(const Tensor &, Args...);
CUDALINT_EACH_TENSOR_OPERATION(CUDALINT_TENSOR_FUNCTION)

#define CUDALINT_TENSOR_FACTORY(name)                                                                                  \
  template <class... Args> Tensor name(IntArrayRef, Args...);                                                          \
  CUDALINT_TENSOR_FUNCTION(name##_like)
CUDALINT_TENSOR_FACTORY(empty)
CUDALINT_TENSOR_FACTORY(zeros)
CUDALINT_TENSOR_FACTORY(ones)
CUDALINT_TENSOR_FACTORY(full)
CUDALINT_TENSOR_FACTORY(rand)
CUDALINT_TENSOR_FACTORY(randn)
template <class... Args> Tensor arange(Args...);
template <class... Args> Tensor eye(Args...);
template <class Ty> Tensor tensor(Ty, TensorOptions = {});
template <class Ty> Tensor tensor(std::initializer_list<Ty>, TensorOptions = {});
Tensor cat(TensorList, int64_t = 0), stack(TensorList, int64_t = 0),
    empty_strided(IntArrayRef, IntArrayRef, TensorOptions = {});
template <class... Args> Tensor from_blob(void *, IntArrayRef, Args...);

struct TensorArg {
  TensorArg(const Tensor &, const char *name, int position);
};
typedef const char *CheckedFrom;
void checkAllSameGPU(CheckedFrom, ArrayRef<TensorArg>), checkAllSameType(CheckedFrom, ArrayRef<TensorArg>);

} // namespace at
