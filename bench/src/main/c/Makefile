# Builds the C and JNI twins, and the native calls of JDK 17 to 21: make OUT=<folder> [WERROR=-Werror]
ifeq ($(OUT),)
$(error Name the output folder: make OUT=<folder>)
endif

# Nothing links to libibverbs: the data path is inline, and other verbs come as pointers from the library in use.
.PHONY: library
library:
	mkdir -p "$(OUT)"
	jni=$$(../../../../scripts/lib/jni-include) && \
	$(CC) -std=gnu11 -O2 -g '-ffile-prefix-map=$(CURDIR)=.' \
	    -fPIC -fno-plt -falign-functions=64 -Wall -Wextra $(WERROR) -shared -Wl,-z,defs \
	    -isystem "$$jni" -isystem "$$jni/linux" -o "$(OUT)/libverbsbench-twins.so" $(sort $(wildcard *.c)) -ldl && \
	$(CC) -std=gnu11 -O2 -fPIC -Wall -Wextra $(WERROR) -shared -Wl,-z,defs \
	    -isystem "$$jni" -isystem "$$jni/linux" -o "$(OUT)/libverbsbench-older-jdk.so" olderjdk/calls.c -ldl
