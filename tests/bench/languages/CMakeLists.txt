trihit_add_program(bench_languages SOURCES main.cc PRIVATE trihit::test_drivers fmt::fmt)
