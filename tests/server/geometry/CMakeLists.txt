trihit_add_test(geometry_test SOURCES evaluate_test.cc PRIVATE trihit::geometry gmpxx gmp)
