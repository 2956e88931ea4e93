add_subdirectory(querier)
add_subdirectory(c)
