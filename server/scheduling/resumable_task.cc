#include "server/scheduling/resumable_task.h"

#include <array>
#include <utility>

#include "server/scheduling/fiber.h"

namespace trihit {

struct ResumableTask::Runner {
  // A thread keeps a few, so that a job makes no system call for its stack.
  static std::unique_ptr<Runner>& Spare(bool empty) {
    thread_local std::array<std::unique_ptr<Runner>, 4> spares;
    return *std::find_if(spares.begin(), spares.end() - 1,
                         [&](const auto& spare) { return (spare == nullptr) == empty; });
  }

  Fiber fiber;
  Job job;
  // This is null if the job is to give up.
  Slice* slice = nullptr;
  // Small reports are added up, since spending reads the clock.
  int64_t unspent = 0;
  const ReportWork report = [this](int64_t work) {
    unspent += work;
    if (slice != nullptr && unspent >= kWorkBetweenReports) {
      slice->Spend(std::exchange(unspent, 0));
      if (slice->spent()) fiber.Suspend();
    }
    return slice != nullptr;
  };
};

ResumableTask::ResumableTask() = default;

ResumableTask::ResumableTask(ResumableTask&&) noexcept = default;

ResumableTask::~ResumableTask() { Abandon(); }

bool ResumableTask::Advance(Slice& slice, Job job) {
  const bool resumes = runner_ != nullptr;
  std::unique_ptr<Runner> runner = std::move(resumes ? runner_ : Runner::Spare(/*empty=*/false));
  if (!runner) runner = std::make_unique<Runner>();
  runner->slice = &slice;
  if (!resumes) {
    runner->job = std::move(job);
    runner->unspent = 0;
  }
  const auto run = [&own = *runner] { own.unspent += own.job(own.report); };
  const bool ended = resumes ? runner->fiber.Resume() : runner->fiber.Start(run);
  if (ended) slice.Spend(runner->unspent);
  (ended ? Runner::Spare(/*empty=*/true) : runner_) = std::move(runner);
  return ended;
}

void ResumableTask::Abandon() noexcept {
  if (!runner_) return;
  runner_->slice = nullptr;
  try {
    runner_->fiber.Resume();
  } catch (const std::bad_alloc&) {
    // Its outcome was not wanted anyway.
  }
  Runner::Spare(/*empty=*/true) = std::move(runner_);
}

}  // namespace trihit
