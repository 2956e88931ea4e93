#include "server/store/directory_follower.h"

#include <utility>

namespace trihit {
namespace {

constexpr std::chrono::seconds kRetryInterval(30);

}  // namespace

Status DirectoryFollower::CheckFirstSync(const StatusOr<DataDirectory::Listing>& listing,
                                         Clock::time_point now) {
  const auto before = std::exchange(last_, listing.ok() ? std::optional(*listing) : std::nullopt);
  if (!listing.ok()) return listing.status();
  if (listing->has_unfinished)
    return {StatusCode::kUnavailable, "the data directory has a .partial file"};
  if (listing->meshes.empty())
    return {StatusCode::kUnavailable, "the data directory has no .trimesh file"};
  if (before != last_)
    return {StatusCode::kUnavailable, "the data directory may still be changing"};
  last_reload_ = now;
  return {};
}

bool DirectoryFollower::NeedsReload(const DataDirectory::Listing& listing, bool last_one_failed,
                                    Clock::time_point now) {
  const bool retries = last_one_failed && now - last_reload_ >= kRetryInterval;
  if (!retries && last_ && last_->meshes == listing.meshes && last_->unbaked == listing.unbaked)
    return false;
  last_ = listing;
  last_reload_ = now;
  return true;
}

}  // namespace trihit
