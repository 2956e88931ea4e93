trihit_add_library(scripted_server SOURCES scripted_server.cc PUBLIC trihit::service)

trihit_add_fuzzer(request SOURCES request.cc PRIVATE trihit::scripted_server)
trihit_add_fuzzer(upload SOURCES upload.cc PRIVATE trihit::scripted_server)
trihit_add_fuzzer(trimesh SOURCES trimesh.cc PRIVATE trihit::codec)
