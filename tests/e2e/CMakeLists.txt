add_subdirectory(server)
add_subdirectory(client)
add_subdirectory(cli)
add_subdirectory(load)
