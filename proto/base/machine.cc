#include "proto/base/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

namespace trihit {
namespace {

namespace fs = std::filesystem;

// The folders of this process's cgroups and their ancestors, each of which may set a limit, under
// cgroup v2 and under v1's `controller`.
std::vector<fs::path> CgroupFolders(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(memberships, id, ':') &&
                                          std::getline(memberships, controllers, ':') &&
                                          std::getline(memberships, path);) {
    const bool unified = controllers.empty();
    if (!unified && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) {
      continue;
    }
    folders.push_back(root / "sys/fs/cgroup" / (unified ? "" : controller));
    for (const fs::path& part : fs::path(path).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

// Returns the file's number at `position`. "max" and -1, which mean no limit, give 0 or less.
int64_t ReadNumber(const fs::path& file, int position = 0) {
  std::ifstream input(file);
  int64_t number = 0;
  for (int i = 0; i <= position; ++i) input >> number;
  return input ? number : 0;
}

}  // namespace

int UsableCpus(const fs::path& root) {
  cpu_set_t allowed;
  int64_t cpus = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
  // Rounds down, since one thread over the quota gets all throttled, which raises tail latency.
  const auto limit = [&](int64_t quota, int64_t period) {
    if (quota > 0 && period > 0) cpus = std::min(cpus, quota / period);
  };
  for (const fs::path& folder : CgroupFolders(root, "cpu")) {
    limit(ReadNumber(folder / "cpu.max"), ReadNumber(folder / "cpu.max", 1));
    limit(ReadNumber(folder / "cpu.cfs_quota_us"), ReadNumber(folder / "cpu.cfs_period_us"));
  }
  return static_cast<int>(std::max<int64_t>(cpus, 1));
}

uint64_t UsableMemory(const fs::path& root) {
  int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const fs::path& folder : CgroupFolders(root, "memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      const int64_t limit = ReadNumber(folder / name);
      if (limit > 0) bytes = std::min(bytes, limit);
    }
  }
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<uint64_t>(bytes, address_space.rlim_cur);
}

}  // namespace trihit
