// The CUDA driver, loaded at run time so that building and linting need neither it nor a toolkit.
#pragma once

#include <llvm/Support/Error.h>

#include <memory>

namespace cudalint {

using DeviceAddress = unsigned long long;
/// A module, function, stream, event or graph.
using Handle = void *;

struct Device {
  std::string name;
  std::string architecture; ///< Such as "sm_90".
  unsigned multiprocessors = 0;
  unsigned threadsPerMultiprocessor = 0;
  unsigned mostSharedBytes = 0; ///< Of a block that opts in.
};

/// The first visible GPU. After a call has failed, the later ones do nothing, so a caller checks once a stage.
class Gpu {
public:
  static llvm::Expected<std::unique_ptr<Gpu>> open();
  explicit Gpu(void *library) : library_(library) {}
  Gpu(const Gpu &) = delete;
  Gpu &operator=(const Gpu &) = delete;
  ~Gpu();

  /// Makes the context, which owns all that is allocated or loaded from then on. `seconds` bounds each launch.
  void start(unsigned seconds);

  /// Calls a function of the driver API. The arguments must have the types of its parameters.
  template <typename... Arguments> void call(const char *name, Arguments... arguments) {
    if (void *function = failure_.empty() ? lookUp(name) : nullptr)
      check(name, reinterpret_cast<int (*)(Arguments...)>(function)(arguments...));
  }

  DeviceAddress allocate(size_t bytes);
  /// In the stream's order.
  void copy(DeviceAddress to, DeviceAddress from, size_t bytes);
  /// Waits for the stream, and fails if that takes longer than `launches` may.
  void wait(unsigned launches = 1);
  void fail(const llvm::Twine &reason);

  const Device &device() const { return device_; }
  Handle stream() const { return stream_; }
  bool isWorking() const { return failure_.empty(); }
  const std::string &failure() const { return failure_; }
  bool hasHung() const { return hasHung_; }
  int ordinal() const { return ordinal_; }

private:
  void *lookUp(const char *name);
  void check(const char *name, int status);
  std::string describe(int status) const;
  unsigned attribute(int which);

  void *library_;
  int ordinal_ = 0;
  Device device_;
  Handle context_ = nullptr, stream_ = nullptr;
  unsigned seconds_ = 0;
  std::string failure_;
  bool hasHung_ = false;
};

} // namespace cudalint
