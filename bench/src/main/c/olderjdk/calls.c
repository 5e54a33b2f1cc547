/* The native half of NativeCalls.java, which stands in for FFM's downcalls on JDK 17 to 21. */
#include <dlfcn.h>
#include <errno.h>
#include <jni.h>

#define NATIVE(name) JNICALL Java_dev_verbsbench_bench_olderjdk_NativeCalls_##name

/* A function ignores the registers that it does not declare. The call is variadic because fcntl is. */
JNIEXPORT jlong NATIVE(call)(JNIEnv *env, jclass type, jlong function, jlong errno_at, jlong a, jlong b,
                             jlong c, jlong d, jlong e, jlong f)
{
    (void)env;
    (void)type;
    jlong result = ((jlong(*)(jlong, ...))function)(a, b, c, d, e, f);
    if (errno_at)
        *(int *)errno_at = errno;
    return result;
}

JNIEXPORT jlong NATIVE(dlsym)(JNIEnv *env, jclass type, jlong library, jbyteArray name)
{
    (void)type;
    jbyte *text = (*env)->GetByteArrayElements(env, name, NULL);
    if (!text)
        return 0;
    void *symbol = dlsym((void *)library, (const char *)text);
    (*env)->ReleaseByteArrayElements(env, name, text, JNI_ABORT);
    return (jlong)symbol;
}
