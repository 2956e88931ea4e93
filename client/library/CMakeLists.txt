trihit_add_library(client INSTALL
  SOURCES client.cc client_meshes.cc io/connection.cc io/event_loop.cc io/worker.cc
    replicas/addresses.cc replicas/dispatcher.cc replicas/latency_forecast.cc
    replicas/query_stream.cc replicas/replica_link.cc replicas/replica_pool.cc
    requests/call.cc requests/exchange.cc requests/in_flight.cc requests/mesh_service.cc
    requests/message_size.cc
  PUBLIC trihit::model
  PRIVATE trihit::channel trihit::codec trihit::stubs fmt::fmt Threads::Threads)
