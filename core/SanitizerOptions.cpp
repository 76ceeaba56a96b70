// The options that a build with CUDALINT_SANITIZE needs, compiled in so that every way of starting it has them.
#ifdef CUDALINT_SANITIZE

/// The linker is asked for this symbol, since the sanitizers' own weak defaults would keep it from reading this file.
extern "C" void cudalintSanitizerOptions() {}

/// LLVM's inline allocators poison memory that its uninstrumented libraries then use without unpoisoning. A report
/// aborts, since the usual exit status of 1 would pass for findings.
extern "C" const char *__asan_default_options() { // NOLINT(bugprone-reserved-identifier)
  return "allow_user_poisoning=0:detect_container_overflow=0:abort_on_error=1";
}

extern "C" const char *__ubsan_default_options() { // NOLINT(bugprone-reserved-identifier)
  return "print_stacktrace=1:abort_on_error=1";
}

#endif
