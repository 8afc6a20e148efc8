# SPDX-License-Identifier: MIT
# These need: build-aux/install-packages real
ATTACHES = 1000
SERVICE_SECONDS = 1200

# record --pid, again and again, on busy threaded programs.
soak-attach: all
	export ATTACHES=$(ATTACHES); $(PYTEST) --quiet --capture=no soak/attaches.py

# redis under load, with a leak in a module, recorded in bounded space.
soak-service: all
	export SERVICE_SECONDS=$(SERVICE_SECONDS); $(PYTEST) --quiet --capture=no soak/service.py

PHONY_TARGETS += soak-attach soak-service
