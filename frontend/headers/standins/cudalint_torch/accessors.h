// Tensor accessors, with their real indexing.
#pragma once

#include "scalars.h"

namespace at {

template <class Ty> struct DefaultPtrTraits {
  typedef Ty *PtrType;
};
template <class Ty> struct RestrictPtrTraits {
  typedef Ty *__restrict__ PtrType;
};

#define CUDALINT_ACCESSOR                                                                                              \
  typedef typename std::conditional<Rank == 1, Ty &, TensorAccessor<Ty, Rank - 1, Traits, Index>>::type Element;       \
  C10_HOST_DEVICE Element operator[](Index i) const {                                                                  \
    return __at(data_ + strides_[0] * i, std::integral_constant<bool, Rank == 1>());                                   \
  }                                                                                                                    \
  C10_HOST_DEVICE Index size(Index dimension) const { return sizes_[dimension]; }                                      \
  C10_HOST_DEVICE Index stride(Index dimension) const { return strides_[dimension]; }                                  \
  C10_HOST_DEVICE Ty *data() const { return data_; }                                                                   \
  C10_HOST_DEVICE Element __at(Ty *element, std::true_type) const { return *element; }                                 \
  C10_HOST_DEVICE Element __at(Ty *row, std::false_type) const { return {row, sizes_ + 1, strides_ + 1}; }

template <class Ty, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
struct TensorAccessor {
  Ty *data_;
  const Index *sizes_, *strides_;
  CUDALINT_ACCESSOR
};

template <class Ty, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
struct GenericPackedTensorAccessor {
  Ty *data_;
  Index sizes_[Rank], strides_[Rank];
  CUDALINT_ACCESSOR
};

template <class Ty, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<Ty, Rank, Traits, Index>;
template <class Ty, size_t Rank, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<Ty, Rank, Traits, int32_t>;
template <class Ty, size_t Rank, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<Ty, Rank, Traits, int64_t>;

} // namespace at
