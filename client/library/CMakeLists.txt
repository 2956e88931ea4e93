trihit_add_library(client INSTALL
  SOURCES addresses.cc call.cc client.cc client_meshes.cc connection.cc event_loop.cc exchange.cc
    ledger.cc mesh_service.cc query_stream.cc replica_link.cc replica_pool.cc worker.cc
  PUBLIC trihit::model
  PRIVATE trihit::channel trihit::codec trihit::stubs fmt::fmt Threads::Threads)
