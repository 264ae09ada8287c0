libcore_a_SOURCES += \
	%D%/build.c %D%/build.h \
	%D%/checkout.c %D%/checkout.h \
	%D%/device_choice.c %D%/device_choice.h \
	%D%/device_wait.c %D%/device_wait.h \
	%D%/diagnose.c %D%/diagnose.h \
	%D%/overlay.c %D%/overlay.h \
	%D%/plan.c %D%/plan.h \
	%D%/provenance.c %D%/provenance.h \
	%D%/python_create.c %D%/python_create.h \
	%D%/python_install.c %D%/python_install.h \
	%D%/python_packages.c %D%/python_packages.h \
	%D%/python_prefix.c %D%/python_prefix.h \
	%D%/python_tool.c %D%/python_tool.h \
	%D%/run_spec.c %D%/run_spec.h \
	%D%/suite.c %D%/suite.h
