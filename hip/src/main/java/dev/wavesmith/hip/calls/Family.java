package dev.wavesmith.hip.calls;

/** Some of HIP's functions. Each family is one switch, since hundreds of lambdas would slow every start. */
enum Family {
    LAUNCH,
    COPY,
    MEMORY,
    STREAM,
    DEVICE,
    LIBRARY,
    POINTER,
    MODULE,
    GRAPH,
    NODE,
    TEXTURE;

    /** Returns false if the function is not one of this family's. */
    boolean serve(Call call) {
        return switch (this) {
            case LAUNCH -> LaunchCalls.serve(call);
            case COPY -> CopyCalls.serve(call);
            case MEMORY -> MemoryCalls.serve(call);
            case STREAM -> StreamCalls.serve(call);
            case DEVICE -> DeviceCalls.serve(call);
            case LIBRARY -> LibraryCalls.serve(call);
            case POINTER -> PointerCalls.serve(call);
            case MODULE -> ModuleCalls.serve(call);
            case GRAPH -> GraphCalls.serve(call);
            case NODE -> NodeCalls.serve(call);
            case TEXTURE -> TextureCalls.serve(call);
        };
    }
}
