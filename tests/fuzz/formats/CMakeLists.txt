foreach(name obj stl ply gltf heights triangles points)
  trihit_add_fuzzer(${name} SOURCES ${name}.cc PRIVATE trihit::readers)
endforeach()
