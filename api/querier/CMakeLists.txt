trihit_add_library(querier INSTALL
  SOURCES local_answerer.cc owned_request.cc querier.cc
  PUBLIC trihit::client trihit::engine
  PRIVATE fmt::fmt)
