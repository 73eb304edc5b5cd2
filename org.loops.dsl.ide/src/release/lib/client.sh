#!/bin/sh
# The client of the resident compiler, which bin/loopc reads in. It is a shell script because a JVM
# takes longer to start than the server to compile. The package ide.server describes the protocol.
# bin/loopc sets home, java, jar, stamp, tuning, shared and terminal, and reads `obstacle`.
# shellcheck disable=SC2034,SC2154

# Returns, having printed nothing, if the command has to run in a JVM of its own. A signal needs no
# trap: it ends this shell, and the server finds the reply pipe broken.
exit_if_served() {
  can_be_served "$@" && find_endpoint && call=$(mktemp -d "$endpoint/call.XXXXXXXX" 2>/dev/null) ||
    return 0
  # Closing the descriptors here gives them back afterwards, since the caller may be using them.
  if { write_request "$@" && enqueue && await_reply; } 2>/dev/null 3<&- 4<&- 5<&-; then
    replay || true
    rm -rf "$call"
    exit "$status"
  fi
  rm -rf "$call" 2>/dev/null || true
}

# Other options may make the JVM print or listen, which it should do for this command alone.
can_be_served() {
  [ "${1-}" != lsp ] && [ "$(ulimit -f)" = unlimited ] || return
  [ -z "${JAVA_TOOL_OPTIONS+set}${JDK_JAVA_OPTIONS+set}${_JAVA_OPTIONS+set}" ] || return
  for option in ${LOOPC_JAVA_OPTS-}; do
    case $option in -Xm[nsx]* | -Xss* | -XX:*RAM*) ;; *) return 1 ;; esac
  done
}

# Sets `endpoint` to the folder of this installation's server, or `obstacle` to why there is none.
# A process in a container sees other files under the same names, and gets a server of its own.
find_endpoint() {
  obstacle='it needs Linux with /proc and setsid'
  command -v setsid >/dev/null && container=$(stat -Lc %i /proc/self/ns/mnt /proc/self/ns/pid) || return
  user=$(id -u)
  private=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}/loopc-$user
  obstacle="$private is not a folder of mode 0700 that only you can replace"
  case $private in /*) [ -d "$private" ] || mkdir -m 700 "$private" ;; *) return 1 ;; esac
  # shellcheck disable=SC2046 # the four words are the arguments
  is_private $(stat -c '%u %A' "$private" "${private%/*}/.") || return
  key=$(printf '%s\n' "$home" "${LOOPC_JAR-}" "$container" | cksum)
  endpoint=$private/${key%% *}
  [ -d "$endpoint" ] || mkdir -m 700 "$endpoint" || [ -d "$endpoint" ]
} 2>/dev/null

# Takes the owner and the mode of a folder, and then those of its parent. If others may write to the
# parent, only its sticky bit keeps them from swapping the folder.
is_private() {
  [ $# = 4 ] && [ "$1" = "$user" ] || return
  case $2 in drwx--[-S]--[-T]) ;; *) return 1 ;; esac
  case $3 in 0 | "$user") ;; *) return 1 ;; esac
  case $4 in d????-??-? | *[tT]) ;; *) return 1 ;; esac
}

write_request() {
  pwd -P && printf '\0' && umask && printf '\0' &&
    printf '%s\0' "$terminal" "JASMINPATH=${JASMINPATH-}" "NO_COLOR=${NO_COLOR-}" "TERM=${TERM-}" '' "$@"
} >"$call/request"

# Opens the queue as 3, and the two ends of the reply as 4 and 5. Opening a pipe with <> never waits,
# and what is written stays in the queue while a server starts.
enqueue() {
  version=$({ printf '%s\n' "$stamp" "${LOOPC_JAVA_OPTS-}" && id -G; } | cksum)
  queue=$endpoint/${version%% *}.queue
  [ -p "$queue" ] || mkfifo -m 600 "$queue"
  # shellcheck disable=SC2094 # a pipe has two ends
  mkfifo "$call/reply" && command exec 3<>"$call/reply" 4<"$call/reply" 5>"$call/reply" &&
    command exec 3<>"$queue" || return
  # shellcheck disable=SC3013,SC2086 # every shell has -ef; the options are lists of words
  [ "$endpoint/reader" -ef "$queue" ] ||
    "$java" "@$home/lib/jvm.options" -cp "$jar" org.loops.dsl.ide.server.Starter "$queue" \
      "@$home/lib/jvm.options" $tuning ${LOOPC_JAVA_OPTS-} ${shared:+"$shared"} \
      org.loops.dsl.ide.cli.Resident <&3 >/dev/null || return
  echo "${call##*/}" >&3
}

# Sets `status` and `spooled`. The reply ends when its last writer does. Until the server has taken
# the call, that is `sleep`, which so limits the wait.
await_reply() {
  sleep 5 >&5 3<&- 4<&- &
  exec 5>&-
  # Without its queue, a server that does not answer makes way for the next.
  read -r _ <&4 || { rm -f "$queue"; return 1; }
  kill -KILL $!
  wait $!
  while read -r status spooled <&4; do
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
