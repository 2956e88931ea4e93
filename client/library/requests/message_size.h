#pragma once

#include <cstddef>

#include "trihit/query.h"
#include "trihit/scene.h"

namespace trihit::internal {

// What some content counts toward each limit of one request message.
struct MessageSize {
  // This leaves out the query's items.
  static MessageSize Of(const Query& query);
  static MessageSize Of(const Scene& scene);
  static MessageSize OfItems(const Query& query, size_t count);

  MessageSize operator+(const MessageSize& other) const;

  bool Fits() const;
  // How many of the query's items can be added to a message that fits.
  size_t RoomForItems(const Query& query) const;

  // Only scenes that are asked are sent, so this also bounds their number.
  size_t queries = 0;
  size_t weighted_items = 0;
  size_t filter_names = 0;
  size_t placements = 0;
  size_t instances = 0;
  // An upper bound.
  size_t bytes = 0;
};

}  // namespace trihit::internal
