trihit_add_test(base_test SOURCES base_test.cc PRIVATE trihit::base)
