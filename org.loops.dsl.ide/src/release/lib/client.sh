#!/bin/sh
# The client of the resident compiler, which bin/loopc reads in. It is a shell script because a JVM
# takes longer to start than the server to compile. The package ide.server describes the protocol.
# shellcheck disable=SC2154 # bin/loopc sets home, java, jar, stamp, shared, options and terminal

# Sets `endpoint` to the folder of this installation's server, or `obstacle` to why there is none.
find_endpoint() {
  obstacle='it needs Linux with /proc and setsid'
  # A process in a container sees other files under the same names, and needs a server of its own.
  command -v setsid >/dev/null || return
  view=$(readlink /proc/self/ns/mnt && readlink /proc/self/ns/pid) || return
  user=$(id -u)
  parent=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
  private=$parent/loopc-$user
  obstacle="$private is not a folder of mode 0700 that only you can replace"
  case $parent in /*) ;; *) return 1 ;; esac
  [ -d "$private" ] || mkdir -m 700 "$private" || [ -d "$private" ] || return
  # In a folder that others may write to, only the sticky bit keeps them from swapping ours.
  [ "$(find "$parent/." "$private" -prune -type d \( \
    -name . \( -user 0 -o -user "$user" \) \( -perm -1000 -o ! -perm /022 \) -o \
    -user "$user" -perm -700 ! -perm /077 \) -print)" = "$parent/.
$private" ] || return
  key=$(printf '%s\n' "$home" "${LOOPC_JAR-}" "$view" | cksum)
  [ -d "$private/${key%% *}" ] || (umask 077 && mkdir -p "$private/${key%% *}") || return
  endpoint=$private/${key%% *}
} 2>/dev/null

require_endpoint() {
  find_endpoint && return
  echo "loopc: error: no server can run, since $obstacle" >&2
  exit 1
}

# Other options may make the JVM print or listen, which it should do for this command alone. A limit
# on the size of files cannot be handed on.
is_ordinary_run() {
  [ "$(ulimit -f)" = unlimited ] || return
  [ -z "${JAVA_TOOL_OPTIONS+set}${JDK_JAVA_OPTIONS+set}${_JAVA_OPTIONS+set}" ] || return
  for option in ${LOOPC_JAVA_OPTS-}; do
    case $option in -Xm[nsx]* | -Xss* | -XX:*RAM*) ;; *) return 1 ;; esac
  done
}

absolute() {
  case $1 in /*) printf '%s\n' "$1" ;; *) printf '%s\n' "$PWD/$1" ;; esac
}

# The server gets the caller's umask with each request, and its own must take nothing away. Its heap
# starts small, since the JVM gives back no memory below that size.
start_server() {
  idle=${LOOPC_SERVER_IDLE-}
  case $idle in '' | *[!0-9]* | ??????????*) idle=900 ;; esac
  (
    jvm=$(absolute "$java") && classes=$(absolute "$jar") && cd "$endpoint" && umask 0 || exit
    # shellcheck disable=SC2086 # the options are lists of words
    exec setsid "$jvm" $options ${shared:+"$shared"} -cp "$classes" org.loops.dsl.ide.server.Detach \
      "$jvm" $options -Xmn96m -XX:InitialRAMPercentage=0 -XX:MinHeapFreeRatio=70 \
      -XX:-ShrinkHeapInSteps -XX:+ExitOnOutOfMemoryError ${LOOPC_JAVA_OPTS-} \
      ${shared:+"$shared"} -cp "$classes" org.loops.dsl.ide.cli.Resident "$queue" "$idle"
  ) <&3 >"$endpoint/log" 2>&1 3<&- 4>&- 5<&- &
}

write_request() {
  pwd -P && printf '\0' && umask && printf '\0' &&
    printf '%s\0' "$terminal" "JASMINPATH=${JASMINPATH-}" "NO_COLOR=${NO_COLOR-}" "TERM=${TERM-}" '' "$@"
} >"$call/request"

# Opening a pipe both ways never waits. With that end closed again, a write fails unless a server
# reads. Descriptor 4 stays open, and keeps the line in the pipe if the server is yet to start.
enqueue() {
  [ -p "$queue" ] || mkfifo -m 600 "$queue"
  command exec 3<>"$queue" || return
  command exec 4>"$queue" 3<&- || return
  [ -p "$queue" ] || { rm -f "$queue" && return 1; }
  (echo "${call##*/}" >&4) && return
  command exec 3<>"$queue" || return
  start_server
  echo "${call##*/}" >&4
  exec 3<&-
}

# Sets `status` and `spooled`. The reply ends when its last writer does, and until the server has
# taken the call, that is a timer.
await_reply() {
  command exec 3<>"$call/reply" || return
  command exec 5<"$call/reply" || return
  sleep 5 >&3 4>&- 5<&- &
  timer=$!
  exec 3<&-
  if ! { enqueue && read -r status <&5; }; then
    # Whatever holds the queue does not answer. The next command starts another server.
    rm -f "$queue"
    return 1
  fi
  kill -KILL "$timer"
  wait "$timer"
  while read -r status spooled <&5; do
    [ -z "$status" ] || return 0
  done
  return 1
}

replay() {
  lost=false
  for file in $spooled; do
    case $file in
      *.out) cat "$call/$file" 2>/dev/null || lost=true ;;
      *) cat "$call/$file" >&2 ;;
    esac
  done
  if $lost && [ "$status" = 0 ]; then
    cat "$call/lost" >&2
    status=1
  fi
}

# Returns, having printed nothing, if the command has to run in a JVM of its own. A signal needs no
# trap: it ends this shell, and the server finds the pipe broken.
exit_if_served() {
  [ "${1-}" != lsp ] && is_ordinary_run && find_endpoint || return 0
  version=$({ printf '%s\n' "$stamp" "${LOOPC_JAVA_OPTS-}" && id -G; } 2>/dev/null | cksum)
  queue=$endpoint/${version%% *}.queue
  call=$(mktemp -d "$endpoint/call.XXXXXXXX" 2>/dev/null) || return 0
  # Naming the descriptors here gives them back afterwards, since the caller may be using them.
  if { write_request "$@" && mkfifo "$call/reply" && await_reply; } 2>/dev/null 3<&- 4>&- 5<&-; then
    replay || true
    rm -rf "$call"
    exit "$status"
  fi
  rm -rf "$call" 2>/dev/null || true
}
