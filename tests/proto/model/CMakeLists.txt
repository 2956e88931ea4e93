trihit_add_test(model_test SOURCES model_test.cc PRIVATE trihit::model)
