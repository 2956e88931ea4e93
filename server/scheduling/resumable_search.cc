#include "server/scheduling/resumable_search.h"

#include <array>

#include "server/scheduling/fiber.h"

namespace trihit {

struct ResumableSearch::Runner {
  // A thread keeps a few, so that a search makes no system call for its stack.
  static std::unique_ptr<Runner>& Spare(bool empty) {
    thread_local std::array<std::unique_ptr<Runner>, 4> spares;
    return *std::find_if(spares.begin(), spares.end() - 1,
                         [&](const auto& spare) { return (spare == nullptr) == empty; });
  }

  Fiber fiber;
  // This is null if the search is to give up.
  Slice* slice = nullptr;
  int64_t unreported_work = 0;
  const ReportWork report = [this](int64_t work) {
    slice->Spend(work);
    if (slice->spent()) fiber.Suspend();
    return slice != nullptr;
  };
};

ResumableSearch::ResumableSearch(const PreparedQuery& query, const ResultView& out, size_t first,
                                 size_t last)
    : query_(query), out_(out), first_(first), last_(last) {}

ResumableSearch::ResumableSearch(ResumableSearch&&) noexcept = default;

ResumableSearch::~ResumableSearch() {
  if (!runner_) return;
  runner_->slice = nullptr;
  try {
    runner_->fiber.Resume();
  } catch (const std::bad_alloc&) {
    // Its answers were not wanted anyway.
  }
  Runner::Spare(/*empty=*/true) = std::move(runner_);
}

bool ResumableSearch::Advance(Slice& slice) {
  const bool resumes = runner_ != nullptr;
  std::unique_ptr<Runner> runner = std::move(resumes ? runner_ : Runner::Spare(/*empty=*/false));
  if (!runner) runner = std::make_unique<Runner>();
  runner->slice = &slice;
  const auto answer = [this, &own = *runner] {
    own.unreported_work = query_.Answer(first_, last_, out_, own.report);
  };
  const bool answered = resumes ? runner->fiber.Resume() : runner->fiber.Start(answer);
  if (answered) slice.Spend(runner->unreported_work);
  (answered ? Runner::Spare(/*empty=*/true) : runner_) = std::move(runner);
  return answered;
}

}  // namespace trihit
