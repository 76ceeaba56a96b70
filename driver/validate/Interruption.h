// Holds Ctrl-C back while it lives, so that the work done so far can be reported.
#pragma once

#include <csignal>
#include <ctime>

namespace cudalint {

class Interruption {
public:
  Interruption() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals_, &before_);
  }
  Interruption(const Interruption &) = delete;
  Interruption &operator=(const Interruption &) = delete;
  ~Interruption() {
    hasHappened();
    sigprocmask(SIG_SETMASK, &before_, nullptr);
  }

  bool hasHappened() {
    for (const timespec now{}; sigtimedwait(&signals_, nullptr, &now) > 0;)
      hasHappened_ = true;
    return hasHappened_;
  }

private:
  sigset_t signals_{}, before_{};
  bool hasHappened_ = false;
};

} // namespace cudalint
