// gRPC's health and reflection services.

#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <array>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "server/service/handlers.h"
#include "standard/health.pb.h"
#include "standard/reflection.pb.h"

namespace trihit::handlers {
namespace {

using google::protobuf::DescriptorPool;
using google::protobuf::FileDescriptor;
using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;
using grpc::reflection::v1::ServerReflectionRequest;
using grpc::reflection::v1::ServerReflectionResponse;

constexpr std::array kServices = {"grpc.health.v1.Health", "grpc.reflection.v1.ServerReflection",
                                  "trihit.v1.CollisionService", "trihit.v1.MeshService"};

HealthCheckResponse HealthOf(const std::string& name, const Service& service) {
  HealthCheckResponse response;
  if (!name.empty() && std::find(kServices.begin(), kServices.end(), name) == kServices.end()) {
    response.set_status(HealthCheckResponse::SERVICE_UNKNOWN);
  } else {
    response.set_status(service.phase == Phase::kServing ? HealthCheckResponse::SERVING
                                                         : HealthCheckResponse::NOT_SERVING);
  }
  return response;
}

void AddWithImports(const FileDescriptor& file, ServerReflectionResponse& response) {
  google::protobuf::FileDescriptorProto description;
  file.CopyTo(&description);
  file.CopyJsonNameTo(&description);
  response.mutable_file_descriptor_response()->add_file_descriptor_proto(
      description.SerializeAsString());
  for (int i = 0; i < file.dependency_count(); ++i) AddWithImports(*file.dependency(i), response);
}

// Returns whether the requested file, symbol or type exists. The contract has no extensions.
bool Describe(const ServerReflectionRequest& request, ServerReflectionResponse& response) {
  const DescriptorPool& pool = *DescriptorPool::generated_pool();
  if (request.has_list_services()) {
    for (const char* name : kServices) {
      response.mutable_list_services_response()->add_service()->set_name(name);
    }
    return true;
  }
  if (request.has_all_extension_numbers_of_type()) {
    const std::string& type = request.all_extension_numbers_of_type();
    response.mutable_all_extension_numbers_response()->set_base_type_name(type);
    return pool.FindMessageTypeByName(type) != nullptr;
  }
  const FileDescriptor* file =
      request.has_file_by_filename()
          ? pool.FindFileByName(request.file_by_filename())
          : pool.FindFileContainingSymbol(request.file_containing_symbol());
  if (file != nullptr) AddWithImports(*file, response);
  return file != nullptr;
}

Status StageReflection(Call& call) {
  // Looking up a dotted name takes time quadratic in its length.
  constexpr size_t kMaxRequestBytes = 1024;
  if (call.message().size() > kMaxRequestBytes) {
    return InvalidArgument("a reflection request has at most {} bytes", kMaxRequestBytes);
  }
  ServerReflectionResponse response;
  ServerReflectionRequest& request = *response.mutable_original_request();
  TRIHIT_RETURN_IF_ERROR(ParseGuarded(call.message(), request));
  response.set_valid_host(request.host());
  if (!Describe(request, response)) {
    response.mutable_error_response()->set_error_code(static_cast<int>(StatusCode::kNotFound));
    response.mutable_error_response()->set_error_message("the server has no such file or symbol");
  }
  call.Stage(response);
  return {};
}

}  // namespace

Handler CheckHealth(Call& call, Service& service) {
  HealthCheckRequest request;
  const Status read = co_await ReadRequest(call, request);
  if (!read.ok()) co_return read;
  const HealthCheckResponse response = HealthOf(request.service(), service);
  if (response.status() == HealthCheckResponse::SERVICE_UNKNOWN) {
    co_return MakeError(StatusCode::kNotFound, "there is no service {}; leave the name empty",
                        Quoted(request.service()));
  }
  call.Stage(response);
  co_return Status();
}

Handler WatchHealth(Call& call, Service& service) {
  HealthCheckRequest request;
  const Status read = co_await ReadRequest(call, request);
  if (!read.ok()) co_return read;
  HealthCheckResponse::ServingStatus told = HealthCheckResponse::UNKNOWN;
  for (bool open = true; open;) {
    const HealthCheckResponse health = HealthOf(request.service(), service);
    if (std::exchange(told, health.status()) != health.status()) {
      call.Stage(health);
      open = co_await call.Await(Call::Step::kWrite);
    } else if (service.phase >= Phase::kClosing) {
      co_return ShuttingDown();
    } else {
      open = co_await call.Await(Call::Step::kAwaitPhase);
    }
  }
  co_return CallIsOver();
}

Handler Reflect(Call& call, Service&) {
  while (true) {
    const bool more = co_await call.Await(Call::Step::kReadWhenever);
    if (!more) co_return Status();
    if (Status status = StageReflection(call); !status.ok()) co_return status;
    const bool written = co_await call.Await(Call::Step::kWrite);
    if (!written) co_return CallIsOver();
  }
}

}  // namespace trihit::handlers
