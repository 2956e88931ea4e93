#include "client/library/replicas/addresses.h"

#include <arpa/inet.h>
#include <netdb.h>

#include <algorithm>
#include <array>
#include <set>

#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/channel/unix_address.h"

namespace trihit::internal {
namespace {

constexpr std::string_view kDefaultPort = "7341";
constexpr size_t kMaxAddresses = 1024;

bool IsLiteral(int family, const std::string& host) {
  in6_addr ignored{};
  return inet_pton(family, host.c_str(), &ignored) == 1;
}

bool IsHostNameCharacter(char c) {
  return IsLetter(c) || IsDigit(c) || c == '.' || c == '-' || c == '_';
}

// gRPC reads a target as a URI.
std::string PercentEncoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    encoded += IsHostNameCharacter(c) || c == '/' ? std::string(1, c)
                                                  : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  return encoded;
}

Endpoint IpEndpoint(int family, std::string_view ip, std::string_view port, std::string host) {
  std::string address =
      family == AF_INET ? fmt::format("{}:{}", ip, port) : fmt::format("[{}]:{}", ip, port);
  std::string target = (family == AF_INET ? "ipv4:" : "ipv6:") + address;
  return {std::move(address), std::move(target), std::move(host)};
}

StatusOr<Address> ParseAddress(std::string_view text) {
  if (text.starts_with(kUnixPrefix)) {
    TRIHIT_ASSIGN_OR_RETURN(const std::string path, UnixSocketPath(text));
    return Address{.endpoint = {{Printable(text), "unix:" + PercentEncoded(path), "localhost"}}};
  }
  if (text.find("://") != std::string_view::npos) {
    return InvalidArgument("write HOST:PORT, without a scheme");
  }
  Address address{.host = std::string(text), .port = std::string(kDefaultPort)};
  const size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && !text.ends_with(']')) {
    address.host = text.substr(0, colon);
    address.port = text.substr(colon + 1);
  }
  if (address.host.starts_with('[') && address.host.ends_with(']')) {
    address.host = address.host.substr(1, address.host.size() - 2);
    if (!IsLiteral(AF_INET6, address.host)) return InvalidArgument("that is no IPv6 address");
  } else if (address.host.empty() || !std::ranges::all_of(address.host, IsHostNameCharacter)) {
    return InvalidArgument("write HOST:PORT, [IPV6]:PORT or unix:PATH, with commas between them");
  }

  if (ParseInteger<uint16_t>(address.port).value_or(0) == 0) {
    return InvalidArgument("the port must be a number from 1 to 65535");
  }
  if (address.host.find_first_not_of("0123456789") == std::string::npos) {
    return InvalidArgument("a port needs its host, as in 127.0.0.1:{}", address.host);
  }
  for (const int family : {AF_INET, AF_INET6}) {
    if (IsLiteral(family, address.host)) {
      address.endpoint = IpEndpoint(family, address.host, address.port, address.host);
    }
  }
  return address;
}

using IpsAndPorts = std::set<std::pair<std::string, std::string>>;

IpsAndPorts OfFamily(int family, const addrinfo* list) {
  IpsAndPorts found;
  for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
    std::array<char, NI_MAXHOST> ip{};
    std::array<char, NI_MAXSERV> port{};
    if (entry->ai_family == family &&
        getnameinfo(entry->ai_addr, entry->ai_addrlen, ip.data(), ip.size(), port.data(),
                    port.size(), NI_NUMERICHOST | NI_NUMERICSERV) == 0) {
      found.emplace(ip.data(), port.data());
    }
  }
  return found;
}

}  // namespace

StatusOr<std::vector<Address>> ParseAddresses(std::string_view servers) {
  std::vector<Address> addresses;
  for (size_t start = 0; start < servers.size();) {
    const size_t end = std::min(servers.find(',', start), servers.size());
    const std::string_view text = Trim(servers.substr(start, end - start));
    start = end + 1;
    if (text.empty()) continue;
    if (addresses.size() == kMaxAddresses) {
      return InvalidArgument("more than {} server addresses; give them one name", kMaxAddresses);
    }
    StatusOr<Address> address = ParseAddress(text);
    TRIHIT_RETURN_IF_ERROR(WithContext("server address " + Quoted(text), address.status()));
    addresses.push_back(*std::move(address));
  }
  if (addresses.empty()) return InvalidArgument("no server address; give HOST:PORT");
  return addresses;
}

StatusOr<std::vector<Endpoint>> Resolve(const Address& address) {
  if (address.endpoint) return std::vector{*address.endpoint};
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  const int error = getaddrinfo(address.host.c_str(), address.port.c_str(), &hints, &list);
  if (error != 0) {
    return MakeError(StatusCode::kUnavailable, "cannot look up {}: {}", Quoted(address.host),
                     gai_strerror(error));
  }
  const IpsAndPorts v4 = OfFamily(AF_INET, list);
  const IpsAndPorts v6 = OfFamily(AF_INET6, list);
  freeaddrinfo(list);

  // A machine with both kinds of address is one replica, not two.
  std::vector<Endpoint> endpoints;
  for (const auto& [ip, port] : v4.empty() ? v6 : v4) {
    endpoints.push_back(IpEndpoint(v4.empty() ? AF_INET6 : AF_INET, ip, port, address.host));
  }
  // A single server, such as localhost, may listen on either address, so gRPC tries both.
  if (v4.size() == 1 && v6.size() == 1) {
    endpoints[0].target = fmt::format("ipv6:[::ffff:{}]:{},[{}]:{}", v4.begin()->first,
                                      v4.begin()->second, v6.begin()->first, v6.begin()->second);
  }
  return endpoints;
}

std::vector<Replica> FindReplicas(const std::vector<Address>& addresses) {
  std::vector<Replica> replicas;
  std::set<std::string> seen;
  for (const Address& address : addresses) {
    const StatusOr<std::vector<Endpoint>> endpoints = Resolve(address);
    if (!endpoints.ok()) {
      replicas.push_back({address, endpoints.status()});
      continue;
    }
    for (const Endpoint& endpoint : *endpoints) {
      if (seen.insert(endpoint.address).second) {
        replicas.push_back({{address.host, address.port, endpoint}, {}});
      }
    }
  }
  return replicas;
}

}  // namespace trihit::internal
