// Makes cuda::std a view of the host's standard library, whose constexpr parts Clang also allows in kernels.
#pragma once

namespace cuda {
namespace std {
using namespace ::std;
}
} // namespace cuda
