#pragma once

#include <functional>
#include <memory>

#include "server/index/work.h"
#include "server/scheduling/slice.h"

namespace trihit {

// Runs a job of the engine in as many slices as it needs. One that outlasts its slice is suspended
// wherever it is, and any thread may resume it.
class ResumableTask {
 public:
  // Returns the work that it has not reported.
  using Job = std::function<int64_t(const ReportWork&)>;

  ResumableTask();
  ResumableTask(ResumableTask&&) noexcept;
  ~ResumableTask();

  // Resumes the suspended job, or else starts `job`. Returns true once that has ended. Throws
  // std::bad_alloc.
  bool Advance(Slice& slice, Job job);

  // Makes a suspended job give up.
  void Abandon() noexcept;

 private:
  struct Runner;

  // Set while a job is suspended.
  std::unique_ptr<Runner> runner_;
};

}  // namespace trihit
