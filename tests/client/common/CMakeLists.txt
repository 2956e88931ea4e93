trihit_add_test(common_test SOURCES common_test.cc scene_file_test.cc PRIVATE trihit::common)
