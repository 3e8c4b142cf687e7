# shellcheck shell=sh
# What bin/wavesmith does in a checkout, and an archive lacks: it finds the jar, and builds it if need be.

# Git rewrites its index whenever it changes the sources, and only then are they worth a search for newer files.
is_stale() {
    git=$root/.git
    [ -f "$git" ] && read -r _ git <"$git"
    case $git in /*) ;; *) git=$root/$git ;; esac
    [ "$git/index" -nt "$jar" ] && ! [ "$state/checked" -nt "$git/index" ] && [ -w "$jar" ] || return
    changed=$(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main -newer "$jar" 2>/dev/null)
    [ -n "$changed" ] && return
    mkdir -p "$state" 2>/dev/null && touch "$state/checked" 2>/dev/null
    return 1
}

# The marker outlives a build that was killed, whose jar may be half written.
needs_build() {
    [ ! -f "$jar" ] || [ -f "$state/building" ] || is_stale
}

build() {
    mkdir -p "$state" 2>/dev/null && [ -w "$state" ] || fail "$jar must be built, and $root cannot be written"
    command -v mvn >/dev/null || fail "$jar must be built, which needs Maven (mvn) on the PATH"
    try_lock "$state/build.lock" || {
        echo "wavesmith: waiting for another build to finish" >&2
        until try_lock "$state/build.lock"; do sleep 1; done
    }
    if needs_build; then
        : >"$state/building"
        echo "wavesmith: building with Maven; this happens once" >&2
        if ! (cd "$root" && mvn -q -B -Dquick -Dmaven.test.skip -pl cli,native -am package) </dev/null >"$state/build.log" 2>&1; then
            cat "$state/build.log" >&2
            rm -f "$jar" "$state/building" "$state/build.lock"
            fail "the build failed; it needs Maven (mvn) and a JDK, 17 or later"
        fi
        rm -f "$state/building"
    fi
    rm -f "$state/build.lock"
}

jar=$root/cli/target/wavesmith.jar
copy=$jar
native=$root/native/target/native
state=$root/target/launcher
if needs_build; then build; fi
[ -w "$root" ] || state=
