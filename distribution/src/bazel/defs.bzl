"""Rules that build AMD GPU code with Wavesmith."""

_JVM_OPTIONS = ["-Xlog:disable", "-XX:-UsePerfData", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]

_WORKER = {
    "requires-worker-protocol": "json",
    "supports-multiplex-sandboxing": "1",
    "supports-multiplex-workers": "1",
    "supports-worker-cancellation": "1",
    "supports-workers": "1",
}

def _cc(ctx, words, inputs, output):
    """Runs `wavesmith cc` on the JVM itself: the launcher would look at the PATH, keep a cache and start a server."""
    java = [file for file in ctx.files._java if file.path.endswith("/bin/java")]
    if not java:
        fail("--@wavesmith//:java must name the files of a Java runtime, with bin/java among them")
    request = ctx.actions.args()
    request.add_all(["cc"] + words + ["-o", output])
    request.use_param_file("--flagfile=%s", use_always = True)
    request.set_param_file_format("multiline")
    ctx.actions.run(
        executable = java[0],
        arguments = _JVM_OPTIONS + ["-jar", ctx.file._jar.path, request],
        tools = ctx.files._java + [ctx.file._jar],
        inputs = inputs,
        outputs = [output],
        env = {"LC_ALL": "C.UTF-8"},
        execution_requirements = _WORKER,
        mnemonic = "Wavesmith",
        progress_message = "Building %{output}",
    )

def _code_object(ctx):
    options = ["-c", "-target", "amdgcn-amd-amdhsa", "-mcpu=" + ctx.attr.processor] + ctx.attr.copts
    options += ["-I" + folder for folder in {header.dirname or ".": True for header in ctx.files.hdrs}]
    options += ["--link=" + library.path for library in ctx.files.device_libraries]
    objects = []
    for number, source in enumerate(ctx.files.srcs):
        objects.append(ctx.actions.declare_file("%s.objects/%d/%s.o" % (ctx.label.name, number, source.basename)))
        _cc(ctx, options + [source], [source] + ctx.files.hdrs + ctx.files.device_libraries, objects[-1])
    code = ctx.actions.declare_file(ctx.label.name + ".hsaco")
    _cc(ctx, ctx.attr.linkopts + objects, objects, code)
    return [DefaultInfo(files = depset([code]))]

wavesmith_code_object = rule(
    doc = "Compiles each source, and links the objects into NAME.hsaco.",
    implementation = _code_object,
    attrs = {
        "srcs": attr.label_list(doc = "LLVM IR and assembly.", allow_files = [".ll", ".bc", ".s"], allow_empty = False, mandatory = True),
        "processor": attr.string(doc = "Such as gfx942 or gfx90a:xnack-.", mandatory = True),
        "hdrs": attr.label_list(doc = "Files that the assembly includes, by their base names.", allow_files = True),
        "device_libraries": attr.label_list(doc = "IR from which to take what the sources lack.", allow_files = [".ll", ".bc"]),
        "copts": attr.string_list(doc = "More options of `wavesmith cc` for each source."),
        "linkopts": attr.string_list(doc = "More options of `wavesmith cc` for the link."),
        "_jar": attr.label(default = "//:lib/wavesmith.jar", allow_single_file = True, cfg = "exec"),
        "_java": attr.label(default = "//:java", allow_files = True, cfg = "exec"),
    },
)
