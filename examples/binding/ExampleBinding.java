package com.example;

import dev.verbsbench.spi.VerbsBinding;

/** A JNI binding; example.c is the other half. Leave out the verbs that you do not have. */
public class ExampleBinding implements VerbsBinding {
    static {
        // verbsbench finds libexample.so at the top of this jar.
        System.loadLibrary("example");
    }

    @Override
    public String name() {
        return "example";
    }

    @Override
    public native int postSend(long qp, long wr, long badWr);

    @Override
    public native int postRecv(long qp, long wr, long badWr);

    @Override
    public native int pollCq(long cq, int entries, long wc);

    @Override
    public native long regMr(long function, long pd, long address, long length, int access);

    @Override
    public native int deregMr(long function, long mr);

    @Override
    public native void emptyCall(long unused);
}
