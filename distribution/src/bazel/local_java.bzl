"""Makes this machine's Java runtime a set of declared inputs, which remote execution can then send along."""

def _local_java(ctx):
    home = ctx.getenv("JAVA_HOME")
    java = ctx.path(home + "/bin/java") if home else ctx.which("java")
    if not java or not java.exists:
        fail("Wavesmith needs Java 17 or later: set JAVA_HOME, put java on the PATH, or set --@wavesmith//:java")
    root = java.realpath.dirname.dirname
    for part in ["bin/java", "conf", "lib"]:
        ctx.symlink(root.get_child(part), part)
    ctx.file("BUILD.bazel", """
filegroup(
    name = "files",
    srcs = glob(["bin/java", "conf/**", "lib/**"], exclude = ["lib/src.zip", "lib/ct.sym"]),
    visibility = ["//visibility:public"],
)
""")

local_java = repository_rule(implementation = _local_java, local = True)
