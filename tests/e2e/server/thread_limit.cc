// Preloaded into trihitd, this refuses every thread after the first THREAD_LIMIT, and every thread
// while the file THREAD_STOP exists. Unlike RLIMIT_NPROC, it also binds root.

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*run)(void*), void* argument) {
  static const auto hidden =
      reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  static std::atomic<int> count = 0;
  const char* limit = std::getenv("THREAD_LIMIT");
  const char* stop = std::getenv("THREAD_STOP");
  if (limit != nullptr && ++count > std::atoi(limit)) return EAGAIN;
  if (stop != nullptr && access(stop, F_OK) == 0) return EAGAIN;
  return hidden(thread, attributes, run, argument);
}
