#include "server/store/catalog.h"

#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {

Status NoSuchMesh(std::string_view name) {
  return MakeError(StatusCode::kNotFound,
                   "the server has no mesh named {}; upload it, or list the meshes that it has",
                   Quoted(name));
}

MeshHandle Catalog::Reader::Find(const std::string& name) {
  if (const uint64_t generation = catalog_.generation_; generation != generation_) {
    found_.clear();
    generation_ = generation;
  }
  if (const auto entry = found_.find(name); entry != found_.end()) {
    if (MeshHandle mesh = entry->second.lock()) return mesh;
  }
  MeshHandle mesh = catalog_.Find(name);
  if (mesh) found_[name] = mesh;
  return mesh;
}

MeshHandle Catalog::Find(std::string_view name) const {
  const MutexLock lock(mutex_);
  const auto entry = meshes_.find(name);
  return entry == meshes_.end() ? nullptr : entry->second;
}

std::vector<Catalog::Entry> Catalog::List(std::string_view after, size_t count) const {
  std::vector<Entry> entries;
  const MutexLock lock(mutex_);
  for (auto entry = meshes_.upper_bound(after); entry != meshes_.end() && entries.size() < count;
       ++entry) {
    entries.push_back({entry->first, entry->second});
  }
  return entries;
}

size_t Catalog::size() const {
  const MutexLock lock(mutex_);
  return meshes_.size();
}

void Catalog::Set(const std::string& name, MeshHandle mesh) {
  const MutexLock lock(mutex_);
  // This comes first, so no Reader returns the old version once any thread has seen the new.
  ++generation_;
  MeshHandle& slot = meshes_[name];
  slot.swap(mesh);
  if (!slot) meshes_.erase(name);
}

}  // namespace trihit
