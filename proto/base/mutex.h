// std::mutex with the annotations that clang's -Wthread-safety checks, which libstdc++'s lacks.

#pragma once

#include <condition_variable>
#include <mutex>

#ifdef __clang__
#define TRIHIT_ANNOTATION(annotation) __attribute__((annotation))
#else
#define TRIHIT_ANNOTATION(annotation)
#endif
#define TRIHIT_GUARDED_BY(mutex) TRIHIT_ANNOTATION(guarded_by(mutex))
#define TRIHIT_REQUIRES(mutex) TRIHIT_ANNOTATION(requires_capability(mutex))

namespace trihit {

class TRIHIT_ANNOTATION(capability("mutex")) Mutex : private std::mutex {
  friend class MutexLock;
  friend class MutexUnlock;
};

// Holds a mutex until the end of its scope, or until Unlock().
class TRIHIT_ANNOTATION(scoped_lockable) MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) TRIHIT_ANNOTATION(acquire_capability(mutex)) : lock_(mutex) {}
  ~MutexLock() TRIHIT_ANNOTATION(release_capability()) = default;

  void Unlock() TRIHIT_ANNOTATION(release_capability()) { lock_.unlock(); }

  // Releases the mutex while it waits. It may return early, so call it in a loop.
  void Wait(std::condition_variable& condition, std::chrono::steady_clock::time_point until =
                                                    std::chrono::steady_clock::time_point::max()) {
    condition.wait_until(lock_, until);
  }

 private:
  std::unique_lock<std::mutex> lock_;
};

// Releases a held mutex until the end of its scope.
class TRIHIT_ANNOTATION(scoped_lockable) MutexUnlock {
 public:
  explicit MutexUnlock(Mutex& mutex) TRIHIT_ANNOTATION(release_capability(mutex)) : mutex_(mutex) {
    mutex_.unlock();
  }
  ~MutexUnlock() TRIHIT_ANNOTATION(release_capability()) { mutex_.lock(); }

 private:
  std::mutex& mutex_;
};

}  // namespace trihit
