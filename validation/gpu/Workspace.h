// The GPU memory of one launch plan. Every version runs at the same addresses, from the same contents.
#pragma once

#include "validation/Data.h"
#include "validation/gpu/Kernel.h"

namespace cudalint {

constexpr uint64_t kGuardBytes = 64 << 10;

class Workspace {
public:
  /// Without guards, a tool that watches the launch sees each buffer's true bounds.
  Workspace(Gpu &gpu, LaunchPlan plan, const Kernel &original, bool hasGuards);

  const LaunchPlan &plan() const { return plan_; }

  /// Restores every buffer, launches the kernel, and waits for it.
  void run(const Kernel &kernel);
  /// Keeps what the last run left, and says whether it changed anything.
  bool saveResult(const Kernel &kernel);
  /// For each buffer, how the last run differs from the one that was saved.
  std::vector<Difference> compareWithSaved(const Kernel &kernel);
  /// The name of a buffer whose guard zones the last run wrote to, or empty.
  std::string overrunBuffer();

  /// Gives up to `count` launches in a row their own copy of each input that the kernel overwrites. Returns how many.
  unsigned reserveLaunches(unsigned count);
  /// Queue the restoring of those inputs, and one of those launches.
  void restoreInputs(const Kernel &kernel, unsigned launches);
  void launch(const Kernel &kernel, unsigned index = 0);

private:
  /// Each of its blocks of memory holds a guard zone, the data, and another guard zone.
  struct Buffer {
    const BufferPlan *plan = nullptr;
    uint64_t guard = 0, data = 0;
    DeviceAddress initial = 0, saved = 0;
    std::vector<DeviceAddress> working; ///< Empty for a variable, which each module has its own of.
    bool isOverwrittenInput = false;

    uint64_t total() const { return data + 2 * guard; }
  };

  void fill(const Buffer &buffer, uint64_t offset, uint64_t bytes);
  void point(const Buffer &table);
  void restore(const Buffer &buffer, const Kernel &kernel, unsigned index);
  static DeviceAddress workingOf(const Buffer &buffer, const Kernel &kernel, unsigned index = 0);
  Difference compare(const BufferPlan &layout, DeviceAddress expected, DeviceAddress actual, uint64_t bytes);

  Gpu &gpu_;
  LaunchPlan plan_; ///< With the handles of its textures.
  std::vector<Buffer> buffers_;
  char *staging_ = nullptr; ///< Two pieces of page-locked memory, which the context owns.
  uint64_t seed_ = 0;
};

} // namespace cudalint
